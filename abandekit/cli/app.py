"""The typer application, and how every command ends."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from abandekit import __version__
from abandekit.cli.options import expanded
from abandekit.cli.output import FAILED, complain, is_closed_pipe, prepare_streams
from abandekit.kernel import is_compiled
from abandekit.support.errors import AbandekitError

COMMANDS = (
    "serve",
    "bundle",
    "validate",
    "convert",
    "render",
    "show",
    "repair",
    "edit",
    "event",
    "pair",
    "result",
    "standings",
    "publish",
    "scoresheet",
    "find",
    "analyse",
    "stats",
)
OTHER_SPELLINGS = {"analyze": "analyse"}
PIPE_CLOSED = 141


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"abandekit {__version__} ({'compiled' if is_compiled() else 'interpreted'} kernel)")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check, repair, convert, analyse and draw records of the board game Abande.

    Exit status: 0 fine, 1 some record is invalid, 2 wrong usage or unusable input.

    Example: abandekit validate records/rulebook-game.agn
    """


def _ending_cleanly(command: Callable[..., int]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            status = command(**(expanded(arguments) if sys.platform == "win32" else arguments))
            sys.stdout.flush()
        except AbandekitError as error:
            complain(error)
            status = FAILED
        except MemoryError:
            complain("out of memory; split the input into smaller files")
            status = FAILED
        except OSError as error:
            # Python would try to flush the rest again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = PIPE_CLOSED if is_closed_pipe(error) else FAILED
            if status == FAILED:
                complain(f"cannot write the output: {error.strerror or error}")
        raise typer.Exit(status)

    return run


def build_app(wanted: list[str]) -> typer.Typer:
    """The application. If `wanted` names a command, the others are not even loaded."""
    prepare_streams()
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback()(_about)
    names = [*COMMANDS, *OTHER_SPELLINGS]
    for name in [name for name in names if name in wanted] or names:
        module = OTHER_SPELLINGS.get(name, name)
        command = resolve_name(f"abandekit.cli.{module}:{module}")
        app.command(name, hidden=name in OTHER_SPELLINGS)(_ending_cleanly(command))
    return app
