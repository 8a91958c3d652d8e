"""Probes the real devices and programs. Each probe returns what it found, or raises with the cure."""

from __future__ import annotations

import shutil
import sysconfig
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import HelpSection
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.rights import Right
from autoclawd.app.feature import Features
from autoclawd.app.services import Process, Services

if TYPE_CHECKING:
    from autoclawd.app.capabilities.library import SkillLibrary
    from autoclawd.app.hearing.sound import SoundDevices
    from autoclawd.app.hearing.speakers.recognition import SpeakerRecognition
    from autoclawd.app.providers.chat.client import ChatClient
    from autoclawd.app.scheduler.schedules import Schedules
    from autoclawd.app.screen.service import Screen
    from autoclawd.app.setup.service import Setup
    from autoclawd.app.setup.startup import Startup
    from autoclawd.app.storage.home import Home
    from autoclawd.app.storage.projects import ProjectStore
    from autoclawd.app.storage.settings_file import SettingsFile
    from autoclawd.app.system.keys import Keys
    from autoclawd.app.system.platform import Platform


@dataclass(frozen=True)
class Diagnosis:
    """What one of the doctor's probes found."""

    name: str
    ok: bool
    detail: str


def _microphone(settings: SettingsFile, sound: SoundDevices) -> str:
    wanted = settings.current.hearing.microphone
    with closing(sound.microphone(wanted, threading.Event())) as blocks:
        if not any(block.any() for block in islice(blocks, 10)):
            raise UserError("It gives pure silence. Unmute it, and check that AutoClawd is permitted to use it.")
    return "It gives sound. Nothing was kept."


def _speech_model(settings: SettingsFile) -> str:
    from autoclawd.app.providers.whisper_files import model_folder

    model = settings.current.hearing.model_in_use
    if not model_folder(model).is_dir():
        raise UserError(f"{model} is not here yet. It downloads when the microphone is first switched on.")
    return f"{model}, in {model_folder(model)}"


def _voice(recognition: SpeakerRecognition) -> str:
    if not recognition.is_wanted():
        return "Not enrolled, so any voice can start a run. To change that, run: autoclawd voice enroll"
    if problem := recognition.prepare(threading.Event()):
        raise UserError(problem)
    if not recognition.is_enrolled:
        return "Speakers are told apart, but any of them can start a run. To change that, run: autoclawd voice enroll"
    return "Yours is enrolled, and its models load. Other voices only propose."


def _language_model(settings: SettingsFile, chat: ChatClient) -> str:
    from autoclawd.app.providers import ollama
    from autoclawd.app.settings.models import AnalysisProvider

    analysis = settings.current.analysis
    if analysis.provider is AnalysisProvider.NONE:
        return "Switched off. The embedded detector finds the tasks."
    try:
        service = chat.reader(analysis)
    except ollama.ModelUnavailable as error:
        raise UserError(f"{error} It is optional: it gives tasks better titles, and repairs misheard names.") from None
    return f"{service.model}, through {service.name}" + (f" at {service.destination}" if service.destination else "")


def _chat_model(settings: SettingsFile, chat: ChatClient) -> str:
    if settings.current.assistant.provider == "none":
        return "Switched off. Dot cannot answer, and a question gets passages."
    service = chat.service()
    return f"{service.model}, through {service.name}. `autoclawd keys test` tries it."


def _claude_code() -> str:
    sdk = find_spec("claude_agent_sdk")
    bundled = Path(sdk.origin).with_name("_bundled") if sdk and sdk.origin else None
    if program := shutil.which("claude", path=bundled) or shutil.which("claude"):
        return program
    if sysconfig.get_platform() == "win-arm64":
        raise UserError("Claude Code has no package for Windows on Arm. Install AutoClawd with an x86-64 Python.")
    raise UserError("The Claude Code program is missing. Install AutoClawd again.")


def _key(setup: Setup, keys: Keys) -> str:
    return setup.probe_runs(keys)


def _sandbox(platform: Platform) -> str:
    if problem := platform.sandbox_problem():
        raise UserError(f"{problem} (Until then, each shell command waits for you, and Dot has no shell.)")
    return "Shell commands are confined to the run's copy."


def _git(home: Home) -> str:
    from autoclawd.app.tasks.git import git

    return git("version", cwd=home.path).stdout.decode().strip()


def _projects(store: ProjectStore) -> str:
    projects = store.all()
    if not projects:
        raise UserError("There is none yet. Run: autoclawd projects add PATH")
    for project in projects:
        project.existing_folder()
    return ", ".join(project.name for project in projects)


def _library(library: SkillLibrary) -> str:
    own = [each for each in library.skills() if not each.is_built_in]
    lacks = [f"{each.name}: {lack}" for each in (*library.capabilities(), *own) for lack in each.missing]
    if problems := [*library.problems(), *lacks]:
        more = f" (and {len(problems) - 1} more, which `capabilities list` and `skills list` show)"
        raise UserError(problems[0] + more * (len(problems) > 1))
    return "Yours can all run. `autoclawd skills list` shows what the built-in skills need."


def _workflows(features: Features, services: Services, schedules: Schedules, process: Process) -> str:
    damaged = [problem for feature in features for problem in feature.problems(services)]
    if problems := [*damaged, *schedules.problems()]:
        raise UserError(problems[0])
    if any(each.next_at for each in schedules.all()) and not process.is_app:
        raise UserError("Schedules start nothing while AutoClawd is not running. Start it with: autoclawd")
    return "No record is damaged, and no schedule's last run failed."


def _display(platform: Platform) -> str:
    if problem := platform.display_problem():
        raise UserError(problem)
    return "Windows can be shown."


def _login(settings: SettingsFile, startup: Startup) -> str:
    if not settings.current.startup.at_login:
        return "Off. To have it, run: autoclawd settings set startup.at_login true"
    startup.register()
    return "Its entry is in place, and the app starts again after a crash."


def _screen(screen: Screen) -> str:
    return screen.probe()


_PROBES: dict[str, Callable[..., str]] = {
    "Microphone": _microphone,
    "Speech model": _speech_model,
    "Voice": _voice,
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
    "Screen": _screen,
}


@action(HelpSection.SETUP, needs=Right.CONFIGURE)
def doctor(
    features: Features,
    services: Services,
    home: Home,
    settings: SettingsFile,
    *,
    only: Annotated[list[str] | None, Field(description="The name of a probe, such as Sandbox.")] = None,
    report: Annotated[bool, Field(description="Also write a file for a bug report, with nothing private.")] = False,
) -> list[Diagnosis]:
    """Show what is missing and how to mend it. It opens the microphone for a second."""
    probes = _PROBES | {name: probe for feature in features for name, probe in feature.probes().items()}
    wanted = {name.casefold() for name in only or probes}
    if unknown := wanted - {name.casefold() for name in probes}:
        raise UserError(f"There is no probe {min(unknown)[:40]!r}. Choose from: {', '.join(probes)}.")
    found = []
    errors: dict[str, Exception] = {}
    for name, probe in probes.items():
        if name.casefold() not in wanted:
            continue
        try:
            found.append(Diagnosis(name, True, services.call(probe)))
        except (UserError, OSError) as error:
            found.append(Diagnosis(name, False, explain(error)))
            errors[name] = error
    if report:
        from autoclawd.app.setup.bug_report import write_report

        probed = {each.name: errors.get(each.name) for each in found}
        file = write_report(home, probed, settings.current, features.settings_schema)
        found.append(Diagnosis("Report", True, f"Written to {file}"))
    return found
