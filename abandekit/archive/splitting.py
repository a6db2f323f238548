"""The function `split`, which writes a collection of games as one file for each player, year or value of a tag."""

import io
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from abandekit.formats.catalog import WRITABLE, format_named
from abandekit.formats.folders import find_files
from abandekit.formats.reading import read
from abandekit.notation.dates import days_of
from abandekit.records.identity import named_players
from abandekit.records.record import Record, each_record
from abandekit.records.tag_values import is_date_tag, meaning, value_of
from abandekit.records.tags import standard_name
from abandekit.storing.writing import write_to
from abandekit.support.errors import AbandekitError, WriteError
from abandekit.support.files import Replacement, locked, make_folder, replace_all
from abandekit.support.names import folded_name, words
from abandekit.support.notes import note
from abandekit.support.wording import abridged, listed, quoted

# A character takes up to four bytes, and a file's name may have 255 bytes.
_LONGEST_NAME = 50
# Windows reserves the names of its devices, and an event's folder reserves event.yaml.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]|event")


def _groups_of(record: Record, by: str) -> set[str]:
    """Return the groups that a game belongs to. The group '' is for the games without a value."""
    if by.lower() == "player":
        return set(map(folded_name, named_players(record).values())) or {""}
    if by.lower() == "year":
        days = days_of(record.tags.get("Date", ""))
        return {str(days[0].year) if days else ""}
    value = meaning(standard_name(by), value_of(record.tags, by))
    if by.lower() == "round":
        return {value.partition(".")[0]}
    return {value.replace(".??", "") if is_date_tag(by) else value}


def _file_names(groups: Iterable[str]) -> dict[str, str]:
    """Return a different file name, without an extension, for each group: `club-a` for `Club A`.

    A name that is empty or reserved, or that several groups would get, is followed by a hash of the group.
    """
    names = {
        group: unicodedata.normalize("NFC", "-".join(words(group or "unknown")))[:_LONGEST_NAME]
        for group in groups
    }
    uses = Counter(names.values())
    for group, name in names.items():
        if not name or uses[name] > 1 or _RESERVED.fullmatch(name):
            names[group] = f"{name}_{blake2b(ascii(group).encode(), digest_size=6).hexdigest()}"
    return names


def _has_same_games(path: Path, content: bytes, format: str) -> bool:
    # A workbook contains the time at which it was written, so its games are compared instead of its bytes.
    if format == "xlsx":
        return list(read(path)) == list(read(io.BytesIO(content)))
    return path.read_bytes() == content


def split(
    records: Record | Iterable[Record], by: str, folder: str | os.PathLike[str], format: str = "agn"
) -> list[Path]:
    """Write the games into a folder, as one file for each value of a tag, and return the files' paths.

        abandekit.split(abandekit.read("archive.agn"), "year", "years")

    No existing file is changed. Either all the new files are written, or none.

    Args:
        by: The name of a tag, or `year`, or `player`. With `player`, a game is written into the files of both
            its players. The games without a value go into the file `unknown`.
        format: The format of the files, such as `csv`.

    Raises:
        AbandekitError: If no game has a value for `by`.
        WriteError: If one of the files exists already with different content, or cannot be written.
    """
    folder, file_format = Path(folder), format_named(format, WRITABLE)
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in each_record(records):
        for group in sorted(_groups_of(record, by)):
            groups[group].append(record)
    if list(groups) == [""]:
        raise AbandekitError(f"no game has a value for {quoted(by)}; split by a tag, by year or by player")
    contents, losses = {}, dict[str, None]()
    for group, name in _file_names(groups).items():
        stream = io.BytesIO()
        losses |= dict.fromkeys(write_to(stream, groups[group], file_format.name))
        contents[folder / f"{name}{file_format.extensions[0]}"] = stream.getvalue()
    make_folder(folder)
    with locked([folder]):
        existing = {path for path in contents if path.exists()}
        for path in sorted(existing):
            if not (path.is_file() and _has_same_games(path, contents[path], file_format.name)):
                raise WriteError(
                    f"{path} exists already with other content, so nothing was written; choose a new folder"
                )
        replace_all(
            [Replacement(path, None, data) for path, data in contents.items() if path not in existing]
        )
    if others := [name for name in find_files(str(folder))[0] if Path(name) not in contents]:
        note(f"{folder} also contains files that are not part of this split: {abridged(others)}")
    if losses:
        note(f"{file_format.name} does not keep {listed(losses)}")
    return list(contents)
