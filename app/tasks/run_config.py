"""Gives one stretch of a run all that it gets: its folder, its words, its tools and its grants."""

import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Protocol

from autoclawd.app.domain.grants import Access, Grant, McpServer
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.recipes import RunInstructions
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.runs import RunTool
from autoclawd.app.domain.skill_packages import SkillEnvironment
from autoclawd.app.domain.tasks import Task
from autoclawd.app.memory.topics import relevant
from autoclawd.app.providers.claude_options import ClaudeJob, unused_scratch
from autoclawd.app.providers.claude_sandbox import SandboxAccess
from autoclawd.app.providers.claude_servers import UserMcpServer, discover
from autoclawd.app.providers.claude_service import ClaudeService
from autoclawd.app.storage.facts import FactStore
from autoclawd.app.storage.grants import GrantStore
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.system.clouds import chosen_cloud
from autoclawd.app.system.keys import Keys
from autoclawd.app.tasks import prompts
from autoclawd.app.tasks.attachments import Attachments
from autoclawd.app.tasks.branches import Checkout
from autoclawd.app.tasks.caches import cargo_settings
from autoclawd.app.tasks.git import printable
from autoclawd.app.tasks.held_back import hidden_around, is_readable, lent_secrets
from autoclawd.app.tasks.policy import Bounds, Policy
from autoclawd.app.tasks.project_notes import project_notes
from autoclawd.app.tasks.read_only import read_only
from autoclawd.app.tasks.registries import registry_hosts
from autoclawd.app.tasks.requests import Grantable
from autoclawd.app.tasks.run_tools import RunTools
from autoclawd.app.tasks.shell_tools import with_tools
from autoclawd.app.tasks.variables import variables
from autoclawd.app.tasks.workspace import Workspace

TALK_LINES = 6
FACTS_GIVEN = 15


class OfferedSkills(Protocol):
    """The library's skills, as a run gets them. `folder` is where their files are written."""

    def named(self, task: Task, folder: Path) -> str: ...

    def catalogue(self, task: Task) -> str: ...

    def tools(self, folder: Path) -> list[RunTool]: ...


class InstalledPackages(Protocol):
    """The skills' own environments."""

    def get(self, slug: str) -> SkillEnvironment | None: ...

    def readable(self) -> list[Path]: ...


