"""The table of variants, and the starting position of a game.

A variant is a game together with a board, such as Abande on the snub board. A record chooses its variant with
the tags Game and Board, and can start from a set-up position with the tag Position. That tag contains a
position string, such as `d4:B d5:W e4:BW black`, which `start` describes.
"""

import copyreg
import re
from collections.abc import Mapping
from functools import partial
from typing import Literal

from abandekit.notation.moves import cell_name
from abandekit.rules.abande import ABANDE, LIBRE_SETUP, Abande, Libre
from abandekit.rules.abeo import ABEO, Abeo
from abandekit.rules.boards import HexBoard, Plane, SnubBoard, SquareBoard
from abandekit.rules.position import Position, Side, Variant
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import listed, quoted

BoardName = Literal["hex", "square", "snub", "libre"]
GameName = Literal["abande", "abeo", "Abande", "Abeo"]

VARIANTS: dict[tuple[str, str], Variant] = {
    (variant.rules.name, variant.board_name): variant
    for variant in (
        Variant(ABANDE, "hex", Abande, partial(HexBoard, 3)),
        Variant(ABANDE, "square", Abande, SquareBoard),
        Variant(ABANDE, "snub", Abande, SnubBoard),
        Variant(ABANDE, "libre", Libre, Plane, LIBRE_SETUP, "Abande Libre"),
        Variant(ABEO, "hex", Abeo, partial(HexBoard, 4)),
    )
}
DEFAULT = VARIANTS["Abande", "hex"]
GAMES = list(dict.fromkeys(game for game, _ in VARIANTS))
BOARDS = list(dict.fromkeys(board for _, board in VARIANTS))


def _key(game: str, board: str) -> tuple[str, str]:
    return game.title(), board.lower()


def find_variant(game: str | None = None, board: str | None = None) -> Variant:
    """Return the variant with this game and board, in any letter case. The defaults are Abande and the hex board.

    Raises AbandekitError, which lists the choices, if there is no such variant.
    """
    name, board_name = _key(game or DEFAULT.rules.name, board or DEFAULT.board_name)
    if name not in GAMES:
        raise AbandekitError(f"the game must be {listed(GAMES, 'or')}, not '{game}'")
    if (name, board_name) not in VARIANTS:
        boards = [known for other, known in VARIANTS if other == name]
        raise AbandekitError(f"the board for {name} must be {listed(boards, 'or')}, not '{board}'")
    return VARIANTS[name, board_name]


# Variants are compared by identity, so copying or unpickling a position must not create a second Variant object.
copyreg.pickle(Variant, lambda variant: (find_variant, (variant.rules.name, variant.board_name)))


def is_number(value: str) -> bool:
    """Return whether the value of a Board or Game tag is a number, such as `3` or `1.2`.

    Tournaments use these tags to number their tables and games. Such a number does not choose a variant.
    """
    return re.fullmatch(r"\s*#?[0-9]+(?:\.[0-9]*)?\s*", value) is not None


def variant_names(tags: Mapping[str, str]) -> tuple[str, str]:
    """Return the names of the game and the board as the tags give them. A missing name is replaced by the default."""
    game, board = tags.get("Game"), tags.get("Board")
    return (
        game if game and not is_number(game) else DEFAULT.rules.name,
        board if board and not is_number(board) else DEFAULT.board_name,
    )


def names_a_variant(tags: Mapping[str, str]) -> bool:
    """Return whether the Game and Board tags, or their defaults, name a variant that exists."""
    return _key(*variant_names(tags)) in VARIANTS


def variant_of(tags: Mapping[str, str]) -> Variant:
    """Return the variant that a record's tags name.

    If that variant does not exist, return the default so that the record can still be read. `validate`
    reports the wrong tag.
    """
    if "Game" not in tags and "Board" not in tags:
        return DEFAULT
    return VARIANTS.get(_key(*variant_names(tags)), DEFAULT)


def named_side(text: str) -> Side | None:
    """Return the side to move in a position string, or None if the string does not say."""
    words = text.lower().split()
    return "white" if "white" in words else "black" if "black" in words else None


def parse_position(variant: Variant, text: str) -> Position:
    """Parse a position string, without checking that the position can arise in play.

    Black is to move unless the string says `white`. Raises AbandekitError if the string is malformed, or if
    it needs cells, pieces or heights that the variant does not have.
    """
    game, tallest = variant.rules.name, variant.rules.tallest_stack
    stacks: dict[str, str] = {}
    words = re.sub(r"\s*:\s*", ":", " ".join(text.lower().split())).split()
    if sum(word in ("white", "black") for word in words) > 1:
        raise AbandekitError("a position must name only one side to move, white or black")
    for word in words:
        if word in ("white", "black", "pass"):
            continue
        spelling, _, stack = word.partition(":")
        cell = cell_name(spelling)
        if not stack or stack.strip("bw"):
            raise AbandekitError(f"{quoted(word)} is not a stack such as e3:WB, nor white, black or pass")
        if cell not in variant.board.places:
            raise AbandekitError(f"{cell[:40]} is not a cell of {game} on the {variant.board_name} board")
        if cell in stacks:
            raise AbandekitError(f"the cell {cell} is listed twice")
        if len(stack) > tallest:
            raise AbandekitError(
                f"the stack on {cell} is {len(stack)} high, but {game} allows only {tallest}"
            )
        stacks[cell] = stack.upper()
    turn = named_side(text) or "black"
    return variant.position_class._from_stacks(variant, stacks, turn, words.count("pass"))


def start(
    board: BoardName = "hex", game: GameName = "abande", position: str | None = None, *, check: bool = True
) -> Position:
    """Return the starting position of a game: the empty board, or a position that you set up.

    Args:
        board: `hex`, `square`, `snub` or `libre`. Abeo is played only on `hex`.
        game: `abande` or `abeo`.
        position: A position string. It lists each occupied cell with its pieces from bottom to top, and then the
            side to move. A `pass` at the end says that the last move was a pass. The pieces that are not on the
            board are in the players' hands.
        check: If false, accept a position that cannot arise in play, such as a diagram with unconnected stacks.
            The side to move may then be left out, and is Black by default.

    Raises:
        AbandekitError: The board or the game does not exist, or the position is malformed or impossible.

    >>> import abandekit
    >>> len(abandekit.start("square").legal_moves())
    49
    >>> position = abandekit.start(position="d4:BW e4:B black")
    >>> position.turn, position.hands
    ('black', Score(white=17, black=16))
    """
    return make_position(board, game, position, check=check)


def make_position(board: str, game: str, position: str | None = None, *, check: bool = True) -> Position:
    """Do the same as `start`, for names that come from a user or a file. An empty name means the default."""
    variant = find_variant(game, board)
    if not position:
        return variant.start
    parsed = parse_position(variant, position)
    if not check:
        return parsed
    if named_side(position) is None:
        raise AbandekitError("the position must end with the side to move, white or black")
    if flaw := parsed._flaw():
        raise AbandekitError(flaw)
    return parsed


def start_of(tags: Mapping[str, str]) -> Position:
    """Return the position from which a record with these tags starts.

    Raises AbandekitError if the Game, Board or Position tag cannot be used.
    """
    if "Game" not in tags and "Board" not in tags and "Position" not in tags:
        return DEFAULT.start
    game, board = variant_names(tags)
    return make_position(board, game, tags.get("Position"))
