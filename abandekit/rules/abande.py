"""The rules of Abande and Abande Libre, by Dieter Stein.

Each player starts with 18 pieces in hand, and Black moves first. A stack is one to three pieces on a cell,
and belongs to the player whose piece is on top. All the stacks together form the band, which must always stay
connected. On each turn a player does one of three things:

- Place (or "enter") a piece from the hand on an empty cell next to the band.
- Capture, by moving a whole stack one step onto a stack of the opponent. The new stack may be at most three
  high, and Black may not capture before entering a second piece. A stack is bound if moving it would break
  the band.
- Pass, which is allowed only with an empty hand.

Two passes in a row end the game. A stack that touches no stack of the opponent is sleeping, and scores
nothing. Every other stack scores one point for each piece in it.

This module is the reference for the rules. `abandekit.kernel` has a faster version, and tests check that the
two agree.
"""

from collections.abc import Collection, Hashable, Iterator
from functools import cache
from typing import Self

from abandekit.notation import moves as notation
from abandekit.notation.moves import Dialect, Move
from abandekit.notation.results import Score
from abandekit.rules.boards import Stacks
from abandekit.rules.position import OPPONENT, PIECE, Position, Ruleset, Side, Variant
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import Phrase, listed, marked, plural, side_name

PIECES = 18
MAX_HEIGHT = 3
# Every game of Abande Libre begins with these two moves.
LIBRE_SETUP = (notation.place("0,0"), notation.place("1,0"))

ABANDE = Ruleset(
    "Abande", Dialect(notation.capture, has_doubles=False), has_initiative=True, tallest_stack=MAX_HEIGHT
)

# The message for each broken rule, by the rule's code. docs/problems.md lists the codes.
_REASONS = {
    "occupied": marked("{move} enters a piece on a cell that is already taken"),
    "hand-empty": marked("{move} enters a piece, but {player} has none left in hand"),
    "not-touching": marked("{move} touches no other piece; a new piece must join the band"),
    "weak-connection": marked("{move} must touch two stacks, or one stack that itself touches two"),
    "source-empty": marked("{move} starts from {source}, where there is no piece"),
    "not-your-stack": marked("{move} starts from {source}, which belongs to {opponent}"),
    "not-adjacent": marked("{move} must go one step along a line, but {target} is not next to {source}"),
    "target-empty": marked("{move} goes to {target}, which is empty; a stack moves only to capture"),
    "target-own": marked("{move} goes to {target}, which already belongs to {player}"),
    "too-high": marked("{move} would make a stack of {height}, but a stack may have at most 3 pieces"),
    "too-early": marked("{move} captures before Black has entered a second piece"),
    "breaks-band": marked("{move} would cut {cut_off:and} off from the band"),
}

# Listing the legal moves would otherwise create the same few hundred Move objects again and again.
_place = cache(notation.place)
_capture = cache(notation.capture)


