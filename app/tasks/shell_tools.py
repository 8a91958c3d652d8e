"""Gives a sandboxed shell the tools of its copy: the project's own programs, its dependencies and caches."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autoclawd.app.providers.claude_sandbox import SandboxAccess
from autoclawd.app.tasks.caches import Caches
from autoclawd.app.tasks.dependencies import ENVIRONMENTS
from autoclawd.app.tasks.registries import npm_registries
from autoclawd.app.tasks.workspace import Workspace

_SETTINGS = {
    # On macOS the user's folder is unreadable rather than empty, which is fatal to git.
    "GIT_CONFIG_GLOBAL": os.devnull,
    "POETRY_VIRTUALENVS_IN_PROJECT": "true",
    "COREPACK_ENABLE_DOWNLOAD_PROMPT": "0",
    "COREPACK_ENABLE_AUTO_PIN": "0",
    "npm_config_update_notifier": "false",
    "npm_config_audit": "false",
    "pnpm_config_verify_deps_before_run": "false",
}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Java reads no proxy from the environment, and the sandbox's has a new password for each command.
_JAVA_PROXY = """(
  address=${HTTP_PROXY#*://}; who=${address%@*}; where=${address##*@}
  login="<username>${who%%:*}</username><password>${who#*:}</password>"
  proxy="<host>${where%:*}</host><port>${where##*:}</port>$login"
  mkdir -p "$MAVEN_USER_HOME" "$GRADLE_USER_HOME"
  printf '<settings><proxies>' > "$MAVEN_USER_HOME/settings.xml"
  for scheme in http https; do
    printf '<proxy><id>%s</id><protocol>%s</protocol>%s</proxy>' $scheme $scheme "$proxy" >&3
    for setting in "Host=${where%:*}" "Port=${where##*:}" "User=${who%%:*}" "Password=${who#*:}"; do
      echo "systemProp.$scheme.proxy$setting"
    done
  done 3>> "$MAVEN_USER_HOME/settings.xml" > "$GRADLE_USER_HOME/gradle.properties"
  printf '</proxies></settings>' >> "$MAVEN_USER_HOME/settings.xml"
)
"""


def with_tools(
    reach: SandboxAccess,
    workspace: Workspace,
    project: Path | None,
    registries: Sequence[str],
    environment: Mapping[str, str],
) -> SandboxAccess:
    """`registries` are the granted ones, and `environment` is the user's.

    It is only for a shell with a sandbox, since nothing else keeps what is lent from being written to.
    """
    reach = replace(reach, hosts=(*reach.hosts, *registries))
    caches = Caches(workspace.caches, environment)
    if not caches.exist():
        caches.create({path.rpartition("/")[2] for path in workspace.files()}, _settings_files(caches, project))
    exports = _SETTINGS | caches.variables(may_download=bool(reach.hosts))
    exports["npm_config_userconfig"] = str(caches.folder / "npmrc")
    if registries:
        # The sandbox has no network of its own, so a registry on this machine or its network needs the proxy too.
        hosts = {host.partition(":")[0] for host in registries}
        direct = ",".join(name for name in _LOOPBACK if name not in hosts)
        exports |= {"NO_PROXY": direct, "no_proxy": direct}

    loans = workspace.loans.originals(project) if project else {}
    if project and reach.hosts:
        workspace.loans.copy_packages(project, caches.pnpm_store)
    lent = [workspace.top / place for place in loans]
    levels = [folder for folder in (workspace.copy, *workspace.copy.parents) if folder.is_relative_to(workspace.top)]
    python = next((level / name for level in levels for name in ENVIRONMENTS if level / name in lent), None)
    if python:
        exports |= {"VIRTUAL_ENV": str(python), "UV_PROJECT_ENVIRONMENT": str(python)}
    if python and not registries:
        # `uv run` would otherwise try to rebuild the lent environment, with no network.
        exports["UV_NO_SYNC"] = "1"
    # The folders above a package stay read-only: a link in the place of one would lead AutoClawd out of the copy.
    hoisted = [place for place in lent if not place.is_relative_to(workspace.copy) and not place.is_symlink()]
    return replace(
        reach,
        readable=(*reach.readable, workspace.top, workspace.repository.history.folder),
        lent=(*reach.lent, *caches.originals()),
        writable=(*reach.writable, caches.folder, *hoisted),
        programs=((python or workspace.copy / ".venv") / "bin", *(level / "node_modules/.bin" for level in levels)),
        exports=exports,
        setup=_JAVA_PROXY if reach.hosts else "",
    )


def _settings_files(caches: Caches, project: Path | None) -> dict[str, str]:
    registries = npm_registries(project) if project else {}
    return {
        "npmrc": "".join(f"{name}={address}\n" for name, address in registries.items()),
        "config/pnpm/rc": f"store-dir={caches.pnpm_store}\nverify-deps-before-run=false\n",
    }
