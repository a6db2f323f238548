"""The layout of `--help`: plain text, with the commands and options under headings.

typer shows the heading `rich_help_panel` only in its boxed layout, which leaves too little room for our help texts.
"""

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


class CommandWithSections(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows = (
            (getattr(parameter, "rich_help_panel", None) or f"{parameter.param_type_name.title()}s", row)
            for parameter in self.get_params(ctx)
            if (row := parameter.get_help_record(ctx))
        )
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
