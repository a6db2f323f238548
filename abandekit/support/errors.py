"""The exceptions that abandekit raises, and the checks of arguments that raise them."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import signature
from types import UnionType
from typing import IO, Any, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

from abandekit.support.wording import listed

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class AbandekitError(ValueError):
    """Input or arguments that cannot be used. The message is meant for the user."""


class ReadError(AbandekitError):
    """A whole file is missing, unreadable or past a limit. Faults in one game are problems instead."""


class HoldsNoGame(ReadError):
    """A file can be read, but is about something else than games."""


class WriteError(AbandekitError):
    """The output cannot be written, or its format cannot hold a record."""


class CannotEdit(WriteError):
    """A change cannot be made in its file as that stands. The message gives the reason alone."""


class IllegalMove(AbandekitError):
    """A move breaks the rule named by `code`. `reason` says why in a player's words, which follow the move."""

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


class WrongType(AbandekitError):
    """An argument is not of a type that its function takes."""

    @classmethod
    def of(cls, what: str, value: object) -> "WrongType":
        return cls(f"{what} cannot take {type(value).__name__} {str(value)[:40]!r}")


def public(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a function of the interface name the argument, if it fails on one that is not of its annotated type.

    The types are looked at only then, so a call that works costs nothing, and any other error stays as it is.
    """

    @wraps(function)
    def checked(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **named)
        except (TypeError, AttributeError, LookupError, ValueError) as error:
            if isinstance(error, AbandekitError) and not isinstance(error, WrongType):
                raise
            types = get_type_hints(function)
            for name, value in signature(function).bind(*arguments, **named).arguments.items():
                if not _is_of_type(value, types.get(name, object)):
                    raise WrongType.of(f"the argument {name} of {function.__name__}", value) from error
            raise

    return checked


def _is_of_type(value: object, annotation: Any) -> bool:
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        return any(_is_of_type(value, part) for part in parts)
    if kind is IO:
        return hasattr(value, "read") or hasattr(value, "write")
    if isinstance(kind, type) and not isinstance(value, (int, float) if kind is float else kind):
        return False
    has_items = parts and isinstance(value, list | tuple | set | Mapping)
    return not has_items or all(_is_of_type(item, parts[0]) for item in value)  # type: ignore[attr-defined]
