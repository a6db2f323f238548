"""The public function `scan`. It loads the packages of the extra `scan` only when it is called."""

import os
from collections.abc import Callable, Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path

from abandekit.notation.results import Score
from abandekit.scanning.answers import Answers, variant_to_scan
from abandekit.scanning.findings import Scan
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.round_changes import find_game

_PACKAGES = ("cv2", "numpy", "onnxruntime", "PIL", "pypdfium2", "rapidocr", "threadpoolctl", "typst")
_Path = str | os.PathLike[str]


def can_scan() -> bool:
    """Return whether the packages of the extra `scan` are installed."""
    return all(map(find_spec, _PACKAGES))


def require_scanning() -> None:
    if not can_scan():
        install = 'To install them, run this in the source folder: pip install ".[scan]"'
        raise AbandekitError(f"scanning needs the packages of abandekit[scan]. {install}")


def _answer_words(confirm: Mapping[int, str] | Iterable[str], score: Score | str | None) -> list[str]:
    """Return the arguments `confirm` and `score` as words for `Answers.adding`."""
    if isinstance(confirm, Mapping):
        confirm = [f"{ply}={move}" for ply, move in confirm.items()]
    words = confirm.split() if isinstance(confirm, str) else list(confirm)
    return words if score is None else [*words, f"score={score}"]


def _event_to_scan_into(into: _Path | None, round: object, table: object) -> EventFolder | None:
    """Return the event that `into` names, or None. Raise AbandekitError if sheets cannot be saved there."""
    if (round is None) != (table is None) or (round is not None and into is None):
        advice = "give {into}, {round} and {table} together"
        raise AbandekitError("a pairing needs an event, a round and a table", advice)
    event = None if into is None else EventFolder(Path(into))
    if event and not event.state().tables:
        raise AbandekitError(
            f"{event.path} has no pairings that the sheets could go to. Pair the round first"
        )
    return event


def scan(
    photos: _Path | Iterable[_Path],
    *,
    against: _Path | None = None,
    score: Score | str | None = None,
    confirm: Mapping[int, str] | Iterable[str] = (),
    board: str | None = None,
    into: _Path | None = None,
    round: int | str | None = None,
    table: int | str | None = None,
    progress: Callable[[int, int | None], None] | None = None,
) -> Scan:
    """Read games from photos of abandekit's scoresheets, and return a list with a `ScannedGame` for each game.

        (game,) = scan("white.jpg", against="black.jpg")
        for doubt in game.doubts:
            print(doubt.ply, doubt.moves, doubt.why)
        (game,) = scan("white.jpg", against="black.jpg", confirm={12: "d4"})

    A photo that cannot be read gives no game, and raises no exception. The list's attribute `refused` has its error.

    Args:
        photos: The path of a JPEG, PNG or PDF file, or several paths. Each picture, and each page of a PDF, is one
            sheet. `round.pdf#page=2` means a single page.
        against: The opponent's sheet of the same game. Two sheets are read much better than one.
        score: The final score that the players agreed on, such as `14:13`. The default is the score on the sheets.
        confirm: The answers to doubts, as `{12: "d4"}` or as `["12=d4"]`.
        board: `hex`, `square` or `snub`. The default is the board that is printed on the sheet.
        into: An Event, or the path of an event's folder. Each sheet goes to the pairing whose round and players it
            names. The sheets of one pairing are read together, and the photos and the record are saved in the folder.
        round, table: With `into`, the pairing that all the photos belong to. `table` is a number or a player's name.
        progress: A function that is called with the number of files that have been read, and their total.

    Raises:
        AbandekitError: If the extra `scan` is not installed, or if an argument cannot be used. `against`, `score` and
            `confirm` are about one game, so they cannot be used with the photos of several games.
    """
    require_scanning()
    # Imported here, so that the rest of abandekit works without the extra.
    from abandekit.scanning.filing import file_sheets
    from abandekit.scanning.games import read_games
    from abandekit.scanning.loading import read_sheets
    from abandekit.scanning.photos import photos_at

    paths = [os.fspath(path) for path in ([photos] if isinstance(photos, str | os.PathLike) else photos)]
    words = _answer_words(confirm, score)
    # Reading the photos takes long, so everything else is checked first.
    answers, event = Answers().adding(words), _event_to_scan_into(into, round, table)
    variant_to_scan(board)
    if not paths:
        raise AbandekitError("no photo is given")
    if event and against is not None:
        advice = "leave out {against}, and list both photos"
        raise AbandekitError("in an event, the two sheets of a game find each other", advice)
    paths += [] if against is None else [os.fspath(against)]
    sheets, refused = [], list[ReadError]()
    for done, path in enumerate(paths, 1):
        for sheet in read_sheets(path, photos_at(path), refused):
            sheets.append(sheet)
            if progress:
                progress(done, len(paths))
    if event:
        with event.changing() as change:
            stated = None if round is None or table is None else find_game(change.before, round, table)
            games = file_sheets(change, sheets, words, board, stated)
    elif against is None and not words:
        games = read_games([[sheet] for sheet in sheets], board, answers)
    elif len(sheets) + len(refused) > (1 if against is None else 2):
        advice = (
            "with {against}, {confirm} or {score}, give only one. Write a page of a PDF as FILE.pdf#page=2"
        )
        raise AbandekitError("there is more than one sheet to read", advice)
    else:
        games = read_games([] if refused else [sheets], board, answers)
    return Scan(games, refused + games.refused)
