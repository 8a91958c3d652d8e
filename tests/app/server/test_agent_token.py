"""The agent's token opens a short list."""

import re
from pathlib import Path

import pytest

from autoclawd.app.assembly.actions import ACTIONS


@pytest.mark.slow(reason="It needs every feature.")
def test_the_token_opens_exactly_what_the_docs_list(agent_client):
    page = (Path(__file__).parents[3] / "docs/reference/privacy.md").read_text("utf-8")
    table = re.findall(r"^\|.*", page.partition("## What an agent may call")[2].partition("\n## ")[0], re.MULTILINE)
    listed = set(re.findall(r"`(\w+)`", "".join(table)))
    assert listed == {each["name"] for each in agent_client.get("/api/actions").json()}
    assert {agent_client.post(f"/api/actions/{name}").status_code for name in ACTIONS.keys() - listed} == {403}
