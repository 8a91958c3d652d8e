"""The command line, built from the registry: the action `tasks_apply` is `autoclawd tasks apply`."""

import inspect
import io
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import SecretStr

from autoclawd.app.assembly.actions import ACTIONS, action_typed_as
from autoclawd.app.declaring import Action
from autoclawd.app.domain.action_hints import HelpSection
from autoclawd.ui.cli.arguments import as_parameter, read
from autoclawd.ui.cli.help import SectionedHelp
from autoclawd.ui.cli.performing import perform

_PLAIN: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}
_JSON = inspect.Parameter(
    "as_json",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, typer.Option("--json", help="Print one JSON value.")],
)


def run_command(arguments: list[str], desktop: Callable[[], int]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _prepare_output()
    command_line(arguments, desktop)(arguments, prog_name="autoclawd")


def _prepare_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            # A file or a pipe would get a code page and doubled line ends, which spoil a patch.
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What was heard may be in any script, and the terminal's encoding may lack it.
        sys.stdout.reconfigure(errors="replace")


def command_line(arguments: list[str], desktop: Callable[[], int]) -> typer.Typer:
    root = typer.Typer(cls=SectionedHelp, add_completion=False, pretty_exceptions_enable=False, **_PLAIN)

    @root.callback(invoke_without_command=True)
    def autoclawd(
        version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    ) -> None:
        """Say what needs doing, and a finished diff is waiting. With no command, starts the desktop app."""
        if version:
            from importlib.metadata import version as version_of

            print(version_of("autoclawd"))
            raise typer.Exit

    @root.command(rich_help_panel=HelpSection.EVERYDAY)
    def run(
        headless: Annotated[bool, typer.Option("--headless", help="Show no windows.")] = False,
        home: Annotated[Path | None, typer.Option(help="The home folder, as with AUTOCLAWD_HOME.")] = None,
    ) -> None:
        """Start the app."""
        from autoclawd.ui.cli.serving import run_headless

        if home:
            os.environ["AUTOCLAWD_HOME"] = str(home.expanduser().absolute())
        raise typer.Exit(run_headless() if headless else desktop())

    @root.command(short_help="Set a damaged database or settings file aside.", rich_help_panel=HelpSection.SETUP)
    def repair() -> None:
        """Set a damaged database or settings file aside, so that AutoClawd can start. Nothing is deleted."""
        from autoclawd.app.assembly.features import FEATURES
        from autoclawd.app.storage.home import Home
        from autoclawd.app.storage.lock import alone_in
        from autoclawd.app.storage.repair import repair

        home = Home.open()
        with alone_in(home):
            done = repair(home, FEATURES.settings_schema, FEATURES.folders)
        print("\n".join(done) or "The database and the settings are whole, so nothing was changed.")

    def stdio() -> None:
        """Speak MCP on standard streams, for Claude Desktop."""
        from autoclawd.ui.cli.serving import serve_mcp

        serve_mcp()

    if arguments[:1] != ["run"]:
        # Only the command that was asked for is built, unless it is help or a slip that needs them all.
        asked = action_typed_as(arguments)
        groups = _add_commands(root, [asked] if asked else list(ACTIONS.values()))
        if "mcp" in groups:
            groups["mcp"].command()(stdio)
    return root


def _add_commands(root: typer.Typer, actions: list[Action[..., Any]]) -> dict[str, typer.Typer]:
    groups: dict[str, typer.Typer] = {}
    for action in actions:
        place = action.place
        if isinstance(place, HelpSection):
            add = partial(root.command, rich_help_panel=place)
        else:
            if place.name not in groups:
                groups[place.name] = typer.Typer(help=place.help, **_PLAIN)
                is_hidden = all(each.internal for each in actions if each.place == place)
                root.add_typer(groups[place.name], name=place.name, hidden=is_hidden, rich_help_panel=place.section)
            add = partial(groups[place.name].command)
        add(action.words[-1], short_help=_summary(action), hidden=action.internal)(_command(action))
    return groups


def _summary(action: Action[..., Any]) -> str:
    """Its first sentence, whole. Typer would cut that to fit one line."""
    return action.description.partition(". ")[0].removesuffix(".") + "."


def _command(action: Action[..., Any]) -> Callable[..., None]:
    secrets = [each.name for each in action.parameters if each.annotation is SecretStr]

    def command(*, as_json: bool, **given: Any) -> None:
        arguments = {each.name: read(each, given[each.name]) for each in action.parameters if each.name in given}
        arguments |= {name: _secret() for name in secrets}
        perform(action, arguments, as_json)

    visible = [as_parameter(each) for each in action.parameters if each.name not in secrets]
    command.__signature__ = inspect.Signature([*visible, _JSON])  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in (*visible, _JSON)}
    command.__doc__ = action.description
    return command


def _secret() -> str:
    """Never an argument, which other processes and the shell's history could read."""
    return str(typer.prompt("Key", hide_input=True, err=True)) if sys.stdin.isatty() else sys.stdin.readline()
