"""SKILL.md files and index records, as people write them."""

import json
import subprocess

import pytest

from autoclawd.app.capabilities.index_file import IndexFile
from autoclawd.app.capabilities.invocations import as_command
from autoclawd.app.capabilities.records import parse_capability
from autoclawd.app.capabilities.skill_file import parse_skill
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.skills import SkillSlot
from tests.fixtures.library import record, write_index
from tests.windows.skipping import windows_lacks

CLAW = '{"emoji": "🌧", "os": ["linux"], "requires": {"bins": ["curl"], "anyBins": ["a", "b"], "env": ["RAIN_KEY"],},}'


@pytest.mark.parametrize(
    "metadata",
    [
        f'{{"openclaw": {CLAW}}}',
        f'{{"clawdbot":{CLAW}}}',
        f"'{{\"openclaw\": {CLAW}}}'",
        f'\n  {{\n    "openclaw":\n      {CLAW},\n  }}',
        f"\n  author: someone\n  openclaw: {CLAW}",
    ],
)
@pytest.mark.parametrize("description", ["Rain", "Use it when: it rains\nargument-hint: [city] [day]"])
def test_openclaw_metadata_is_read_in_each_of_its_forms(metadata, description):
    skill = parse_skill("rain", f"---\ndescription: {description}\nmetadata: {metadata}\n---\nLook up.")
    assert (skill.name, skill.description, skill.emoji) == ("rain", description.splitlines()[0], "🌧")
    assert (skill.programs, skill.any_programs, skill.systems) == (("curl",), ("a", "b"), ("linux",))
    assert [each.phrase for each in skill.grants] == ["use the key RAIN_KEY"]


def test_a_skill_reads_the_same_however_it_was_saved():
    text = "---\nname: 2024-01-01\ndescription: >\n  Two\n  lines\ninvocation: null\n---\nBody\n---\nMore"
    skill = parse_skill("a", text)
    assert (skill.name, skill.description, skill.invocation) == ("2024-01-01", "Two lines", None)
    assert {parse_skill("a", each) for each in ("\ufeff" + text, text.replace("\n", "\r\n"), f"\n{text}")} == {skill}


def test_front_matter_is_optional():
    skill = parse_skill("notes", "# Notes\n\nWrite them down.\nAll of them.")
    assert (skill.name, skill.description) == ("notes", "Write them down.")


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ("[url]", SkillSlot("url")),
        ("{url: Where it is}", SkillSlot("url", "Where it is")),
        ("\n  - url: Where it is", SkillSlot("url", "Where it is")),
        ("[{name: url, required: true}]", SkillSlot("url", is_required=True)),
        ("{url: {default: 5, required: true}}", SkillSlot("url", default="5")),
    ],
)
def test_inputs_are_read_in_each_of_their_forms(inputs, expected):
    assert parse_skill("a", f"---\ninputs: {inputs}\n---\nGo.").inputs == (expected,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("---\nname: a\nGo.", "never ends"),
        ("---\njust words\n---\nGo.", "not YAML"),
        ("---\nrequires: {bins: [\n---\nGo.", "`requires` is not valid YAML"),
        ("---\nname: [a]\n---\nGo.", "`name` must be text"),
        ("---\ngrants: {shell: [ls]}\n---\nGo.", "access 'shell'"),
        ("---\ninputs: " + "[" * 1500 + "\n---\nGo.", "20 open brackets"),
        ("-\0-\0-\0", "UTF-8"),
        ("x" * 200_001, "limit of 200,000"),
    ],
    ids=range(9),
)
def test_a_damaged_skill_names_its_fault(text, message):
    with pytest.raises(UserError, match=message):
        parse_skill("a", text)


@pytest.mark.parametrize(
    ("damaged", "message"),
    [
        (7, "must be an object"),
        ({"slug": "damaged", "triggers": 7}, "`triggers` must be an object"),
        (record("../up"), "`slug`"),
        (record("a", name=" "), "`name` is empty"),
        (record("a", triggers={"apps": [{}]}), "Item 1 of `apps` of `triggers` must be text"),
        (record("a", subWorkflows=[{"id": 1}]), "`name` of item 1 of `subWorkflows` is missing"),
        (record("a", grants=[{"access": "host"}]), "no `target`"),
        (record("first", name="Again"), "same `slug`"),
    ],
)
def test_a_damaged_record_is_reported_skipped_and_kept_with_unknown_fields(tmp_path, damaged, message):
    records = [record("first", colour={"a": [1, "\ud800"]}), damaged, record("last")]
    index = IndexFile(write_index(tmp_path, *records), parse_capability)
    loaded, [problem] = index.load()
    assert (list(loaded), "Record 2" in problem, message in problem) == (["first", "last"], True, True)

    index.put({"slug": "first", "name": "Renamed"})
    index.remove("last")

    assert json.loads(index.path.read_bytes()) == [records[0] | {"name": "Renamed"}, damaged]


@pytest.mark.parametrize(("content", "message"), [(b"[{", "line 1"), (b"{}", "bare array"), (b'["\xe9"]', "UTF-8")])
def test_an_index_that_cannot_be_read_is_never_written_over(tmp_path, content, message):
    (file := tmp_path / "index.json").write_bytes(content)
    index = IndexFile(file, parse_capability)
    assert message in index.load()[1][0]
    with pytest.raises(UserError, match=message):
        index.put(record())
    assert file.read_bytes() == content


@pytest.mark.parametrize(
    "invocation", ["{text}", "{{ text }}", "${text}", "<text>", '"{text}"', "'{text}'", "''{text}\"\"", '"\\"{text}"']
)
@windows_lacks("/bin/sh")
def test_a_value_is_one_argument_however_its_placeholder_is_quoted(invocation):
    value = "a  b'\"; echo $(echo c) * `echo d`"
    command = as_command(f"printf '[%s]' {invocation}", {"text": "VALUE"})
    printed = subprocess.run(["/bin/sh", "-c", command], env={"VALUE": value}, capture_output=True, text=True).stdout
    assert printed == ('["' if "\\" in invocation else "[") + f"{value}]"


@pytest.mark.parametrize("invocation", ["{text}", "bash -lc 'say {text}'", "eval say {text}", 'python3 -c "f({text})"'])
def test_a_command_that_would_run_a_value_as_code_is_withheld(invocation):
    assert as_command(invocation, {"text": "VALUE"}) is None


def test_other_braces_and_flags_are_left_alone():
    assert as_command("grep -e {text} | jq '{name}'", {"text": "V"}) == "grep -e \"${V}\" | jq '{name}'"


def test_a_steps_placeholders_are_inputs_without_being_declared():
    step = {"name": "Get", "invocation": "get {url} {{ size }} {{context}} | jq '{name}'"}
    assert parse_capability(record(subWorkflows=[step])).inputs == (SkillSlot("url"), SkillSlot("size"))
