"""The exceptions that abandekit raises."""

from abandekit.support.wording import listed


class AbandekitError(ValueError):
    """Input or arguments that cannot be used. The message is meant for the user."""


class ReadError(AbandekitError):
    """A whole file is missing, unreadable or past a limit. Faults in one game are problems instead."""


class WriteError(AbandekitError):
    """The output cannot be written, or its format cannot hold a record."""


class CannotEdit(WriteError):
    """A change cannot be made in its file as that stands. The message gives the reason alone."""


class IllegalMove(AbandekitError):
    """A move breaks the rule named by `code`; `reason` says why in a player's words."""

    def __init__(self, code: str, move: str, reason: str) -> None:
        super().__init__(code, move, reason)
        self.code = code
        self.move = move
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.move} {self.reason}"


def choice(what: str, value: str, *choices: str) -> str:
    """The value in lower case. Raises AbandekitError, naming the choices, if it is none of them."""
    if value.lower() not in choices:
        raise AbandekitError(f"{what} is {listed(choices, 'or')}, not '{value}'")
    return value.lower()
