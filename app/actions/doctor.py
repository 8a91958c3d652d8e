"""Probes the real devices and programs. Each probe returns what it found, or raises with the cure."""

import shutil
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.rights import Right
from autoclawd.app.registry import action
from autoclawd.app.system.browsers import browser_program


@dataclass(frozen=True)
class Diagnosis:
    name: str
    ok: bool
    detail: str


def _microphone(context: Context) -> str:
    wanted = context.settings.current.hearing.microphone
    with closing(context.sound.microphone(wanted, threading.Event())) as blocks:
        if not any(block.any() for block in islice(blocks, 10)):
            raise UserError("It gives pure silence. Unmute it, and check that AutoClawd is permitted to use it.")
    return "It gives sound. Nothing was kept."


def _speech_model(context: Context) -> str:
    from autoclawd.app.providers.whisper_files import model_folder

    model = context.settings.current.hearing.model
    if not model_folder(model).is_dir():
        raise UserError(f"{model} is not here yet. It downloads when the microphone is first switched on.")
    return f"{model}, in {model_folder(model)}"


def _language_model(context: Context) -> str:
    from autoclawd.app.providers import ollama
    from autoclawd.app.settings.models import AnalysisProvider

    settings = context.settings.current.analysis
    if settings.provider is AnalysisProvider.NONE:
        return "Switched off. The embedded detector finds the tasks."
    try:
        service = context.chat.reader(settings)
    except ollama.ModelUnavailable as error:
        raise UserError(f"{error} It is optional: it gives tasks better titles, and repairs misheard names.") from None
    return f"{service.model}, through {service.name}" + (f" at {service.destination}" if service.destination else "")


def _chat_model(context: Context) -> str:
    if context.settings.current.assistant.provider == "none":
        return "Switched off. Dot cannot answer, and a question gets passages."
    service = context.chat.service()
    return f"{service.model}, through {service.name}. `autoclawd keys test` tries it."


def _claude_code(context: Context) -> str:
    sdk = find_spec("claude_agent_sdk")
    bundled = Path(sdk.origin).with_name("_bundled") if sdk and sdk.origin else None
    if program := shutil.which("claude", path=bundled) or shutil.which("claude"):
        return program
    raise UserError("The Claude Code program is missing. Install AutoClawd again.")


def _key(context: Context) -> str:
    return context.setup().probe_runs(context.keys)


def _sandbox(context: Context) -> str:
    if problem := context.platform.sandbox_problem():
        raise UserError(f"{problem} (Until then, each shell command waits for you, and Dot has no shell.)")
    return "Shell commands are confined to the run's copy."


def _git(context: Context) -> str:
    from autoclawd.app.tasks.git import git

    return git("version", cwd=context.home.path).stdout.decode().strip()


def _projects(context: Context) -> str:
    projects = context.projects.all()
    if not projects:
        raise UserError("There is none yet. Run: autoclawd projects add PATH")
    for project in projects:
        project.existing_folder()
    return ", ".join(project.name for project in projects)


def _library(context: Context) -> str:
    library = context.capabilities().library
    own = [each for each in library.skills() if not each.is_built_in]
    lacks = [f"{each.name}: {lack}" for each in (*library.capabilities(), *own) for lack in each.missing]
    if problems := [*library.problems(), *lacks]:
        more = f" And {len(problems) - 1} more: autoclawd capabilities list, autoclawd skills list"
        raise UserError(problems[0] + more * (len(problems) > 1))
    return "Yours can all run. `autoclawd skills list` shows what the built-in skills need."


def _workflows(context: Context) -> str:
    if problems := [*context.workflows().library.problems(), *context.schedules().problems()]:
        raise UserError(problems[0])
    if any(each.next_at for each in context.schedules().all()) and not context.is_app:
        raise UserError("Schedules start nothing while AutoClawd is not running. Start it with: autoclawd")
    return "No record is damaged, and no schedule's last run failed."


def _display(context: Context) -> str:
    if problem := context.platform.display_problem():
        raise UserError(problem)
    return "Windows can be shown."


def _login(context: Context) -> str:
    if not context.settings.current.startup.at_login:
        return "Off. To have it, run: autoclawd settings set startup.at_login true"
    context.setup().startup.register()
    return "Its entry is in place, and the app starts again after a crash."


def _browser(context: Context) -> str:
    return f"{browser_program(context.settings.current.webapps.browser)}, for web apps. It was not started."


def _surroundings(part: str, context: Context) -> str:
    return context.surroundings().probe(part)


def _whatsapp(context: Context) -> str:
    return context.whatsapp().probe()


_PROBES: dict[str, Callable[[Context], str]] = {
    "Microphone": _microphone,
    "Speech model": _speech_model,
    "Language model": _language_model,
    "Chat model": _chat_model,
    "Claude Code": _claude_code,
    "Anthropic key": _key,
    "Sandbox": _sandbox,
    "git": _git,
    "Projects": _projects,
    "Skills and capabilities": _library,
    "Workflows and schedules": _workflows,
    "Display": _display,
    "Start at login": _login,
    "Browser": _browser,
    "Screen": lambda context: context.screen().probe(),
    "Clipboard": partial(_surroundings, "clipboard"),
    "Place": partial(_surroundings, "place"),
    "Song": partial(_surroundings, "song"),
    "Songs by sound": partial(_surroundings, "fingerprint"),
    "WhatsApp": _whatsapp,
}


@action(needs=Right.CONFIGURE)
def doctor(
    context: Context,
    only: Annotated[list[str] | None, Field(description="The name of a probe, such as Sandbox.")] = None,
) -> list[Diagnosis]:
    """Show what is missing and how to mend it. It opens the microphone for a second."""
    wanted = {name.casefold() for name in only or _PROBES}
    if unknown := wanted - {name.casefold() for name in _PROBES}:
        raise UserError(f"There is no probe {min(unknown)[:40]!r}. Choose from: {', '.join(_PROBES)}.")
    found = []
    for name, probe in _PROBES.items():
        if name.casefold() not in wanted:
            continue
        try:
            found.append(Diagnosis(name, True, probe(context)))
        except (UserError, OSError) as error:
            found.append(Diagnosis(name, False, explain(error)))
    return found
