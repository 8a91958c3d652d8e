"""The command line, built from the registry: the action `tasks_apply` is `autoclawd tasks apply`."""

import inspect
import io
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import SecretStr

from autoclawd.app.assembly.actions import ACTIONS
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.projects import APPLY_WARNING, Autonomy
from autoclawd.app.domain.text import plain as plain_text
from autoclawd.app.registry import Action
from autoclawd.ui.cli.arguments import as_parameter, read
from autoclawd.ui.cli.connection import RegistryConnection

GROUPS = {
    "tasks": "List, run, review and apply tasks.",
    "pill": "The task on the pill, which spoken orders are about.",
    "todos": "Tasks for a person.",
    "digest": "What may have been meant as a task.",
    "detector": "What your choices have taught the task detector.",
    "memory": "Export, back up and restore what is kept.",
    "profile": "What is known about you.",
    "timeline": "Days and conversations.",
    "world": "Facts, decisions, people and open questions.",
    "answers": "Earlier questions, and what was answered.",
    "capabilities": "Chores that are offered when their screen appears.",
    "offers": "Answer the toast that offers a capability.",
    "skills": "Instructions that runs follow, in SKILL.md files.",
    "secrets": "Keys for skills, in the system keyring.",
    "chat": "Talk with Dot, which can use all of this.",
    "web": "Search the web, and read a page.",
    "cards": "What Dot and MCP clients ask you to confirm.",
    "learn": "Record a chore, and have a capability built from it.",
    "workflows": "Skills and capabilities that run in order.",
    "schedules": "Start capabilities, workflows and routines at set times.",
    "webapps": "Sites that open in AutoClawd's own browser.",
    "routines": "What has been taught in web apps.",
    "replays": "Each attempt at a routine, and how it went.",
    "projects": "The folders that tasks run in.",
    "grants": "Steps that runs are always allowed.",
    "spending": "What was spent, and what left this machine.",
    "hearing": "Control the microphone.",
    "screen": "Control the reading of the screen.",
    "places": "Name the places that you work at.",
    "whatsapp": "Accounts, the self-chat and the bot.",
    "settings": "Read and change settings.",
    "keys": "API keys in the system keyring.",
    "setup": "The steps of the first run.",
    "permissions": "What the system has to allow.",
    "ollama": "Find, install and start Ollama, and pull its model.",
    "mcp": "Connect Claude Code and other MCP clients.",
}
# These wait for the run that they start.
_STARTERS = {f"tasks_{verb}" for verb in ("add", "run", "retry", "allow", "deny", "reply", "answer", "continue")}
_STARTERS |= {"tasks_redo", "skills_run", "capabilities_run", "offers_accept"}
_WORKFLOW_STARTERS = {"workflows_run", "workflows_resume"}
_DOWNLOADS = {"setup_speech", "ollama_install", "ollama_pull"}
_JSON = inspect.Parameter(
    "as_json",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, typer.Option("--json", help="Print one JSON value.")],
)


def words_for(name: str) -> list[str]:
    group, _, verb = name.partition("_")
    return [word.replace("_", "-") for word in ((group, verb) if group in GROUPS else (name,))]


def run_command(arguments: list[str], desktop: Callable[[], int]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What was heard may be in any script, and the terminal's encoding may lack it.
        sys.stdout.reconfigure(errors="replace")
    command_line(arguments, desktop)(arguments, prog_name="autoclawd")


def command_line(arguments: list[str], desktop: Callable[[], int]) -> typer.Typer:
    plain: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}
    root = typer.Typer(add_completion=False, pretty_exceptions_enable=False, **plain)
    groups = {name: typer.Typer(help=text, **plain) for name, text in GROUPS.items()}

    @root.callback(invoke_without_command=True)
    def autoclawd(
        version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    ) -> None:
        """Say what needs doing, and a finished diff is waiting. With no command, starts the desktop app."""
        if version:
            from importlib.metadata import version as version_of

            print(version_of("autoclawd"))
            raise typer.Exit

    @root.command()
    def run(
        headless: Annotated[bool, typer.Option("--headless", help="Show no windows.")] = False,
        home: Annotated[Path | None, typer.Option(help="The home folder, as with AUTOCLAWD_HOME.")] = None,
    ) -> None:
        """Start the app."""
        from autoclawd.ui.cli.serving import run_headless

        if home:
            os.environ["AUTOCLAWD_HOME"] = str(home.expanduser().absolute())
        raise typer.Exit(run_headless() if headless else desktop())

    @root.command(short_help="Set a damaged database or settings file aside.")
    def repair() -> None:
        """Set a damaged database or settings file aside, so that AutoClawd can start. Nothing is deleted."""
        from autoclawd.app.storage.home import Home
        from autoclawd.app.storage.lock import alone_in
        from autoclawd.app.storage.repair import repair

        with alone_in(home := Home.open()):
            print("\n".join(repair(home)) or "The database and the settings are whole, so nothing was changed.")

    @groups["mcp"].command()
    def stdio() -> None:
        """Speak MCP on standard streams, for Claude Desktop."""
        from autoclawd.ui.cli.serving import serve_mcp

        serve_mcp()

    # Only the command that was asked for is built, unless it is help or a slip that needs them all.
    words = arguments[: 2 if arguments[:1] and arguments[0] in GROUPS else 1]
    asked = "_".join(words).replace("-", "_")
    for name in [asked] if asked in ACTIONS and words_for(asked) == words else ACTIONS:
        *group, verb = words_for(name)
        (groups[group[0]] if group else root).command(verb, short_help=_summary(ACTIONS[name]))(_command(ACTIONS[name]))
    for name, commands in groups.items():
        if commands.registered_commands:
            root.add_typer(commands, name=name)
    return root


