"""Publishing an event: writing its site into a folder, in place of an earlier one."""

import html
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from abandekit.formats.plan import parse_tiebreaks
from abandekit.pages.forwarding import Forwarding
from abandekit.pages.page import GENERATOR
from abandekit.pages.rendering import Progress
from abandekit.pages.site import INDEX, Edition, Site, stamp_of
from abandekit.records.record import Record
from abandekit.support import manifest
from abandekit.support.errors import AbandekitError, WriteError
from abandekit.support.files import make_folder, write_file
from abandekit.support.languages import in_language
from abandekit.tournament.event import Event, state_for
from abandekit.tournament.ranking import rank
from abandekit.tournament.standings import Standings
from abandekit.tournament.state import EventState

_EDITION = re.compile(r'<meta name="abandekit-site" content="([^"]*)">')


def publish(
    records: Event | Iterable[Record],
    folder: str | os.PathLike[str],
    *,
    title: str | None = None,
    theme: str = "colour",
    tiebreaks: Iterable[str] | str | None = None,
    system: str | None = None,
    round: int | str | None = None,
    progress: Progress | None = None,
    event: str | os.PathLike[str] | None = None,
    language: str | None = None,
) -> Standings:
    """Write the site of an Event or of some records into a folder, and return the standings that the site shows.

    Args:
        title: The heading. By default the event's name.
        theme: `colour` follows the visitor's dark mode; `print` and `dark` are the others.
        tiebreaks, system, round, event: As for `standings`.
        language: `en`, `de` or `it`. By default the event's, or else English.
        progress: Is told how many games are drawn, and of how many. Nothing is written before the last.

    Raises:
        AbandekitError: For no records, or a theme, tie-break, system or round that does not exist.
        WriteError: If a file cannot be written, or one that abandekit did not write is in the way.
    """
    edition = Edition(
        title, theme, None if tiebreaks is None else [*parse_tiebreaks(tiebreaks)], system, language=language
    )
    return publish_event(state_for(records, event, system), Path(folder), edition, round, progress)


def publish_event(
    event: EventState,
    folder: Path,
    edition: Edition,
    round: int | str | None,
    progress: Progress | None,
) -> Standings:
    ranking = rank(event, edition.tiebreaks, round)
    if not (ranking.event.games or ranking.groups):
        raise AbandekitError("there are no records to publish")
    with in_language(event.plan.language_or(edition.language)):
        site = Site(ranking, edition._replace(stamp=stamp_of(ranking.event)))
        files = site.event_files()
        for done, game_files in enumerate(site.game_files(), 1):
            files |= game_files
            if progress:
                progress(done, len(site.games))
        write_site(folder, files, site)
    return Standings(ranking)


def edition_in(folder: Path) -> Edition | None:
    """What the site in a folder was published with, if there is one."""
    try:
        page = (folder / INDEX).read_text(encoding="utf-8", errors="replace")
        return (
            Edition(*json.loads(html.unescape(found[1]))) if (found := _EDITION.search(page)) else Edition()
        )
    except (OSError, ValueError, TypeError):
        return None


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror}") from error


def write_site(folder: Path, texts: dict[str, str], site: Site) -> None:
    """Replace only files of an earlier site, and remove only those that are unused, unchanged and lead nowhere."""
    files = {name: text.encode(errors="replace") for name, text in texts.items()}
    earlier = manifest.listed_in(folder)
    for name, content in files.items():
        old = _content(folder / name)
        if old not in (None, content) and not _is_ours(name, old or b"", earlier):
            raise WriteError(
                f"{folder / name} was not written by abandekit; move it, or publish to another folder"
            )
    gone = {name: _content(folder / name) for name in earlier if name not in files}
    unchanged = {
        name: old for name, old in gone.items() if old is not None and manifest.digest(old) == earlier[name]
    }
    pages = Forwarding(
        site, {name: old.decode(errors="replace") for name, old in unchanged.items()}, earlier
    ).files(texts)
    files |= {name: page.encode(errors="replace") for name, page in pages.items()}
    unused = [name for name in unchanged if name not in pages]
    make_folder(folder)
    listed = {name: digest for name, digest in earlier.items() if name in files or name in unused}
    try:
        for name, content in files.items():
            make_folder((folder / name).parent)
            write_file(folder / name, content)
            listed[name] = manifest.digest(content)
        for name in unused:
            _remove(folder / name)
            del listed[name]
    finally:
        # Also after a file that is open in Excel, or those written so far would pass for the user's.
        write_file(folder / manifest.NAME, manifest.text_of(dict(sorted(listed.items()))))


def _remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise WriteError(f"cannot remove {path}: {error.strerror}") from error


def _is_ours(name: str, content: bytes, earlier: dict[str, str]) -> bool:
    if name.endswith(".html"):
        return GENERATOR.encode() in content
    return earlier.get(name) == manifest.digest(content)
