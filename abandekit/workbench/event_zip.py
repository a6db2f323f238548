"""Unpacking a zip of a whole event into the workbench's folder.

A zip that contains only games stays a zip. A zip with an event.yaml must be unpacked, because the settings of an
event are saved in the event.yaml at the top of the folder.
"""

import io
import unicodedata
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath, PureWindowsPath

from abandekit.formats.catalog import is_packed, is_plain_zip
from abandekit.formats.folders import is_event_file, is_event_name
from abandekit.formats.packed import files_in
from abandekit.formats.source import Source
from abandekit.formats.zips import unpacked_size, unpacking
from abandekit.support import limits, manifest
from abandekit.support.errors import ReadError
from abandekit.support.files import Replacement, locked, make_folder, replace_all
from abandekit.workbench.folder import Folder

# "Download all as a zip" gives its zip this comment, so that the zip is unpacked even if it has no event.yaml.
OUR_ZIP = b"An event of abandekit"
# A browser can store no more than this. hosting/static/store.js has the same limits.
_BYTES = limits.Limit(256 * limits.MIB, "256 MiB for the zip of an event")
_FILES = limits.Limit(5000, "5,000 files for the zip of an event")
_NEW_EVENT = "add the zip to a new, empty event"


def is_whole_event(source: Source) -> bool:
    """Return whether a file is a zip that the bundle wrote, or any packed file that contains an event.yaml."""
    if source.data.endswith(OUR_ZIP):
        return True
    return is_packed(source) and any(
        is_event_file(Source(file.name.replace("\\", "/"), file.data, file.options))
        for file in files_in(source)
    )


def unpack_event(folder: Folder, source: Source) -> int:
    """Unpack an event into the folder, and return the number of this change in the folder's history.

    Raise ReadError, and write nothing, if the folder already has games or settings. Two events are never mixed.
    """
    if folder.files():
        raise ReadError(f"it is a whole event, and this event already has games or settings; {_NEW_EVENT}")
    members = _members(source.data) if is_plain_zip(source.data) else []
    top = (
        PurePosixPath() if source.data.endswith(OUR_ZIP) else _folder_of_event([name for name, _ in members])
    )
    contents = {
        folder.root / (name.relative_to(top) if name.is_relative_to(top) else name): content
        for name, content in members
    }
    folders = {parent for path in contents for parent in path.parents}
    if len(contents) < len(members) or folders & contents.keys():
        raise ReadError(
            "it contains two files with the same name; unpack it, and zip only the event's folder"
        )
    if any(path.exists() for path in contents):
        raise ReadError(f"it would replace backups or the site of this event; {_NEW_EVENT}")
    for path in folders:
        make_folder(path)
    with locked(contents):
        replace_all([Replacement(path, None, content) for path, content in contents.items()])
    return folder.history.add(f"Unpacking of {source.name}", dict.fromkeys(contents))


def _folder_of_event(names: list[PurePosixPath]) -> PurePosixPath:
    """Return the folder in a zip that contains the event.yaml."""
    found = [name.parent for name in names if is_event_name(name.name)]
    if not found:
        raise ReadError("it contains a whole event inside a mail or another packed file; unpack it first")
    if len(found) > 1:
        raise ReadError("it contains more than one event.yaml; zip the folder of only one event")
    return found[0]


def _members(data: bytes) -> list[tuple[PurePosixPath, bytes]]:
    """Return the paths and contents of a zip's files, without the hidden files that systems and programs add."""
    with unpacking("zip"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        _BYTES.check(unpacked_size(data))
        named = [(_path_of(member), member) for member in archive.infolist()]
        files = [
            (path, member)
            for path, member in named
            if not member.filename.endswith(("/", "\\"))
            and not any(part.startswith((".", "__MACOSX")) and part != manifest.NAME for part in path.parts)
        ]
        _FILES.check(len(files))
        return [(path, archive.read(member)) for path, member in files]


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    """Return a member's relative path. Raise ReadError if the path would lead out of the folder."""
    name = member.filename
    # macOS writes names in UTF-8 without marking them, so zipfile decodes them as code page 437.
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()
    # Some Windows programs separate folders with backslashes. A Windows path understands both separators.
    path = PureWindowsPath(unicodedata.normalize("NFC", name))
    if path.anchor or ".." in path.parts:
        raise ReadError(f"the name {name} in the zip leads out of the event's folder; zip the folder again")
    return PurePosixPath(*path.parts)
