"""The JSON that the page sends to the service. Pydantic checks each request against one of these classes.

A game travels in the form that abandekit's JSON format gives it, for example
`{"tags": {"White": "Club A"}, "moves": ["d4", {"move": "d5", "mark": "!"}]}`.

The browser stores unsaved games as drafts, which contain an `EditorPayload`, a `Stored` and some `Action`s.
The fields of those classes are therefore a stored format.
"""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, Json, StringConstraints

from abandekit.analysis.findings import Mistake, Value
from abandekit.formats.documents.mapping import MappingPlace, read_mapping
from abandekit.records.origin import Origin
from abandekit.records.problem import Location
from abandekit.records.record import Ply, Record
from abandekit.records.tags import Defaults
from abandekit.support import limits
from abandekit.support.errors import AbandekitError

Text = Annotated[str, StringConstraints(max_length=limits.GAME.most)]


class Payload(BaseModel):
    """A request, or a part of a request. Unknown fields are refused."""

    model_config = ConfigDict(extra="forbid")


class GamePayload(Payload):
    """A game in the JSON format. `record_of` checks the moves."""

    tags: dict[Text, Text] = {}
    comment: Text = ""
    moves: list[Any] = []
    closing: dict[Text, Text] = {}


class Stored(Payload):
    """Identifies a saved game: its file in the folder, and the fields of its `Bookmark`."""

    file: Text
    index: int = Field(ge=1)
    version: Text = ""
    pairing: Text = ""
    moves: Text = ""


# The editing modes. `EditorState` explains them.
Way = Literal["next", "change", "insert", "variation", "draw"]
Trying = Literal["", "try", "explore"]


class EditorPayload(Payload):
    """An `EditorState`. The page keeps it, and sends it back with the next action."""

    game: GamePayload
    at: list[int] = Field([-1], min_length=1, max_length=2 * limits.DEPTH.most + 1)
    # Drafts of release 0.5.0 have the value of `trying` here.
    way: Way | Literal["try", "explore"] = "next"
    trying: Trying = ""
    given: list[Text] = []
    awaits_answer: bool = False
    offer: Text = ""
    before_typing: "EditorPayload | None" = None
    # Only drafts of release 0.5.0 have these: the cell of a first click, and moves that were not meant to be saved.
    chosen: Text = ""
    trial: list[Text] = []


class Findings(Payload):
    """What an analysis has found. `key` is the `analysis_key` of the game, and `language` is that of the event."""

    key: Text
    language: Text
    positions: list[Value]
    mistakes: list[Mistake]


class Action(Payload):
    """One thing that the user does to a game, such as `{"do": "play", "value": "d4"}`. entry.py lists them all."""

    do: Text
    name: Text = ""
    value: Text = ""
    game: GamePayload | None = None
    findings: Findings | None = None


class ActionRequest(Payload):
    entry: EditorPayload
    action: Action


class FolderRequest(Payload):
    """Asks for the folder's page. `stamp` is the result of `Folder.stamp` that the page received last."""

    stamp: Text = ""
    search: Text = ""
    only_faulty: bool = False
    # The round after which the standings are wanted.
    after: Text = ""


class GameRequest(Payload):
    """Asks for a saved game. `stamp` is the result of `Folder.stamp` that the page received last."""

    stored: Stored
    stamp: Text = ""


class SaveRequest(Payload):
    """Asks to save a game.

    A new game has no `stored` yet. It is identified by `draft`, a random name that the page has given it.
    `unanswered` is the game of an earlier request that got no answer, and that may or may not have been saved.
    """

    game: GamePayload
    stored: Stored | None = None
    draft: Text = ""
    unanswered: GamePayload | None = None


class RepairRequest(Payload):
    """Asks for the slip in a game. `against` is a second scoresheet of the same game."""

    game: GamePayload
    against: Stored | None = None


class GameAnalysisRequest(Payload):
    """Asks for an analysis. `repeats` says how often the user has already chosen to search longer."""

    game: GamePayload
    repeats: int = Field(0, ge=0, le=10)


class PositionRequest(Payload):
    board: Text
    position: Text


class DownloadRequest(Payload):
    entry: EditorPayload
    what: Literal["record", "game", "article", "diagram"]
    format: Text


class FileName(Payload):
    file: Text


class FileText(FileName):
    """The new text of a file. `version` identifies the text that the user has edited."""

    version: Text
    text: Text


class Upload(Payload):
    """A file to add to the folder. Pasted text has no `name`. `replaces` names a file that the upload replaces.

    A user may first add a file, and then choose to let it replace the file with the same name. `instead_of` is
    then the number of the first change, which is undone after the replacement.
    """

    name: Text = ""
    replaces: Text = ""
    instead_of: int = 0
    content: Base64Bytes


class Renaming(Payload):
    old: Text
    new: Text


class FormRequest(Payload):
    """Asks for a form. A player's form needs `name`, a pairing's needs `table`, and the form for byes needs `round`."""

    kind: Literal["event", "player", "pairing", "bye"]
    name: Text = ""
    table: Text = ""
    round: int = 0


class Form(Payload):
    """A submitted form. `seen` is a digest of the data that it showed. It is refused if that data has changed."""

    seen: Text = ""


class EventForm(Form):
    """The event's settings. The text `names` and the file `entries` can each list players to add.

    Those players are not saved at once. The user first approves them in a second form, which submits all the
    players as `listed`, and the indexes of the ticked players as `approved`.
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
    """A player's details. `listed` is the player's present name in the event, and is empty for a new player."""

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


class PairRequest(Payload):
    all: bool = False


class RoundForm(Form):
    round: int


class NewGame(RoundForm):
    white: Text
    black: Text


class ByeForm(RoundForm):
    name: Text
    kind: Text


class PrintoutRequest(Payload):
    what: Literal["list", "scoresheets", "report"]
    format: Literal["pdf", "html", "xlsx", "csv", "trf"]
    round: Text = ""


class ChangeNumber(Payload):
    number: int


def record_of(game: GamePayload, stored: Record | None = None) -> Record:
    """Return the record of a game that the page has sent.

    If the game is an edited version of the record `stored`, the result gets that record's origin, so that it can
    be saved in place. Raise AbandekitError if the game is not in the JSON format. An unreadable move is allowed.
    """
    record = read_mapping(MappingPlace(dict(game), lambda keys: Location()), Defaults())
    for problem in record.problems:
        if problem.move is None:
            raise AbandekitError(problem.message)
    origin = stored.origin if stored else Origin()
    return replace(
        record, plies=tuple(map(_unmarked_if_unreadable, record.plies)), problems=(), origin=origin
    )


def _unmarked_if_unreadable(ply: Ply) -> Ply:
    """Remove the marks from unreadable moves, also in variations. In AGN, `d? ?` would be read as two moves."""
    if not (ply.mark or ply.variations):
        return ply
    lines = [replace(line, plies=tuple(map(_unmarked_if_unreadable, line.plies))) for line in ply.variations]
    return replace(ply, mark="" if ply.move.kind == "unreadable" else ply.mark, variations=tuple(lines))
