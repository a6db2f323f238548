"""What the page and the service send each other, and the records that it stands for."""

from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, Json, StringConstraints

from abandekit.notation.grammar import terminal
from abandekit.notation.moves import parse_move, parse_variation_move
from abandekit.records.record import MARKS, Ply, Record, Variation
from abandekit.rules.variants import variant_of
from abandekit.support import limits

Text = Annotated[str, StringConstraints(max_length=limits.GAME.most)]
MoveText = Annotated[str, StringConstraints(min_length=1, max_length=limits.GAME.most)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PlyMessage(Message):
    move: MoveText
    mark: Text = ""
    glyphs: list[Text] = []
    comment: Text = ""
    variations: list["VariationMessage"] = []


class LineMessage(Message):
    comment: Text = ""
    moves: list[PlyMessage] = []


class VariationMessage(LineMessage):
    comment_after: Text = ""


class GameMessage(LineMessage):
    tags: dict[Text, Text] = {}
    closing: dict[Literal["Result", "Score"], Text] = {}


class Stored(Message):
    """A game in the folder. All but `file` and `index` are as the page last knew them; see `find_again`."""

    file: Text
    index: int = Field(ge=1)
    version: Text = ""
    pairing: Text = ""
    moves: Text = ""


Way = Literal["next", "change", "insert", "variation", "draw", "try", "explore"]


class EntryMessage(Message):
    """An `Entry`. The page keeps it, and sends it back with the next action."""

    game: GameMessage
    at: list[int] = Field([-1], min_length=1, max_length=2 * limits.DEPTH.most + 1)
    way: Way = "next"
    chosen: Text = ""
    offer: Text = ""
    given: list[Text] = []
    trial: list[MoveText] = []
    before_typing: "EntryMessage | None" = None


class Action(Message):
    """One thing that the user does to a game. `entry.py` says what each `do` makes of the other fields."""

    do: Text
    name: Text = ""
    value: Text = ""
    game: GameMessage | None = None


class Acting(Message):
    entry: EntryMessage
    action: Action


class Looking(Message):
    """`stamp` is the folder's when the page last asked."""

    stamp: Text = ""
    search: Text = ""
    only_faulty: bool = False
    # The round after which the standings are wanted.
    after: Text = ""


class Watching(Message):
    stored: Stored
    stamp: Text = ""


class Saving(Message):
    """A game that is not `stored` yet is known by the page's name for its `draft`.

    `unanswered` was sent earlier, and the page has not learnt whether it was saved.
    """

    game: GameMessage
    stored: Stored | None = None
    draft: Text = ""
    unanswered: GameMessage | None = None


class Mending(Message):
    game: GameMessage
    against: Stored | None = None


class Pondering(Message):
    board: Text
    position: Text


class Download(Message):
    entry: EntryMessage
    what: Literal["record", "game", "article", "diagram"]
    format: Text


class FileName(Message):
    file: Text


class FileText(FileName):
    version: Text
    text: Text


class Upload(Message):
    """A file to add, with the one that it `replaces`. Pasted text has no name.

    `instead_of` is the change that has added it under another name. That is undone once it is in its place.
    """

    name: Text = ""
    replaces: Text = ""
    instead_of: int = 0
    content: Base64Bytes


class Renaming(Message):
    old: Text
    new: Text


class FormName(Message):
    """The form of the event, of the player of this `name`, of this `table`, or of the byes in this `round`."""

    kind: Literal["event", "player", "pairing", "bye"]
    name: Text = ""
    table: Text = ""
    round: int = 0


class Form(Message):
    """`seen` is the version of what the form showed. The form is refused if that has changed since."""

    seen: Text = ""


class EventForm(Form):
    """`names` and the file `entries` each list players to add.

    They are shown for approval first. They then come back as `listed`, with the indexes of the `approved` ones.
    """

    title: Text = ""
    system: Text = ""
    rounds: Text = ""
    date: Text = ""
    place: Text = ""
    arbiter: Text = ""
    bye: Text = ""
    withdrawals: Text = ""
    tiebreaks: Text = ""
    language: Text = ""
    variant: Text = ""
    names: Text = ""
    entries: Upload | None = None
    listed: Json[list[dict[str, Any]]] = []
    approved: Annotated[str, StringConstraints(pattern=r"^[0-9,]*$")] = ""


class PlayerForm(Form):
    """The entry of the player who is `listed` so, or else of a new player."""

    listed: Text = ""
    name: Text
    rating: Text = ""
    club: Text = ""
    category: Text = ""
    also: Text = ""
    first: Text = ""
    last: Text = ""
    absent: Text = ""
    half_point: Text = ""
    remove: bool = False


class ResultForm(Form):
    result: Text
    score: Text = ""
    ruling: Text = ""


class Exchange(Form):
    name: Text
    other: Text


class Pairing(Message):
    all: bool = False


class RoundForm(Form):
    round: int


class NewGame(RoundForm):
    white: Text
    black: Text


class ByeForm(RoundForm):
    name: Text
    kind: Text


class Paper(Message):
    what: Literal["list", "scoresheets", "report"]
    format: Literal["pdf", "html", "xlsx", "csv", "trf"]
    round: Text = ""


class ChangeNumber(Message):
    number: int


def record_of(game: GameMessage, stored: Record | None = None) -> Record:
    """The record that a page holds. With `stored`, it is that record as edited."""
    tags = Record().with_tags(game.tags).tags
    dialect = variant_of(tags).rules.dialect

    def ply_of(ply: PlyMessage, depth: int) -> Ply:
        parse = parse_variation_move if depth else parse_move
        move = parse(ply.move, dialect)
        mark = ply.mark if ply.mark in MARKS and move.kind != "unreadable" else ""
        variations = tuple(
            Variation(plies_of(line, depth + 1), line.comment, line.comment_after) for line in ply.variations
        )
        return Ply(
            move, mark, ply.comment, variations, tuple(filter(terminal("GLYPH").fullmatch, ply.glyphs))
        )

    def plies_of(line: LineMessage, depth: int) -> tuple[Ply, ...]:
        limits.DEPTH.check(depth)
        return tuple(ply_of(ply, depth) for ply in line.moves)

    record = Record(
        tags, plies_of(game, 0), game.comment, {str(name): claim for name, claim in game.closing.items()}
    )
    if stored:
        record.origin = stored.origin
    return record


def _line_message(plies: tuple[Ply, ...], comment: str) -> dict[str, Any]:
    moves = [
        {
            "move": ply.move.text,
            "mark": ply.mark,
            "glyphs": ply.glyphs,
            "comment": ply.comment,
            "variations": [_variation_message(line) for line in ply.variations],
        }
        for ply in plies
    ]
    return {"comment": comment, "moves": moves}


def _variation_message(line: Variation) -> dict[str, Any]:
    after = {"comment_after": line.comment_after} if line.comment_after else {}
    return _line_message(line.plies, line.comment) | after


def game_message(record: Record) -> dict[str, Any]:
    return {"tags": record.tags, "closing": record.closing} | _line_message(record.plies, record.comment)
