"""The size limits on input. Input that exceeds a limit is refused with an error that names the limit."""

from typing import NamedTuple

from abandekit.support.errors import ReadError, WriteError

MIB = 2**20


class Limit(NamedTuple):
    most: int
    description: str

    def refusal(self) -> ReadError:
        return ReadError(f"past the limit of {self.description}")

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise self.refusal()

    def check_output(self, amount: int) -> None:
        if amount > self.most:
            raise WriteError(
                f"the output is not written, because abandekit could not read it back: it would be {self.refusal()}"
            )


FILE = Limit(1024 * MIB, "1 GiB for a file")
YAML = Limit(64 * MIB, "64 MiB for YAML, aliases expanded")
WORKBOOK = Limit(64 * MIB, "64 MiB for a workbook once unpacked")
MAIL = Limit(64 * MIB, "64 MiB for a saved mail")
GAME = Limit(MIB, "1 MiB for one game")
EVENT_FILE = Limit(MIB, "1 MiB for event.yaml")
PLAYER_LIST = Limit(4 * MIB, "4 MiB for a list of players")
PHOTO = Limit(64 * MIB, "64 MiB for a photo or a scanned PDF")
PIXELS = Limit(120_000_000, "120 million pixels for a photo")
PAGES = Limit(200, "200 pages for a scanned PDF")
DEPTH = Limit(64, "64 levels of nested variations")
PACKING = Limit(4, "4 levels of files packed in files")


def check_game_text(text: str, start: int, end: int) -> None:
    """Raise ReadError if `text[start:end]` exceeds the limit for one game. The first check avoids encoding a huge text."""
    GAME.check(end - start)
    GAME.check(len(text[start:end].encode(errors="replace")))
