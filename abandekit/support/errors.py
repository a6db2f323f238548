"""The exceptions that abandekit raises."""

from abandekit.support.notes import Note
from abandekit.support.wording import listed


class AbandekitError(ValueError):
    """The input or an argument cannot be used. The message is written for the user.

    `advice` says which argument would help, in the form that `Note` describes. `str(error)` includes the advice.
    """

    def __init__(self, message: str, advice: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.advice = advice

    def as_note(self) -> Note:
        """Return the message and the advice, for a front end to show."""
        return Note(self.message, self.advice)

    def __str__(self) -> str:
        return str(self.as_note())


class ReadError(AbandekitError):
    """A whole file is missing, is unreadable or exceeds a limit.

    An error inside one game raises no exception. It is listed in that record's `problems`.
    """

    def in_file(self, file: str) -> "ReadError":
        """Return this error with the file's name in front of its message."""
        return ReadError(f"{file}: {self.message}", self.advice)


class HoldsNoGame(ReadError):
    """A file can be read, but it contains something other than games, such as a program's settings."""


class EmptyInput(HoldsNoGame):
    """A file or folder contains nothing to read. The commands report this error, and `read` ignores it."""


class WriteError(AbandekitError):
    """The output cannot be written, or its format cannot represent a record."""


class CannotEdit(WriteError):
    """A change cannot be made in place in a file. The message gives only the reason, and the caller names the file."""


class IllegalMove(AbandekitError):
    """A move breaks the rule that `code` names. `reason` continues the sentence that begins with `move`."""

    def __init__(self, code: str, move: str, reason: str) -> None:
        super().__init__(f"{move} {reason}")
        # Python rebuilds a pickled exception from its args.
        self.args = (code, move, reason)
        self.code = code
        self.move = move
        self.reason = reason


def choice(what: str, value: str, *choices: str) -> str:
    """Return `value` in lower case. Raise AbandekitError, which lists the choices, if it is not among them."""
    if value.lower() not in choices:
        raise AbandekitError(f"{what} must be {listed(choices, 'or')}, not '{value}'")
    return value.lower()
