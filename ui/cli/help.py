"""`autoclawd --help`, in sections, with the everyday commands first."""

from typing import Any

from typer.core import TyperGroup

from autoclawd.app.domain.action_hints import HelpSection


class SectionedHelp(TyperGroup):
    """Lists each command under its `HelpSection`. Typer does that only in its boxed, coloured form."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for section in HelpSection:
            rows = [
                (name, command.short_help or command.help or "")
                for name, command in sorted(self.commands.items())
                if getattr(command, "rich_help_panel", None) == section and not command.hidden
            ]
            with formatter.section(section):
                formatter.write_dl(rows)
