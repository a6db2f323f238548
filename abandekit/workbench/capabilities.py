"""What the service can do in the place where it runs: in the installed program, or inside a browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from abandekit.support.errors import ReadError


class Capabilities(NamedTuple):
    """The limits of one service. The defaults describe the installed program."""

    # Whether the service can make PDF, PNG and GIF files. If it cannot, the browser's print dialog makes a PDF.
    can_typeset: bool = True
    # Whether the service can edit a game inside an .xlsx or .ods file.
    can_edit_workbooks: bool = True
    # Whether the service can read photos of scoresheets, provided that the extra `scan` is installed.
    can_read_photos: bool = True
    # What the user is told after publishing.
    where_the_site_is: str = 'The site is in the folder "site", ready to be copied to any web server.'


INSTALLED = Capabilities()


@contextmanager
def explaining_missing_lxml() -> Iterator[None]:
    """Raise ReadError if the block needs lxml and lxml is missing, which is the case in a browser.

    The service cannot refuse such a file in advance. Only reading a zip or a mail shows what it contains.
    """
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name != "lxml":
            raise
        raise ReadError(
            "only the installed program can read an .ods file, or a mail that has no plain text; "
            "save the file as .xlsx or as text"
        ) from None
