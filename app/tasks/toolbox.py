"""Gives a sandboxed shell the tools of its copy: the project's own programs, its dependencies and caches."""

import os
from collections.abc import Mapping
from dataclasses import replace

from autoclawd.app.providers.claude_sandbox import Reach
from autoclawd.app.tasks.caches import Caches
from autoclawd.app.tasks.workspace import Workspace

_SETTINGS = {
    # On macOS the user's folder is unreadable rather than empty, which is fatal to git.
    "GIT_CONFIG_GLOBAL": os.devnull,
    "POETRY_VIRTUALENVS_IN_PROJECT": "true",
    "COREPACK_ENABLE_DOWNLOAD_PROMPT": "0",
    "COREPACK_ENABLE_AUTO_PIN": "0",
    "npm_config_update_notifier": "false",
    "pnpm_config_verify_deps_before_run": "false",
}


def with_tools(reach: Reach, workspace: Workspace, environment: Mapping[str, str]) -> Reach:
    """`environment` is the user's. Only a sandbox keeps what is lent here from being written to."""
    caches = Caches(workspace.caches, environment)
    caches.create(workspace.file_names, {})
    exports = _SETTINGS | caches.variables(may_download=bool(reach.hosts))
    environments = [workspace.copy / name for name in (".venv", "venv", "env") if name in workspace.lent()]
    if environments:
        # `uv run` would otherwise try to rebuild the lent environment, with no network.
        exports |= {"VIRTUAL_ENV": str(environments[0]), "UV_PROJECT_ENVIRONMENT": str(environments[0])}
        exports |= {"UV_NO_SYNC": "1"}
    return replace(
        reach,
        lent=(*reach.lent, *caches.originals()),
        writable=(*reach.writable, caches.folder),
        programs=(next(iter(environments), workspace.copy / ".venv") / "bin", workspace.copy / "node_modules/.bin"),
        exports=exports,
    )
