import asyncio

import aiohttp
import httpx
import pytest

from tests.fixtures.chat_api import Answers, Writes
from tests.fixtures.environment import eventually


def connected(core, talk, token=None):
    async def connect():
        headers = {"Authorization": f"Bearer {token or core.home.token()}"}
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{url}/ws/agent", headers=headers) as socket:
            return await talk(socket)

    url = core.call("status").url
    return asyncio.run(connect())


async def answer(socket, message, until="message_end"):
    await socket.send_json(message if isinstance(message, dict) else {"type": "user_message", "text": message})
    frames = [await socket.receive_json()]
    while frames[-1]["type"] != until:
        frames.append(await socket.receive_json())
    return frames


def test_the_socket_streams_tools_and_text_in_one_thread_and_outlives_errors(dot):
    dot.script(("todos_list", {}), "There are no todos.", Answers(500, {"error": "x"}), Writes("One two", then="wait"))

    async def talk(socket):
        for bad in ({"type": "nonsense"}, " ", {"type": "user_message", "text": 3}):
            assert len(await answer(socket, bad, until="error")) == 1
        return await answer(socket, "Todos?"), await answer(socket, "Again"), await answer(socket, "Go", "text_delta")

    first, second, _ = connected(dot.core, talk)
    kinds = ["agent_thinking", "tool_use", "tool_result", "text_delta", "message_end"]
    assert list(dict.fromkeys(frame["type"] for frame in first)) == kinds
    assert "".join(frame["text"] for frame in first if frame["type"] == "text_delta") == "There are no todos."
    assert [frame["type"] for frame in second] == ["agent_thinking", "error", "message_end"]
    dot.thread = first[-1]["thread"]
    eventually(lambda: [each.ending for each in dot.shown().exchanges] == ["answered", "failed", "stopped"])


def test_the_socket_and_the_key_are_the_owners_and_the_key_is_only_in_memory(core, system_keyring):
    del core.environment["ANTHROPIC_API_KEY"]
    url, owner = f"{core.call('status').url}/api/key", {"Authorization": f"Bearer {core.home.token()}"}
    for token, status in (("wrong", 401), (core.home.agent_token(), 403)):
        with pytest.raises(aiohttp.WSServerHandshakeError, match=str(status)):
            connected(core, print, token)
        assert httpx.post(url, json={"key": "k"}, headers={"Authorization": f"Bearer {token}"}).status_code == status
    with httpx.Client(headers=owner) as http:
        assert http.get(url).json() == {"hasKey": False}
        assert [http.post(url, json=bad).status_code for bad in ([], {}, {"key": "two words"})] == [400] * 3
        assert http.post(url, json={"key": "made-up-zebra"}).json() == http.get(url).json() == {"hasKey": True}
    core.stop()
    assert not system_keyring and core.call("keys_list")[0].source is None
    assert not [file for file in core.home.path.rglob("*") if file.is_file() and b"zebra" in file.read_bytes()]
