"""Serves our own tools to one run, from this process. No port is opened and no token is made."""

import asyncio
import json
import logging
from collections.abc import Iterable
from typing import Any

import claude_agent_sdk as sdk

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.runs import RunTool
from autoclawd.app.providers.claude_servers import OURS
from autoclawd.app.registry import as_json

log = logging.getLogger(__name__)


def server_of(tools: Iterable[RunTool]) -> sdk.McpSdkServerConfig:
    return sdk.create_sdk_mcp_server(OURS, tools=list(map(_served, tools)))


def _served(tool: RunTool) -> sdk.SdkMcpTool[Any]:
    async def handle(arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            result = as_json(await asyncio.to_thread(tool.call, arguments))
        except Exception as error:
            if not isinstance(error, UserError):
                log.exception("A run's tool failed")
            return {"content": [{"type": "text", "text": explain(error)}], "is_error": True}
        return {"content": [{"type": "text", "text": json.dumps(result, ensure_ascii=False)}]}

    return sdk.SdkMcpTool(tool.name, tool.description, tool.schema, handle)
