import json
import socket

import httpx
import pytest

from autoclawd.app.assembly.actions import ACTIONS

ROUTES = [("GET", "/api/actions"), ("POST", "/api/actions/status"), ("GET", "/api/events"), ("POST", "/mcp")]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wröng".encode("latin-1")}, 401),
        ({"Origin": "https://example.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "example.invalid"}, 421),
        ({"Host": "["}, 421),
    ],
)
def test_every_route_but_health_is_guarded(http, headers, status):
    assert [http.request(*route, headers=headers).status_code for route in ROUTES] == [status] * len(ROUTES)
    assert http.get("/health", headers=headers).json() == {"status": "ok"}


def test_a_host_name_is_accepted_once_it_is_listed(core, http):
    core.call("settings_set", key="server.allowed_hosts", value="Desk.invalid")
    assert http.get("/api/actions", headers={"Host": "desk.invalid:7892"}).status_code == 200


def test_the_lesser_token_reads_but_neither_approves_nor_watches(http, as_agent):
    assert http.post("/api/actions/todos_list", headers=as_agent).json() == []
    for action in ("tasks_list", "tasks_apply", "settings_set", "mcp_config", "say"):
        assert http.post(f"/api/actions/{action}", headers=as_agent).status_code == 403
    assert http.get("/api/events", headers=as_agent).status_code == 403


def test_every_action_is_listed_with_its_schema(http):
    listed = {each["name"]: each for each in http.get("/api/actions").json()}
    assert list(listed) == list(ACTIONS)
    assert (listed["tasks_reply"]["needs"], listed["tasks_reply"]["schema"]["required"]) == ("approve", ["id", "text"])


@pytest.mark.parametrize(
    ("action", "body", "status", "message"),
    [
        ("nothing", b"{}", 404, "no action called"),
        ("tasks_show", b'{"id": "1"}', 404, "no task '1'"),
        ("tasks_show", b'{"id": 1}', 400, "cannot take id"),
        ("tasks_show", b"[]", 400, "cannot take the arguments"),
        ("tasks_show", b"{", 400, "not JSON"),
        ("tasks_show", b"\xff", 400, "not JSON"),
        ("tasks_show", b'{"id": "1", "\\udcff": 1}', 400, "cannot take"),
        ("settings_set", b'{"key": "runs.model", "value": "\\udcff"}', 400, "not valid Unicode"),
        pytest.param("say", b" " * (2 << 20), 413, "Too Large", id="too large"),
    ],
)
def test_a_bad_call_is_the_callers_error_in_json(http, action, body, status, message):
    response = http.post(f"/api/actions/{action}", content=body)
    assert response.status_code == status
    assert message in response.json()["error"]


def test_events_stream_to_the_owner_and_end_when_the_app_does(core, http):
    with http.stream("GET", "/api/events") as stream:
        core.call("todos_add", content="Buy tea")
        core.stop()
        events = [json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: ")]
    assert [each["task"]["title"] for each in events if each["type"] == "task_changed"] == ["Buy tea"]
    assert core.home.instance() is None


def test_with_its_port_taken_the_server_takes_another_and_says_so(core):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        core.environment["AUTOCLAWD_SERVER__PORT"] = port = str(taken.getsockname()[1])
        status = core.call("status")
        assert f"Port {port} is taken" in status.problems["server"]
        assert httpx.get(f"{status.url}/health").status_code == 200
