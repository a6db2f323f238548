"""The typer application: the list of commands, and what happens around each of them."""

import os
import sys
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from abandekit import __version__
from abandekit.cli.help import CommandWithSections, GroupWithSections
from abandekit.cli.option_groups import flat_signature, grouped_arguments
from abandekit.cli.output import FAILED, NotePrinter, complain, is_closed_pipe, prepare_streams
from abandekit.cli.wildcards import expand_paths
from abandekit.kernel import is_compiled
from abandekit.support.errors import AbandekitError
from abandekit.support.notes import sending_notes_to

# The command NAME is the function NAME in the module cli/NAME.py.
COMMANDS_BY_JOB = {
    "Check, convert and draw games": ("validate", "convert", "render", "show"),
    "Read photos and correct games": ("scan", "repair", "edit"),
    "Search and analyse": ("find", "stats", "analyse"),
    "Run a tournament": ("event", "pair", "result", "scoresheet", "standings", "publish"),
    "Work in a browser": ("serve", "bundle"),
}
COMMANDS = {name: job for job, names in COMMANDS_BY_JOB.items() for name in names}
OTHER_SPELLINGS = {"analyze": "analyse"}
# The exit status that a shell reports for a program that was stopped by a closed pipe.
PIPE_CLOSED = 141


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"abandekit {__version__} ({'compiled' if is_compiled() else 'interpreted'} kernel)")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check, convert, draw, repair and analyse records of the board game Abande.

    A record can be as simple as a text file of moves: d4 1. d5 e4 2. c3

    Example: abandekit validate records/rulebook-game.agn

    For the options of a command, run: abandekit COMMAND --help

    The exit status is 0 if all is well, 1 if a record is invalid, and 2 if an option is wrong or a file cannot be used.
    """


def _as_typer_command(command: Callable[..., int]) -> Callable[..., None]:
    """Wrap a command so that its notes and errors are printed, and its result becomes the exit status."""

    def run(**arguments: Any) -> None:
        try:
            arguments = expand_paths(arguments) if sys.platform == "win32" else arguments
            with sending_notes_to(NotePrinter()):
                status = command(**grouped_arguments(command, arguments))
            sys.stdout.flush()
        except AbandekitError as error:
            complain(error)
            status = FAILED
        except MemoryError:
            complain("out of memory; split the input into smaller files")
            status = FAILED
        except OSError as error:
            # Otherwise Python would try to flush stdout again when it exits, and fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = PIPE_CLOSED if is_closed_pipe(error) else FAILED
            if status == FAILED:
                complain(f"cannot write the output: {error.strerror or error}")
        raise typer.Exit(status)

    # typer takes the help text from the docstring, and the options from the signature.
    signature = flat_signature(command)
    run.__doc__, run.__dict__["__signature__"] = command.__doc__, signature
    run.__annotations__ = {name: parameter.annotation for name, parameter in signature.parameters.items()}
    return run


def build_app(wanted: list[str]) -> typer.Typer:
    """Return the application. If `wanted` names a command, the other commands are not imported, which saves time."""
    prepare_streams()
    app = typer.Typer(
        cls=GroupWithSections,
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(_about)
    names = [*COMMANDS, *OTHER_SPELLINGS]
    for name in [name for name in names if name in wanted] or names:
        module = OTHER_SPELLINGS.get(name, name)
        command = _as_typer_command(resolve_name(f"abandekit.cli.{module}:{module}"))
        app.command(name, cls=CommandWithSections, hidden=name != module, rich_help_panel=COMMANDS[module])(
            command
        )
    return app
