"""Every action, with one bad argument at a time among good ones. It may refuse, but only clearly.

A few of the bad values are tried on each. With `ROUNDS=1000` in the environment, all are.
"""

import json
import os
import random
from contextlib import suppress

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.registry import as_json
from tests.fixtures.library import record, write_index, write_skill

ROUNDS = int(os.environ.get("ROUNDS", 3))
# These install, start a browser, a terminal or a device, or reach another host.
LEFT_OUT = (
    *("web_", "webapps_", "ollama_", "setup_", "screen_on", "hearing_resume", "hearing_talk", "permissions_open"),
    *("routines_save", "routines_replay", "whatsapp_install", "whatsapp_pair", "tasks_open", "doctor", "keys_test"),
    *("voice_enroll", "voice_keep", "meetings_start"),
    # These would take away what the others work on.
    *("memory_restore", "learn_start"),
)
TEXTS = ("", " ", "a\0b", "\ud800", "x" * 300, "x y" * 4000, "%' OR \"(", "9" * 30, "²", "0001-01-01", "9999-12-31")
BAD = {
    "string": TEXTS,
    "integer": (-1, 0, 10**30),
    "number": (float("nan"), float("inf"), -1e308),
    "boolean": ("perhaps",),
}
MOMENTS = ("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00", "2030-01-01T00:00:00")
LOG = {"version": 1, "events": [{"type": "key", "key": "a", "ts": 1}]}


def bad_values(schema, whole):
    if "$ref" in schema:
        schema = whole["$defs"][schema["$ref"].rpartition("/")[2]]
    if "anyOf" in schema:
        return [value for each in schema["anyOf"] for value in bad_values(each, whole)]
    match schema:
        case {"enum": choices}:
            return choices
        case {"type": "null"}:
            return []
        case {"format": "date-time"}:
            return MOMENTS
        case {"format": "path"}:
            return (*TEXTS[1:6], "empty.txt", "noise.png", "loop", "folder", "empty.txt/below", "~nobody-at-all/x")
        case {"type": "array", "items": items}:
            return [[], *([each] for each in bad_values(items, whole))]
        case {"type": "object", "properties": fields}:
            good = {name: good_value(fields[name], whole) for name in schema.get("required", ())}
            return [good | {name: value} for name, field in fields.items() for value in bad_values(field, whole)]
        case {"type": "object"}:
            return [{}, *({text: "a"} for text in TEXTS), *({"slug": "a", "name": text} for text in TEXTS)]
        case {"type": kind}:
            return (*BAD[kind], *(schema[edge] for edge in ("minimum", "maximum") if edge in schema))
    return (*TEXTS, None, [[]], {"": {}}, float("nan"), 10**400)


def good_value(schema, whole):
    if "$ref" in schema:
        schema = whole["$defs"][schema["$ref"].rpartition("/")[2]]
    match schema:
        case {"enum": [first, *_]}:
            return first
        case {"format": "path"}:
            return "folder"
        case {"type": "array", "items": items}:
            return [good_value(items, whole)]
        case {"type": "object", "properties": fields}:
            return {name: good_value(fields[name], whole) for name in schema.get("required", ())}
    return {"string": "tidy", "integer": 1, "number": 1, "boolean": False, "object": {}}.get(schema.get("type"), LOG)


@pytest.fixture
def known(core, tmp_path, monkeypatch):
    """Good arguments by their names, or by a noun and a name, so that a bad one gets past the first look-up."""
    del core.environment["ANTHROPIC_API_KEY"]
    core.options["is_app"] = False
    (here := tmp_path / "here/folder").mkdir(parents=True)
    monkeypatch.chdir(here.parent)
    here.with_name("empty.txt").touch()
    here.with_name("noise.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(200)))
    here.with_name("loop").symlink_to("loop")
    core.add_project()
    write_index(core.home.path, record("tidy", inputs=["name"]))
    write_skill(core.home.skills, "tidy", "inputs: [name]")
    if "workflows_save" in core.runtime.registry.actions:
        steps = [{"kind": "skill", "target": "tidy"}]
        core.call("workflows_save", workflow={"name": "Tidy", "inputs": [{"name": "name"}], "steps": steps})
    [said] = core.call("say", text="Remind me to water the plants.").utterances
    return {
        "id": core.call("todos_add", content="Feed the cat").id,
        "utterance": said.id,
        "timeline id": said.id,
        "world id": core.call("world_add", content="Tea is at four.").id,
        "schedules id": core.call("schedules_add", kind="skill", target="tidy", when="daily at 9").id,
        "schedules kind": "skill",
        "when": "daily at 9",
        "project": "shop",
        "settings key": "budget.day_usd",
        **dict.fromkeys(("number", "chat", "to"), "+1 202 555 0123"),
    }


@pytest.mark.slow
def test_no_bad_argument_gives_anything_but_a_clear_refusal(core, known, system_keyring):
    chance, faults, tried = random.Random(0), {}, 0
    actions = [each for each in core.runtime.registry.actions.values() if not each.name.startswith(LEFT_OUT)]
    for action in sorted(actions, key=lambda each: each.name.endswith(("_remove", "forget"))):
        schema, noun = action.schema, action.name.partition("_")[0]
        fields = schema["properties"]
        good = {
            name: known.get(f"{noun} {name}") or known.get(name) or good_value(fields[name], schema)
            for name in schema.get("required", ())
        }
        cases = [(name, value) for name, field in fields.items() for value in bad_values(field, schema)]
        for name, value in chance.sample(cases, min(len(cases), ROUNDS)):
            tried += 1
            try:
                # Every door explains an OSError, such as a name that is too long, as it does a refusal.
                with suppress(UserError, OSError):
                    result = core.runtime.registry.call(Origin.OWNER, action.name, good | {name: value})
                    json.dumps(as_json(result), allow_nan=False)
            except Exception as error:  # noqa: BLE001
                faults.setdefault(f"{action.name} {name}: {type(error).__name__}", ascii(value)[:300])
    assert tried > 300
    assert faults == {}
