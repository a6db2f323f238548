"""A line of play from the parse tree: moves, numbers, notes and variations."""

from collections.abc import Sequence

from lark import Token, Tree

from abandekit.formats.agn.faults import Faults, unreadable_move
from abandekit.formats.agn.numbering import Misnumbered, Numbering
from abandekit.formats.agn.plies import PlainPlies
from abandekit.formats.agn.syntax import Node
from abandekit.formats.agn.tokens import COMMENT_TOKENS, comment_text, extent, offset, one_by_one
from abandekit.notation.grammar import MOVE_TOKENS
from abandekit.notation.moves import unreadable
from abandekit.record import MARKS, Path, Ply, Target, Variation


class LineReader:
    """Reads one line. `spots` gains the token of each ply that did not come in a RUN."""

    def __init__(
        self, path: Path, numbering: Numbering, known: PlainPlies, faults: Faults, spots: dict[Target, Token]
    ) -> None:
        self.path = path
        self.numbering = numbering
        self.known = known
        self.faults = faults
        self.spots = spots
        self.plies: list[Ply] = []
        # Notes are kept by the index of their ply, -1 before the first, and put on it once at the end.
        self.comments: dict[int, list[str]] = {}
        self.variations: dict[int, list[Variation]] = {}
        self.misnumbered: list[tuple[Token, int, Misnumbered]] = []
        self.unreadable_end = -9
        # The index of the ply that the start of the line, or the last number, has announced.
        self.awaited = 0

    @property
    def index(self) -> int:
        """The next ply's index, counted from the start of the game."""
        return self.numbering.first_index + len(self.plies)

    def read(self, items: Sequence[Node], comments: list[str]) -> tuple[tuple[Ply, ...], str]:
        """The plies, and the comment before them, which begins with `comments`."""
        plies = self.plies
        for item in items:
            if isinstance(item, Tree):
                self._variation(item)
            elif item.type == "RUN":
                self._run(item)
            else:
                self._token(item)
        for token, index, fault in self.misnumbered:
            if index < self.index or not fault.is_next:
                self.faults.misnumbered(token, fault.message, None if self.path else index + 1)
        if not (comments or self.comments or self.variations):
            return tuple(plies), ""
        comments = comments + self.comments.pop(-1, [])
        for index, texts in self.comments.items():
            plies[index] = Ply(plies[index].move, plies[index].mark, " ".join(filter(None, texts)))
        for index, variations in self.variations.items():
            plies[index] = Ply(plies[index].move, plies[index].mark, plies[index].comment, tuple(variations))
        return tuple(plies), " ".join(filter(None, comments))

    def _run(self, run: Token) -> None:
        """Take the moves between comments in bulk. At a new spelling or a wrong number, go word by word."""
        plies, numbering, known = self.plies, self.numbering, self.known.__getitem__
        pieces = run.replace("}", "{").split("{")
        for at in range(0, len(pieces), 2):
            if at:
                self.comments.setdefault(len(plies) - 1, []).append(pieces[at - 1].strip())
            words: list[str] | None = pieces[at].split()
            if words and "." in pieces[at]:
                words = numbering.plain_moves(words, numbering.first_index + len(plies))
            if words is not None:
                try:
                    plies += [*map(known, words)]
                    continue
                except KeyError:
                    pass
            start = offset(run) + sum(map(len, pieces[:at])) + at
            for token in one_by_one([Token("RUN", pieces[at], start)]):
                self._token(token)

    def _token(self, token: Token) -> None:
        kind, plies = token.type, self.plies
        if kind in COMMENT_TOKENS:
            self.comments.setdefault(len(plies) - 1, []).append(comment_text(token))
        elif kind == "NUMBER":
            self.awaited = len(plies)
            if fault := self.numbering.see(token, self.index):
                self.misnumbered.append((token, self.index, fault))
        elif kind == "MARK" and plies and not plies[-1].mark:
            plies[-1] = Ply(plies[-1].move, MARKS[int(token[1]) - 1] if token[0] == "$" else str(token))
        elif kind == "OPEN_COMMENT":
            hint = "end it with }, and write a brace inside it as \\{"
            self.faults.error(token.update(value="{"), "this comment is never closed", hint=hint)
            self.unreadable_end = sum(extent(token))
            self._unreadable(token)
        elif kind in MOVE_TOKENS and kind != "UNREADABLE":
            ply = self.known.read(str(token))
            if ply.move.kind == "unreadable":
                self._unreadable(token)
            else:
                self.spots[*self.path, len(plies)] = token
                plies.append(ply)
        elif kind != "HEADER":
            self._unreadable(token)

    def _unreadable(self, token: Token) -> None:
        """The text takes a ply's place, where repair can find it. Words in a row are one fault."""
        start, length = extent(token)
        same_fault = start <= self.unreadable_end + 1 and token != "?"
        self.unreadable_end = start + length
        self.plies.append(Ply(unreadable(token.strip())))
        if not same_fault and not self.faults.full:
            where = self.faults.locate(start, length)
            self.faults.errors.append(
                unreadable_move(token.strip(), where, None if self.path else self.index)
            )

    def _variation(self, tree: Tree[Token]) -> None:
        opening, *items, _ = tree.children
        assert isinstance(opening, Token)
        if len(self.plies) == self.awaited:
            self.faults.error(opening, "a variation must follow the move that it stands in for")
            return
        siblings = self.variations.setdefault(len(self.plies) - 1, [])
        path = (*self.path, len(self.plies) - 1, len(siblings))
        numbering = Numbering(self.index - 1, self.numbering.schemes, self.numbering.any_start)
        reader = LineReader(path, numbering, self.known, self.faults, self.spots)
        siblings.append(Variation(*reader.read(items, [])))
