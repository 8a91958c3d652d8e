"""Our parsers, on good input that has been mangled. `ROUNDS` in the environment says how much of it."""

import json
import os
import random
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice

import pytest

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.capabilities.invocations import as_command
from autoclawd.app.capabilities.matching import matching
from autoclawd.app.capabilities.records import parse_capability
from autoclawd.app.capabilities.skill_file import parse_skill
from autoclawd.app.domain import secrets
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.domain.forgetting import length_of
from autoclawd.app.domain.recipients import recipient
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.text import escaped
from autoclawd.app.domain.times.dues import parse_due, read_dues
from autoclawd.app.domain.times.periods import find_period, parse_period
from autoclawd.app.domain.times.phrases import find_times, likely_due
from autoclawd.app.hearing.transcripts import read_transcript
from autoclawd.app.hearing.wake_phrase import find_address
from autoclawd.app.memory import markdown
from autoclawd.app.pipeline.clean import clean
from autoclawd.app.registry import as_json
from autoclawd.app.scheduler import times
from autoclawd.app.settings import Settings
from autoclawd.app.storage.settings_file import SettingsFile, store
from tests.fixtures.library import record

ROUNDS = int(os.environ.get("ROUNDS", 100))
NOW = datetime(2030, 1, 31, 23, 30, tzinfo=UTC)
PIECES = (
    *" \t\n\r\0-:.,;/\\*+#@'\"`[]{}()<>&!?=%|$_09aTZ²٣ßİıſK\u200b\ufeff\u2028\x85😀",
    *("0", "00", "24", "31", "60", "99", "0001", "9999", "9" * 20, "1e999", "nan", "-1", "{{", "}}", "&a ", "*a", "!!"),
)
VALUES = (
    None,
    True,
    0,
    -1,
    1e308,
    float("nan"),
    10**400,
    "",
    " ",
    "\ud800",
    "\0",
    "x" * 20_000,
    [],
    [[]],
    [None],
    {},
    {"": {}},
)

CAPABILITY = record(
    triggers={
        "apps": ["Mail"],
        "urlPatterns": ["https://a.example:80/b*c"],
        "ocrPatterns": ["a.*b"],
        "keywords": ["a"],
    },
    subWorkflows=[{"id": "1", "name": "File", "skill": "file", "invocation": "file {{name}} {url}"}],
    inputs=[{"name": "name", "required": True, "default": "a"}],
    grants=[{"access": "whatsapp", "target": "+1 202 555 0123"}],
    skillMDPath="a/SKILL.md",
)
SKILL = """---
name: a
description: "Does: it"
inputs:
  - {name: b, required: true}
requires: {bins: [c], env: [D]}
grants: {host: [a.example]}
metadata: {"openclaw": {"emoji": "x", "install": [{"kind": "brew", "formula": "e"}]}}
---
Do it.
"""
DUES = ("tomorrow at 3:30 pm", "in 20 minutes", "in 3 weeks", "on the 31st of March", "next Friday at half past six")
MOMENTS = ("2030-01-31", "2030-01-31T09:00+01:00", "0001-01-01T00:00", "9999-12-31T23:59-01:00", "9999-12-31")
PERIODS = ("last Tuesday morning", "since 3 March 2029", "the last 2 weeks", "six days ago", "before May", "this month")
SECRETS = ("password: a1!", "https://a:b@c.example/?key=12345678", "4111 1111 1111 1111", "-----BEGIN PRIVATE KEY-----")
ADDRESSES = ("https://[::1]:80/a", "a.example")
WORDS = ("Hey Dot, um, I I think so.", "!remind me in 5m", "Dot, pause")


def mangled(value, chance):
    if isinstance(value, dict | list) and value and chance.random() < 0.9:
        place = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        (copy := value.copy())[place] = mangled(value[place], chance)
        return copy
    return mangled_text(value, chance) if isinstance(value, str) and chance.random() < 0.5 else chance.choice(VALUES)


def mangled_text(text, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(text))
        end = start + chance.choice((0, 0, 1, 2, 5))
        piece = chance.choice(PIECES) if chance.random() < 0.7 else text[max(0, start - 3) : end]
        text = text[:start] + piece * chance.choices((0, 1, 2, 300), (20, 70, 8, 2))[0] + text[end:]
    return text[:10_000]


def schedule(text):
    return times.in_words(when := times.parse(text)), list(islice(times.times_after(when, NOW), 2))


def trigger(given):
    view = ScreenView(at=NOW, app="Mail", title="a", url=None, text=ascii(given))
    return (capability := parse_capability(given)), matching(view, [capability])


