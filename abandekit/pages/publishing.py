"""Publishes an event or an archive: writes its site into a folder, and replaces the site that was there before.

The folder may also contain the user's own files, which must never be overwritten or removed. Each site therefore has
a *manifest*, a hidden file that lists the path and the hash of every file that publishing wrote.
"""

import html
import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from abandekit.drawing.themes import ThemeName
from abandekit.formats.plan import Plan, find_plan, parse_tiebreaks
from abandekit.pages.archive_site import ArchiveSite, count_events, forward_to_archive
from abandekit.pages.forwarding import Forwarding
from abandekit.pages.page import GENERATOR
from abandekit.pages.rendering import Progress
from abandekit.pages.site import INDEX, Site, SiteOptions, event_stamp
from abandekit.records.record import Record, each_record
from abandekit.support import manifest
from abandekit.support.errors import AbandekitError, WriteError
from abandekit.support.files import make_folder, write_file
from abandekit.support.languages import in_language
from abandekit.support.notes import note
from abandekit.support.wording import counted
from abandekit.tournament.event import Event, state_for
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.ranking import rank
from abandekit.tournament.standings import Standings
from abandekit.tournament.state import EventState

_ByPath = dict[str, str]
_EDITION = re.compile(r'<meta name="abandekit-site" content="([^"]*)">')


def publish(
    records: Event | Iterable[Record],
    folder: str | os.PathLike[str],
    *,
    title: str | None = None,
    theme: ThemeName = "colour",
    tiebreaks: Iterable[str] | str | None = None,
    system: str | None = None,
    round: int | str | None = None,
    progress: Progress | None = None,
    event: str | os.PathLike[str] | None = None,
    language: str | None = None,
    archive: bool = False,
) -> Standings | None:
    """Write the website of an event or an archive into a folder. Return an event's standings, or None for an archive.

    An event's site has the standings, the crosstable, and a page for each player and each game. An archive's site
    has a search, an opening tree and a viewer, and ranks nobody. Publishing into the same folder
    again updates the site, and leaves any other files in the folder alone.

    Args:
        records: An `Event`, or any collection of records.
        folder: The folder for the site. It is created if necessary.
        title: The site's heading. The default is the event's title.
        theme: The colour scheme: `colour`, `print` or `dark`. `colour` follows the visitor's dark mode.
        tiebreaks, system, round, event: These mean the same as in `standings`.
        progress: A function that is called after each game page is made, with the number of pages made and their
            total number. No file is written until all the pages are made.
        language: `en`, `de` or `it`. The default is the event's language, or else English.
        archive: Publish an archive. Games of several events are also published as an archive, unless they have an
            event.yaml or you give `system`. An archive cannot have `tiebreaks`, `system`, `round` or `event`.

    Raises:
        AbandekitError: If there are no records, or if the theme, a tie-break, the system or the round does not exist.
        WriteError: If a file cannot be written, or would replace a file that abandekit did not write.

    Example:
        abandekit.publish(abandekit.read("records/winter-cup"), "site", title="Winter Cup")
    """
    edition = make_site_options(title, theme, tiebreaks, system, language)
    if isinstance(records, Event) and not archive:
        return publish_event(state_for(records, event, system), Path(folder), edition, round, progress)
    games = (
        EventFolder(records.folder).read()[0] if isinstance(records, Event) else list(each_record(records))
    )
    if archive or (event is None and is_archive(games, find_plan(games), system)):
        refuse_ranking_options(tiebreaks, system, round, event)
        publish_archive(games, Path(folder), edition, progress)
        return None
    return publish_event(state_for(games, event, system), Path(folder), edition, round, progress)


def is_archive(records: list[Record], plan: Plan, system: str | None) -> bool:
    """Return whether the games come from several events and nothing asks for a ranking. If so, say it in a note."""
    events = 1 if plan.file or system else count_events(records)
    if events > 1:
        note(
            f"the games come from {events:,} events, so they are published as an archive",
            advice="to rank them as one event, give {system} or add an event.yaml",
        )
    return events > 1


def refuse_ranking_options(*values: object) -> None:
    """Raise AbandekitError if an archive was given a value for any of the options that only a ranking uses."""
    if any(value is not None for value in values):
        raise AbandekitError(
            "an archive has no standings, so it cannot have tie-breaks, a system, a round or an event file"
        )