def _summary(action: Action[..., Any]) -> str:
    """Its first sentence, whole. Typer would cut that to fit one line."""
    return action.description.partition(". ")[0].removesuffix(".") + "."


def _command(action: Action[..., Any]) -> Callable[..., None]:
    secrets = [each.name for each in action.parameters if each.annotation is SecretStr]

    def command(*, as_json: bool, **given: Any) -> None:
        arguments = {each.name: read(each, given[each.name]) for each in action.parameters if each.name in given}
        arguments |= {name: _secret() for name in secrets}
        _perform(action, arguments, as_json)

    visible = [as_parameter(each) for each in action.parameters if each.name not in secrets]
    command.__signature__ = inspect.Signature([*visible, _JSON])  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in (*visible, _JSON)}
    command.__doc__ = action.description
    return command


def _secret() -> str:
    """Never an argument, which other processes and the shell's history could read."""
    return str(typer.prompt("Key", hide_input=True, err=True)) if sys.stdin.isatty() else sys.stdin.readline()


def _agrees_to_forget(connection: RegistryConnection, arguments: dict[str, Any]) -> bool:
    from autoclawd.ui.cli.memory_output import show_preview

    preview = connection.call("memory_preview", {name: value for name, value in arguments.items() if name != "yes"})
    # With --yes, the words themselves are kept out of the terminal's history.
    show_preview(preview | ({"samples": []} if arguments["yes"] else {}), as_warning=True)
    return bool(arguments["yes"]) or (sys.stdin.isatty() and typer.confirm("Forget it for good?", err=True))


def _warn_of_damage(connection: RegistryConnection, noun: str = "capabilities") -> None:
    for problem in connection.call(f"{noun}_problems", {}):
        print(plain_text(problem), file=sys.stderr)


def _perform(action: Action[..., Any], arguments: dict[str, Any], as_json: bool) -> None:
    waits = action.name in _STARTERS or bool(arguments.get("run"))
    progress = None
    if waits or action.name in ("hear", "look", *_DOWNLOADS, *_WORKFLOW_STARTERS):
        from autoclawd.ui.cli.progress import ProgressPrinter

        progress = ProgressPrinter()
    followed = []
    with progress or nullcontext(), RegistryConnection(listener=progress) as connection:
        if action.name == "forget":
            arguments["yes"] = _agrees_to_forget(connection, arguments)
        result = connection.call(action.name, arguments)
        if action.name in ("capabilities_list", "skills_list", "look"):
            _warn_of_damage(connection)
        elif action.name == "schedules_add" and not connection.call("status", {})["is_running"]:
            print("It starts nothing until AutoClawd is running. Start it with: autoclawd", file=sys.stderr)
        elif action.name == "workflows_list":
            _warn_of_damage(connection, "workflows")
        if action.name in ("routines_replay", "replays_resume"):
            followed = [result := connection.call("replays_show", {"id": result["id"], "wait": True})]
        elif waits and "tasks" in result:
            followed = result["tasks"] = [connection.follow(task) for task in result["tasks"]]
        elif waits:
            followed = [result := connection.follow(result)]
        elif action.name in _WORKFLOW_STARTERS:
            from autoclawd.ui.features.workflows.following import failure_of, follow_workflow

            followed = [failure_of(result := follow_workflow(connection, result))]
    if arguments.get("autonomy") is Autonomy.APPLY:
        print(APPLY_WARNING, file=sys.stderr)
    if as_json:
        print(json.dumps(result), flush=True)
    else:
        from autoclawd.ui.cli.output import show

        show(action, result)
    for task in followed:
        # Only a replay is ever "stopped" or "unconfirmed".
        if task["status"] in (TaskStatus.FAILED, TaskStatus.INTERRUPTED, "stopped", "unconfirmed"):
            raise UserError(task["reason"])