def page(text):
    blocks = markdown.parse(text)
    assert markdown.joined(blocks) == text.removesuffix("\n") + "\n"
    assert markdown.parse(f"- {escaped(text)}")[0].id is None
    return [(each.id, each.kind, each.text) for each in blocks]


PARSERS = {
    "due time": (lambda text: parse_due(text, NOW), (*DUES, *MOMENTS)),
    "spoken due time": (lambda text: read_dues(likely_due(find_times(text)), NOW), DUES),
    "period": (lambda text: (find_period(text, NOW), parse_period(text, NOW)), (*PERIODS, *MOMENTS)),
    "length": (lambda text: NOW - length_of(text), ("10m", "2 hours", "1.5d")),
    "schedule": (
        schedule,
        ("mon, fri at 5pm", "every 2 hours", "*/5 1-3 L * 5#2", "0 9 LW 2 *", "2030-01-31 9:00", *MOMENTS),
    ),
    "speech": (lambda text: (clean(text, "en"), find_address(text, Settings().voice)), WORDS),
    "phone number": (recipient, ("+1 (202) 555-0123", "00000-1@g.us")),
    "secret": (lambda text: (secrets.looks_secret(text), secrets.redacted(text)), SECRETS),
    "address": (Exclusions().has_url, ADDRESSES),
    "invocation": (lambda text: as_command(text, {"a": "A"}), ("sh -c 'b {{ a }}' \"${a}\" <a> $ARGUMENTS",)),
    "front matter": (lambda text: parse_skill("a", text), (SKILL,)),
    "world model": (page, ("# A\n\n## Facts\n\n- B \\* <!-- 0123456789 -->\n  c\n",)),
    "capability": (trigger, (CAPABILITY,)),
}
SETTINGS = (
    "ctrl+alt+p",
    "22:00-07:00",
    "note this = todo shop",
    "a.example/b",
    '["a", "b"]',
    "1.5",
    "http://127.0.0.1:1",
)
TRANSCRIPTS = (
    "WEBVTT\n\n1\n00:01.000 --> 00:02.000 line:0\n<v Host>Hello &amp; <i>so</i> on\n\nNOTE a\n",
    "1\n00:00:01,000 --> 00:00:02,000\nHost: Hello\n",
    "[Host] 10:02:11\nHello\n[00:01.000 --> 00:02.000] Well\n(0:03) Guest: Hi\n",
)


def faults_of(parse, samples, rounds=ROUNDS):
    """Whatever it accepts can be sent as JSON."""
    chance, faults, accepted = random.Random(0), {}, 0
    for _ in range(rounds):
        sample = chance.choice(samples)
        given = mangled_text(sample, chance) if isinstance(sample, str) else mangled(sample, chance)
        try:
            with suppress(UserError):
                json.dumps(as_json(parse(given)), allow_nan=False)
                accepted += 1
        except Exception as error:  # noqa: BLE001
            faults.setdefault(type(error).__name__, ascii(given)[:300])
    assert accepted
    return faults


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_gives_a_value_or_a_clear_refusal(name):
    assert faults_of(*PARSERS[name]) == {}


def test_a_transcript_gives_words_or_a_clear_refusal(tmp_path):
    def read(text):
        (file := tmp_path / ("a.txt" if text.startswith("[") else "a.vtt")).write_text(text)
        return read_transcript(file)

    assert faults_of(read, TRANSCRIPTS) == {}


def test_any_setting_is_taken_from_the_environment_or_clearly_refused(tmp_path):
    def read(text):
        for setting in FEATURES.settings_schema.declarations.values():
            with suppress(UserError):
                as_json(
                    SettingsFile(
                        tmp_path / "none.toml", {setting.variable: text}, print, FEATURES.settings_schema
                    ).current
                )

    assert faults_of(read, SETTINGS, ROUNDS // 10) == {}


def test_a_settings_file_is_read_and_changed_or_clearly_refused(tmp_path):
    def read(text):
        (file := tmp_path / "settings.toml").write_text(text)
        with suppress(UserError):
            SettingsFile(file, {}, print, FEATURES.settings_schema)
        store(file, FEATURES.settings_schema, "budget.run_usd", 2)

    samples = (
        '[budget]\nday_usd = 2.5 # a\n[voice]\nhot_words = ["a = todo"]\n',
        "budget = {day_usd = 1}\n",
        "budget.day_usd = 1\n",
        "[[budget]]\n",
    )
    assert faults_of(read, samples) == {}
