"""Removing one game from the file that it was read from."""

from itertools import islice
from pathlib import Path

from abandekit.formats.reading import read
from abandekit.formats.source import load
from abandekit.records.record import Record
from abandekit.storing.editing import file_without
from abandekit.support.errors import CannotEdit, WriteError
from abandekit.support.files import Replacement, back_up, delete_with_backup, locked, replace_all


def remove_game(record: Record) -> None:
    """Remove a game from its file, and keep the old file as a backup such as `round1.agn.bak`.

    The file's other games and other content stay as they are. If the file has no other game, the whole file is
    removed. Raise WriteError if the file has changed since the game was read, or cannot be edited in place.
    """
    path = Path(record.origin.disk_file.path)
    with locked([path]):
        source = load(record.origin.disk_file.name, record.origin.options)
        if list(islice(read(path), 2)) == [record]:
            delete_with_backup(path)
            return
        try:
            content = file_without(source, record)
        except CannotEdit as error:
            raise WriteError(
                f"the game cannot be removed from {record.origin.file}, because {error.message}; "
                "replace or remove the whole file"
            ) from None
        back_up(path)
        replace_all([Replacement(path, source.data, content)])