class Abande(Position):
    """A position of Abande. `_hand` counts the pieces in hand of the side to move, and `_other_hand` the opponent's."""

    __slots__ = ("_hand", "_other_hand", "_passes", "_stacks", "_turn")

    def __init__(
        self, variant: Variant, stacks: dict[str, str], turn: Side, hand: int, other_hand: int, passes: int
    ) -> None:
        self._variant = variant
        self._stacks = stacks
        self._turn = turn
        self._hand = hand
        self._other_hand = other_hand
        self._passes = passes

    @classmethod
    def _from_stacks(cls, variant: Variant, stacks: Stacks, turn: Side, passes: int) -> Self:
        pieces = "".join(stacks.values())
        hand, other_hand = (PIECES - pieces.count(PIECE[side]) for side in (turn, OPPONENT[turn]))
        if min(hand, other_hand) < 0:
            raise AbandekitError(
                f"the position has too many pieces of one colour; a player has only {PIECES}"
            )
        if passes > 2:
            raise AbandekitError(
                "a position can have at most two passes, because the second pass ends the game"
            )
        return cls(variant, dict(stacks), turn, hand, other_hand, passes)

    @property
    def turn(self) -> Side:
        return self._turn

    @property
    def passes(self) -> int:
        return self._passes

    @property
    def over(self) -> bool:
        return self._passes == 2

    @property
    def hands(self) -> Score:
        if self._turn == "white":
            return Score(self._hand, self._other_hand)
        return Score(self._other_hand, self._hand)

    @property
    def stacks(self) -> dict[str, str]:
        return dict(sorted(self._stacks.items()))

    def _owned_by(self, side: Side) -> set[str]:
        return {cell for cell, stack in self._stacks.items() if stack[-1] == PIECE[side]}

    def _awake(self) -> tuple[list[str], list[str]]:
        """Return the cells of White's stacks and of Black's stacks that score, because they touch an opposing stack."""
        neighbours, white = self._variant.board.neighbours, self._owned_by("white")
        black = self._stacks.keys() - white
        return (
            [cell for cell in white if not black.isdisjoint(neighbours[cell])],
            [cell for cell in black if not white.isdisjoint(neighbours[cell])],
        )

    @property
    def score(self) -> Score:
        white, black = (sum(len(self._stacks[cell]) for cell in cells) for cells in self._awake())
        return Score(white, black)

    def sleeping(self) -> list[str]:
        return sorted(set(self._stacks).difference(*self._awake()))

    def bound(self) -> list[str]:
        return sorted(filter(self._is_bound, self._stacks))

    def _is_bound(self, cell: str) -> bool:
        """Return whether the band would break if the stack on this cell moved away.

        It is enough to check whether the stacks next to this cell would still be connected to each other.
        """
        board, rest = self._variant.board, self._stacks.keys() - {cell}
        unreached = rest & board.neighbours[cell]
        for reached in board.group(rest, min(unreached)) if unreached else ():
            unreached.discard(reached)
            if not unreached:
                break
        return bool(unreached)

    def _cut_off(self, cells: Collection[str]) -> list[str]:
        """Return the cells that are not part of the largest connected group of `cells`."""
        board = self._variant.board
        groups = (set(board.group(cells, cell)) for cell in board.in_order(cells))
        return sorted(set(cells) - max(groups, key=len, default=set()))

    def _flaw(self) -> str:
        if cut_off := self._cut_off(self._stacks):
            return f"the band is broken: nothing connects {listed(cut_off)} to the other stacks"
        if (self._passes > 0 and self._other_hand) or (self._passes > 1 and self._hand):
            return "a player with pieces in hand cannot have passed"
        return ""

    def _key(self) -> Hashable:
        return self._turn, frozenset(self._stacks.items()), self._passes

    def _legal_moves(self) -> list[Move]:
        return [move for move in self._moves_to_try() if not self._broken_rule(move)]

    def _moves_to_try(self) -> Iterator[Move]:
        """Yield every move that might be legal. `_broken_rule` decides which of them are."""
        board, stacks = self._variant.board, self._stacks
        free_cells = board.in_order(board.around(stacks) - stacks.keys()) if stacks else board.places
        yield from map(_place, free_cells)
        yield notation.PASS
        sources = self._owned_by(self._turn)
        targets = stacks.keys() - sources
        for source in board.in_order(sources):
            for target in board.in_order(targets & board.neighbours[source]):
                yield _capture(source, target)

    def _broken_rule(self, move: Move) -> str:
        if self._passes == 2:
            return "game-over"
        if move.kind == "place":
            return self._rule_against_placing(*move.cells)
        if move.kind == "capture":
            return self._rule_against_capturing(*move.cells)
        if move.kind == "pass":
            return "pass-with-pieces" if self._hand else ""
        return "syntax"

    def _rule_against_placing(self, cell: str) -> str:
        board, stacks = self._variant.board, self._stacks
        if not board.has(cell):
            return "no-such-cell"
        if cell in stacks:
            return "occupied"
        if not self._hand:
            return "hand-empty"
        if stacks and stacks.keys().isdisjoint(board.neighbours.get(cell, ())):
            return "not-touching"
        return ""

    def _rule_against_capturing(self, source: str, target: str) -> str:
        board, stacks, piece = self._variant.board, self._stacks, PIECE[self._turn]
        if not (board.has(source) and board.has(target)):
            return "no-such-cell"
        if source not in stacks:
            return "source-empty"
        if stacks[source][-1] != piece:
            return "not-your-stack"
        if target not in board.neighbours[source]:
            return "not-adjacent"
        if target not in stacks:
            return "target-empty"
        if stacks[target][-1] == piece:
            return "target-own"
        if len(stacks[source]) + len(stacks[target]) > MAX_HEIGHT:
            return "too-high"
        if self._turn == "black" and self._hand == PIECES - 1:
            return "too-early"
        return "breaks-band" if self._is_bound(source) else ""

    def _after(self, move: Move) -> Self:
        stacks, hand = self._stacks.copy(), self._hand
        if move.kind == "place":
            stacks[move.cells[0]] = PIECE[self._turn]
            hand -= 1
        elif move.kind == "capture":
            stacks[move.cells[1]] += stacks.pop(move.cells[0])
        passes = self._passes + 1 if move.kind == "pass" else 0
        return type(self)(self._variant, stacks, OPPONENT[self._turn], self._other_hand, hand, passes)

    def _reason(self, rule: str, move: Move, name: str) -> Phrase:
        facts = {"move": name, "player": side_name(self.turn), "opponent": side_name(OPPONENT[self.turn])}
        if rule == "pass-with-pieces":
            return plural(
                "{move} is not allowed while {player} has {count} piece in hand",
                "{move} is not allowed while {player} has {count} pieces in hand",
                count=self._hand,
                **facts,
            )
        source, target = move.cells[0], move.cells[-1]
        height = len(self._stacks.get(source, "") + self._stacks.get(target, ""))
        cut_off = self._cut_off(self._stacks.keys() - {source}) if rule == "breaks-band" else []
        return Phrase(_REASONS[rule], source=source, target=target, height=height, cut_off=cut_off, **facts)


class Libre(Abande):
    """A position of Abande Libre, which is Abande played without a board.

    The first two pieces go on `0,0` and `1,0`. Each later piece must touch two stacks, or must touch one
    stack that itself touches at least two stacks.
    """

    __slots__ = ()

    @property
    def _entered(self) -> int:
        """The number of pieces that both players have placed so far."""
        return 2 * PIECES - self._hand - self._other_hand

    def _rule_against_placing(self, cell: str) -> str:
        if rule := super()._rule_against_placing(cell):
            return rule
        if self._entered < len(LIBRE_SETUP):
            if cell == LIBRE_SETUP[self._entered].text:
                return ""
            return "weak-connection" if self._stacks else "not-touching"
        neighbours = self._variant.board.neighbours
        touched = self._stacks.keys() & neighbours[cell]
        is_anchored = len(touched) > 1 or len(self._stacks.keys() & neighbours[touched.pop()]) > 1
        return "" if is_anchored else "weak-connection"

    def _reason(self, rule: str, move: Move, name: str) -> Phrase:
        if rule in ("not-touching", "weak-connection") and self._entered < len(LIBRE_SETUP):
            return Phrase(
                "{move} is not allowed: Libre begins with {setup:and}", move=name, setup=LIBRE_SETUP
            )
        return super()._reason(rule, move, name)