@dataclass(frozen=True, kw_only=True)
class RunConfigBuilder:
    """Builds the prompt and the job with which Claude Code is started for a task."""

    home: Home
    settings: SettingsFile
    tasks: TaskStore
    runs: RunStore
    projects: ProjectStore
    grants: GrantStore
    observations: ObservationStore
    facts: FactStore
    attachments: Attachments
    tools: RunTools
    instructions: Callable[[Task, Path], RunInstructions]
    skills: OfferedSkills
    packages: InstalledPackages
    keys: Keys
    environment: Mapping[str, str]

    def prompt(self, task: Task) -> str:
        """It is given its own project's memory and no other, and nothing that only a video or a call has said."""
        facts = self.facts.current(task.project_id) if task.project_id else []
        trusted = [fact for fact in facts if fact.origin is not Origin.OBSERVED]
        known = relevant(trusted, f"{task.title} {task.details}", FACTS_GIVEN)
        talk = self.observations.around(task.evidence, TALK_LINES)
        screen = self.observations.screen_under(task.evidence)
        return prompts.task_prompt(task, talk, known, screen)

    def grantable(self, project: Project | None) -> Grantable:
        cloud = chosen_cloud(self.environment)
        return Grantable(
            home=self.home.path,
            project=project.path if project else None,
            key=self.keys.secret,
            registries=cache(lambda: registry_hosts(project.path, cargo_settings(self.environment)) if project else []),
            servers=lambda: self._servers_of(project),
            reserved=cloud.prefixes if cloud else (),
        )

    def servers(self) -> list[McpServer]:
        grants = [grant for grant in self.grants.grants() if grant.access is Access.MCP]
        listed: dict[tuple[str | None, str], UserMcpServer] = {
            (None, name): each for name, each in self._servers_of(None).items()
        }
        for project in self.projects.all():
            listed |= {(project.name, name): each for name, each in self._servers_of(project).items() if each.folder}

        def scope_of(grant: Grant) -> str | None:
            """A project's own server comes before one of the same name for every project."""
            return grant.project if (grant.project, grant.target) in listed else None

        return [
            McpServer(
                name=name,
                source=server.source,
                starts=server.starts,
                grants=tuple(grant for grant in grants if (scope_of(grant), grant.target) == (scope, name)),
                project=scope,
            )
            for (scope, name), server in listed.items()
        ]

    def _servers_of(self, project: Project | None) -> dict[str, UserMcpServer]:
        return discover(self.environment, project.path if project else None)

    def job(
        self,
        task: Task,
        project: Project | None,
        service: ClaudeService,
        budget_usd: float | None,
        *,
        is_sandboxed: bool,
    ) -> ClaudeJob:
        run = task.runs[-1]
        brief = self.runs.brief(run.id)
        workspace = Workspace(self.home.runs / run.id)
        if brief.session is None:
            self._lay_out(task, project, workspace, is_sandboxed)
            task = self._give_skills(task, workspace)
            brief = self.runs.brief(run.id)
        else:
            workspace.reopen(project.path if project else None, lends_dependencies=is_sandboxed)
        if brief.session and brief.reply:
            self.runs.note(run.id, f"You asked: {brief.reply}")
        attached = self.attachments.folder(task)
        attached.mkdir(parents=True, exist_ok=True)
        workspace.skills.mkdir(exist_ok=True)
        chooses_skills = not (task.recipe or task.is_question)
        grantable = self.grantable(project)
        granted = self.grants.granted(task) | brief.allowed
        secrets = (
            lent_secrets(project.path, workspace.held_back(), filter(grantable.still_holds, granted)) if project else {}
        )
        workspace.lend_secrets(secrets)
        held_back = [printable(path) for path in workspace.held_back() if path not in secrets]
        self.runs.set_held_back(run.id, held_back)
        lent = (*workspace.loans.originals(project.path).values(), *secrets.values()) if project else ()
        scratch = unused_scratch()
        bounds = Bounds(
            copy=workspace.copy,
            scratch=scratch,
            readable=(
                workspace.agent_state / "projects",
                attached,
                workspace.skills,
                *self.packages.readable(),
                workspace.top,
                workspace.caches,
                *lent,
            ),
            grantable=grantable,
            granted=granted,
            is_sandboxed=is_sandboxed,
        )
        message = brief.reply if brief.session else brief.prompt
        news = _news_of(attached)
        wanted = bounds.targets(Access.MCP)
        servers = [each for each in self._servers_of(project).values() if each.name in wanted] if wanted else []
        settings = self.settings.current.runs
        reach = self._reach(task, bounds, (attached, workspace.skills, *self.packages.readable()), lent)
        if is_sandboxed:
            reach = with_tools(reach, workspace, grantable.project, bounds.registries, self.environment)
        if task.recipe or project is None:
            # In other work on a project, `python3` has to stay the project's.
            reach = self._with_packages(reach, workspace)
        notes = self.skills.catalogue(task) if chooses_skills else ""
        notes += project_notes(workspace.copy, workspace.top, workspace.files()) if project else ""
        job = ClaudeJob(
            folder=workspace.copy,
            state_folder=workspace.agent_state,
            scratch=scratch,
            reach=replace(reach, hidden=(*reach.hidden, *service.credential_files)),
            is_sandboxed=is_sandboxed,
            instructions=prompts.instructions(notes, held_back, is_standalone=project is None),
            message=message and f"{message}\n{news()}".strip(),
            session=brief.session,
            service=service,
            max_turns=settings.max_turns,
            max_seconds=settings.minutes * 60,
            budget_usd=budget_usd,
            tools=(
                *self.tools.offered(task, grantable),
                *(self.skills.tools(workspace.skills) if chooses_skills else ()),
            ),
            servers=tuple(servers),
            judge=Policy(bounds, run.request, brief.answer, brief.choices),
            news=news,
        )
        return read_only(job) if task.is_question else job

    def _lay_out(self, task: Task, project: Project | None, workspace: Workspace, is_sandboxed: bool) -> None:
        for earlier in task.runs:
            Workspace(self.home.runs / earlier.id).remove()
        if project:
            self.runs.note(task.runs[-1].id, f"Copying {project.name}")
            self.runs.set_start(task.runs[-1].id, Checkout.of(project.path).as_start())
        workspace.create(project.path if project else None, lends_dependencies=is_sandboxed)

    def _give_skills(self, task: Task, workspace: Workspace) -> Task:
        """Those of its recipe, or else those that its words name."""
        if task.recipe:
            instructions = self.instructions(task, workspace.skills)
            task = self.tasks.amend(task.id, recipe=asdict(instructions.recipe))
            told = instructions.prompt
        else:
            told = "" if task.is_question else self.skills.named(task, workspace.skills)
        if told:
            earlier = prompts.redo_in(self.runs.brief(task.runs[-1].id).prompt)
            self.runs.set_prompt(task.runs[-1].id, self.prompt(task) + told + earlier)
        return task

    def _with_packages(self, reach: SandboxAccess, workspace: Workspace) -> SandboxAccess:
        environments = list(filter(None, (self.packages.get(each.name) for each in sorted(workspace.skills.iterdir()))))
        node_path = os.pathsep.join(str(each.node_modules) for each in environments if each.node_modules)
        return replace(
            reach,
            programs=(*(folder for each in environments for folder in each.programs), *reach.programs),
            exports={**reach.exports, **({"NODE_PATH": node_path} if node_path else {})},
        )

    def _reach(self, task: Task, bounds: Bounds, shown: tuple[Path, ...], lent: tuple[Path, ...]) -> SandboxAccess:
        held = list(filter(bounds.grantable.still_holds, bounds.granted))

        def targets(access: Access) -> list[str]:
            return sorted(each.target for each in held if each.access is access)

        hidden = (Path.home(), self.home.path, *(each.path for each in self.projects.all()))
        around = hidden_around(bounds.grantable.project, hidden) if bounds.grantable.project else []
        return SandboxAccess(
            hidden=(*hidden, *(place for place in around if not is_readable(place, held))),
            readable=(*shown, *map(Path, targets(Access.READ))),
            lent=lent,
            writable=tuple(map(Path, targets(Access.WRITE))),
            hosts=tuple(targets(Access.HOST)),
            has_localhost=bool(targets(Access.LOCALHOST)),
            keys={name: key for name in targets(Access.KEY) if (key := self.keys.secret(name))},
            variables=variables(self.tasks.given(task.id), task.details, task.origin) if task.recipe else {},
        )


def _news_of(attached: Path) -> Callable[[], str]:
    """A confident task starts within seconds, so a file often arrives while it is running."""
    told: set[Path] = set()

    def news() -> str:
        new = sorted(file for file in attached.glob("*") if file not in told and not file.match(".autoclawd-*.tmp"))
        told.update(new)
        return prompts.attached(new) if new else ""

    return news
