"""The layout of `--help`: plain text, with the commands and options under headings.

typer shows the heading `rich_help_panel` only in its boxed layout, which leaves too little room for our help texts.
"""

import re
from collections.abc import Iterable
from typing import Any

from typer.core import TyperCommand, TyperGroup


def _write_sections(formatter: Any, rows: Iterable[tuple[str, tuple[str, str]]]) -> None:
    """Write each row under its heading. The headings come in the order in which they first appear."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for heading, row in rows:
        sections.setdefault(heading, []).append(row)
    for heading, section in sections.items():
        with formatter.section(heading):
            formatter.write_dl(section)


def _argument_row(argument: Any) -> tuple[str, str]:
    name = argument.metavar.strip("[]")
    return name if argument.required else f"[{name}]", argument.help


def _option_row(option: Any, ctx: Any) -> tuple[str, str]:
    names, help = option.get_help_record(ctx)
    # typer appends a number's range in the form [x>=1], although the help calls the number N.
    return names, re.sub(r"  \[\S*x[<>]\S*\]$", "", help)


class CommandWithSections(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        # typer would put braces around a required argument, and add the dots of a list a second time.
        return ["[OPTIONS]", *(_argument_row(parameter)[0] for parameter in self._arguments())]

    def _arguments(self) -> list[Any]:
        return [parameter for parameter in self.params if parameter.param_type_name == "argument"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows = [("Arguments", _argument_row(parameter)) for parameter in self._arguments()]
        options: list[Any] = [option for option in self.get_params(ctx) if option.param_type_name == "option"]
        rows += [(option.rich_help_panel or "Options", _option_row(option, ctx)) for option in options]
        _write_sections(formatter, rows)


class GroupWithSections(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands: dict[str, Any] = dict(self.commands)
        rows = (
            (command.rich_help_panel, (name, command.help.partition("\n")[0]))
            for name, command in commands.items()
            if not command.hidden
        )
        _write_sections(formatter, rows)