def publish_archive(
    records: list[Record], folder: Path, edition: SiteOptions, progress: Progress | None
) -> None:
    """Do the work of `publish` for an archive."""
    if not records:
        raise AbandekitError("there are no records to publish")
    with in_language(Plan().language_or(edition.language)):
        site = ArchiveSite(edition.title, edition.theme)
        for done, record in enumerate(records, 1):
            site.add(record)
            if progress:
                progress(done, len(records))
        _write_site(folder, site.files(), lambda obsolete, _: forward_to_archive(obsolete))
    if site.repeated:
        copies = counted(site.repeated, "game")
        note(
            f"the site shows {copies} with the moves of an earlier game; `abandekit find --similar` combines copies"
        )
    if site.invalid:
        note(f"the site shows {counted(site.invalid, 'invalid game')}; `abandekit validate` lists the errors")


def make_site_options(
    title: str | None,
    theme: str,
    tiebreaks: Iterable[str] | str | None,
    system: str | None,
    language: str | None,
) -> SiteOptions:
    """Return the options of `publish` in the form in which a site stores them."""
    names = None if tiebreaks is None else list(parse_tiebreaks(tiebreaks))
    return SiteOptions(title, theme, names, system, language=language)


def publish_event(
    event: EventState, folder: Path, edition: SiteOptions, round: int | str | None, progress: Progress | None
) -> Standings:
    """Do the work of `publish` for an event whose state is already built."""
    ranking = rank(event, edition.tiebreaks, round)
    if not (ranking.event.past_tables or ranking.groups):
        raise AbandekitError("there are no records to publish")
    with in_language(event.plan.language_or(edition.language)):
        site = Site(ranking, edition._replace(stamp=event_stamp(ranking.event)))
        files = site.event_files()
        for done, game_files in enumerate(site.game_files(), 1):
            files |= game_files
            if progress:
                progress(done, len(site.tables))
        _write_site(folder, files, lambda obsolete, earlier: Forwarding(site, obsolete, earlier).files(files))
    return Standings(ranking)


def read_site_options(folder: Path) -> SiteOptions | None:
    """Return the options with which the site in a folder was published, or None if the folder has no site."""
    try:
        found = _EDITION.search((folder / INDEX).read_text(encoding="utf-8", errors="replace"))
        return SiteOptions(*json.loads(html.unescape(found[1]))) if found else SiteOptions()
    except (OSError, ValueError, TypeError):
        return None


def options_for_republishing(folder: Path, plan: Plan) -> SiteOptions:
    """Return the options with which a site was last published, except for the settings that event.yaml now states."""
    last = read_site_options(folder) or SiteOptions()
    return last._replace(
        title=None if plan.title else last.title,
        tiebreaks=None if plan.tiebreaks is not None else last.tiebreaks,
        system=None if plan.system else last.system,
        language=None if plan.language else last.language,
    )


def _read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror}") from error


def _write_site(folder: Path, texts: dict[str, str], forward: Callable[[_ByPath, _ByPath], _ByPath]) -> None:
    """Write the site's files and its manifest. Raise WriteError before writing if a user's file is in the way.

    A file of the earlier site that is no longer needed forwards to its new address, or else is removed.
    If the user has edited such a file, it is left as it is. `forward` is called with the texts of those files and
    with the earlier manifest, and returns the forwarding files.
    """
    earlier = manifest.listed_in(folder)
    for name, text in texts.items():
        old = _read_if_present(folder / name)
        if old is not None and old != text.encode(errors="replace") and not _is_ours(name, old, earlier):
            reason = (
                "has changed since it was published" if name in earlier else "was not written by abandekit"
            )
            raise WriteError(f"{folder / name} {reason}; move it, or publish to another folder")
    obsolete = {}
    for name in (name for name in earlier if name not in texts):
        old = _read_if_present(folder / name)
        if old is not None and manifest.digest(old) == earlier[name]:
            obsolete[name] = old.decode(errors="replace")
    texts = texts | forward(obsolete, earlier)
    make_folder(folder)
    digests = {name: digest for name, digest in earlier.items() if name in texts or name in obsolete}
    try:
        for name, text in texts.items():
            make_folder((folder / name).parent)
            write_file(folder / name, content := text.encode(errors="replace"))
            digests[name] = manifest.digest(content)
        for name in (name for name in obsolete if name not in texts):
            _remove(folder / name)
            del digests[name]
    finally:
        # Writing can fail halfway, for example at a file that is open in Excel. Without a manifest, the files that
        # were already written would be taken for the user's files next time.
        write_file(folder / manifest.NAME, manifest.text_of(dict(sorted(digests.items()))))


def _remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise WriteError(f"cannot remove {path}: {error.strerror}") from error


def _is_ours(name: str, content: bytes, earlier: dict[str, str]) -> bool:
    """Return whether abandekit wrote a file. A page has our generator tag, and any other file matches the manifest."""
    if name.endswith(".html"):
        return GENERATOR.encode() in content
    return earlier.get(name) == manifest.digest(content)
