"""Makes a copy of a workbook that can be edited as text, for a program that cannot write into workbooks.

The copy takes the place of the original in its folder, and its name says which file it stands for:

    Original                     Converted copy
    round1.xlsx                  round1.xlsx.converted.agn
    post.zip/round1.xlsx         post.zip.converted.zip/round1.xlsx.converted.agn

A zip or a mail that contains a workbook is copied to a zip, with all its game files. These names are a stored format.
"""

import io
import re
import zipfile
from dataclasses import replace
from pathlib import Path, PurePath

from abandekit.formats.packed import files_in
from abandekit.formats.reading import records_in
from abandekit.formats.source import Source
from abandekit.records.record import Record, errors_with_lost_text
from abandekit.storing.editing import games_in
from abandekit.storing.writing import dumps
from abandekit.support.errors import WriteError

_AGN_ENDING, _ZIP_ENDING = ".converted.agn", ".converted.zip"
_PACKED_NAME = re.compile(r"(.+?\.(?:zip|eml))(?:/(.+))?", re.IGNORECASE)


def is_workbook(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith((".xlsx", ".ods"))


def name_of_copy(name: str) -> str:
    """Return the name that a game file has in the converted copy. The file may be inside a zip or a mail."""
    ending = _AGN_ENDING if is_workbook(name) else ""
    if not (packed := _PACKED_NAME.fullmatch(name)):
        return name + ending
    # The text of a mail has the name of the mail itself.
    return f"{packed[1]}{_ZIP_ENDING}/{packed[2] or 'text.txt'}{ending}"


def name_of_original(name: str) -> str:
    return name.replace(_AGN_ENDING, "").replace(_ZIP_ENDING, "")


def original_and_copy(path: Path) -> tuple[Path, Path]:
    """Return the paths of an original and of its converted copy, given either of them.

    The two files contain the same games, so a folder must never contain both.
    """
    name = name_of_original(path.name)
    return path.with_name(name), path.with_name(name + (_AGN_ENDING if is_workbook(name) else _ZIP_ENDING))


def converted_copy(source: Source) -> Source:
    """Return the converted copy of a workbook, or of a zip or a mail that contains workbooks.

    Raise WriteError if the copy would not contain exactly the same games.
    """
    contents = {file.name: _content_of_copy(file) for file in files_in(source)}
    if is_workbook(source.name):
        data = b"\n".join(contents.values())
    else:
        with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in contents.items():
                inside = PurePath(source.name).name + name.removeprefix(source.name)
                archive.writestr(name_of_copy(inside).partition("/")[2], content)
        data = stream.getvalue()
    copy = replace(source, name=str(original_and_copy(Path(source.name))[1]), data=data)
    if _games_by_name(copy) != {name_of_copy(name): games for name, games in _games_by_name(source).items()}:
        raise WriteError(
            f"{source.name} cannot be converted without a loss; correct it in your spreadsheet program, and add it again"
        )
    return copy


def _games_by_name(source: Source) -> dict[str, list[Record]]:
    """Return the games of each file inside `source`, by the file's name without the folder of `source`."""
    start, by_name = len(source.name) - len(PurePath(source.name).name), dict[str, list[Record]]()
    for game in games_in(source):
        by_name.setdefault(game.origin.file[start:], []).append(game)
    return by_name


def _content_of_copy(file: Source) -> bytes:
    if is_workbook(file.name):
        return "\n".join(map(_game_text, records_in(file))).encode()
    # Only a mail can state the encoding of a text.
    return file.text().encode() if file.options.encoding else file.data


def _game_text(record: Record) -> str:
    """Return a game as AGN, with a line for each cell that could not be read.

    Such a line is deliberately not a valid tag, so the game stays invalid until somebody has corrected it.
    """
    errors = (f"in cell {problem.cell}: {problem.message}" for problem in errors_with_lost_text(record))
    lines = ["[Unreadable " + " ".join(re.sub(r'["\[\]]', "'", error).split()) + "]\n" for error in errors]
    return "".join(lines) + dumps(replace(record, problems=()))
