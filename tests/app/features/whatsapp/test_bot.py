import threading
from datetime import timedelta

import pytest

from autoclawd.app.archive.retention import Retention
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.recipients import address_of
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.fonts import in_font
from autoclawd.app.features.whatsapp.bot.limits import held_back
from autoclawd.app.features.whatsapp.bot.trials import TRIAL_GROUP
from autoclawd.app.features.whatsapp.folders import COMMANDS
from autoclawd.app.features.whatsapp.jobs import BotJobRunner
from autoclawd.app.features.whatsapp.matching import command_in, has_word
from autoclawd.app.features.whatsapp.message_workers import MessageWorkers
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
from autoclawd.app.features.whatsapp.storage.outbox import Outbox
from autoclawd.app.features.whatsapp.values import Font, IncomingMessage, MessageOutcome
from autoclawd.app.loops import spawn_thread
from tests.app.features.whatsapp.phones import GUEST, OTHER
from tests.fixtures.environment import eventually

IMPORT = "from autoclawd.app.whatsapp.commands import command, job\n"


@pytest.fixture
def group(bot):
    bot.core.call("whatsapp_enable", chat=TRIAL_GROUP)
    return lambda text, sender=GUEST: bot(text, sender, group=True)


def save(bot, name, source, encoding="utf-8"):
    COMMANDS.within(bot.core.home).mkdir(exist_ok=True)
    (COMMANDS.within(bot.core.home) / f"{name}.py").write_bytes((IMPORT + source).encode(encoding))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("！ＰＩＮＧ", ("ping", "")),
        ("\u200b !p\u200dïng  Café\u200b ½", ("ping", "Café\u200b ½")),
        ("!𝗵𝗲𝗹𝗽\nquiz", ("help", "quiz")),
        ("!!!", None),
        ("well !ping", None),
    ],
)
def test_a_name_is_normalised_and_what_follows_is_not(text, found):
    assert command_in(text, "!") == found


def test_a_name_is_a_word():
    assert [has_word(text, "mj") for text in ("hey MJ, hi", "mjolnir", "see mj.com", "thanks mj.")] == [
        True,
        False,
        False,
        True,
    ]


@pytest.mark.parametrize("text", ["+1 (202) 555-0123", "0012025550123", "@12025550123", " 12025550123", GUEST])
def test_a_number_may_be_written_in_any_usual_way(text):
    assert address_of(text) == GUEST


@pytest.mark.parametrize("text", ["", "0202 555 0123", "status@broadcast", "١٢٠٢٥٥٥٠١٢٣"])
def test_anything_else_is_no_number(text):
    with pytest.raises(UserError, match="country code"):
        address_of(text)


def test_a_flood_and_a_cool_down_are_each_answered_once():
    def verdicts(seconds, **limits):
        attempts, start = [], now()
        for second in seconds:
            held = held_back(attempts, at := start + timedelta(seconds=second), "quiz", **limits)
            attempts.append(("quiz", held[0] if held else MessageOutcome.DONE, at))
            yield held and bool(held[1])

    assert list(verdicts([0, 1, 2, 3, 61], per_minute=2, cooldown_seconds=0)) == [None, None, True, False, None]
    assert list(verdicts([0, 1, 2, 5], per_minute=9, cooldown_seconds=5)) == [None, True, False, None]


def test_a_font_spares_links():
    assert in_font("Az see a.co/x", Font.MONO) == "𝙰𝚣 𝚜𝚎𝚎 a.co/x"


def test_roles_blocks_and_pauses(bot, group):
    assert (group("hello"), group("!ping", OTHER), group("!pign")) == (
        "",
        "Dot: pong",
        "Dot: There is no such command. Did you mean !ping?",
    )
    assert group("!pause") == "Dot: !pause needs the role admin."
    bot("!roles +1 202 555 0123 admin")
    assert "below yours" in group(f"!block {GUEST}")
    assert "needs the role super-admin" in group(f"!roles {OTHER} admin")
    group("!block @12025550124")
    assert group("!ping", OTHER) == ""
    group("!unblock @12025550124")
    group("!pause")
    assert (group("!ping"), group("!resume", OTHER), group("!resume")) == ("", "", "Dot: Resumed in this chat.")
    bot("!pause")
    assert (group("!resume"), bot("!ping")) == ("", "Dot: pong")
    bot("!resume")
    bot("!settings prefix /")
    assert (group("!ping"), "reactions: on" in group("/settings reactions on")) == ("", True)
    assert all(each.milliseconds > 0 for each in bot.core.call("whatsapp_log"))


def test_a_quiz_is_kept_for_each_chat(bot, group, monkeypatch):
    monkeypatch.setattr("random.choice", lambda places: places[0])
    assert "capital of Australia" in group("!quiz")
    assert "Not that" in group("!quiz Sydney")
    assert group("!quiz  canberra!", OTHER) == "Dot: Right: Canberra."
    assert "wetter" in bot("!riddle")
    assert "It was: a towel" in bot("!riddle")


def test_a_guests_reminder_is_no_task(bot, group):
    assert "I will remind you on" in group("!remind me to book the hut tomorrow at 9")
    assert "did not understand “Friday or Monday”. Say when" in group("!remind Friday or Monday", OTHER)
    assert bot.core.call("tasks_list") == bot.core.call("logs").utterances == []


def test_a_saved_command_is_reloaded_and_broken_ones_are_reported_while_the_rest_go_on(bot, group):
    save(bot, "hello", '@command()\r\ndef hello(call): return "héllo " + call.text\r\n', "utf-8-sig")
    save(bot, "typo", "def (")
    save(bot, "wide", "", "utf-16")
    save(bot, "quits", "raise SystemExit(1)")
    save(bot, "imports", "import no_such_package")
    save(bot, "declares", '@command(packages=["no-such-package>=2"])\ndef declares(call): ...')
    save(bot, "crash", '@command()\ndef crash(call): raise OSError(2, "gone", "/private/path")')
    save(bot, "twin", "@command()\ndef ping(call): ...")
    save(bot, "never", '@job(when="sometimes")\ndef never(tick): ...')
    assert (group("!hello you"), group("!ping")) == ("Dot: héllo you", "Dot: pong")
    save(bot, "hello", '@command()\ndef hello(call): return "bye"')
    assert group("!hello") == "Dot: bye"

    problems = {each.name: each.problem for each in bot.core.call("whatsapp_commands") if each.problem}
    cures = {"typo": "line 2", "wide": "UTF-8", "quits": "SystemExit", "imports": "pip install", "ping": "Rename"}
    cures |= {"declares": "'no-such-package>=2'", "never": "daily at 9:00"}
    assert {name: cure in problems[name] for name, cure in cures.items()} == dict.fromkeys(problems, True)
    assert "typo.py" in bot.core.call("status").problems["WhatsApp commands"]
    assert (group("!typo"), "/private" in group("!crash")) == ("Dot: !typo is out of order.", False)
    assert "crash.py, line 3" in bot("!crash")


def test_a_job_runs_once_at_its_time(bot):
    save(bot, "morning", '@job(when="daily at 9:00")\ndef morning(tick): tick.send("Good morning", to="+12025550123")')
    bot.core.get(AccountStore).amend(bot.core.get(AccountStore).add().id, address=OTHER)
    moment = now()
    for hours in (0, 26, 26):
        bot.core.get(BotJobRunner).tick(moment + timedelta(hours=hours))
    queued = bot.core.get(Outbox).next("main", is_for_owner=False)
    assert (queued.chat, queued.reply.text, bot.core.get(Outbox).unsent()) == (GUEST, "Dot: Good morning", 1)


def test_no_command_takes_a_guest_to_anything_private(bot, group):
    """Even a super-admin, with every command, and through one that tries each action."""
    bot.core.add_project("zanzibar")
    bot("remind me to pay the zanzibar invoice tomorrow")
    bot.core.call("whatsapp_enable", chat=OTHER, name="zanzibar")
    bot("zanzibar", OTHER)
    bot.core.get(ChatDirectory).amend(OTHER, name="zanzibar", role="admin")
    [task] = bot.core.call("tasks_list")
    bot.core.call("whatsapp_role", number=GUEST, role="super-admin")
    bot.core.call("settings_set", key="whatsapp.per_minute", value=1000)
    save(bot, "act", "@command()\ndef act(call): return call.act(call.text)")

    for name in bot.core.runtime.registry.actions:
        assert bot(f"!act {name}", GUEST, group=True) == "Dot: Only the owner can do that."
    names = [each.name for each in bot.core.call("whatsapp_commands") if each.role and each.name != "pause"]
    replies = [group(f"!{name} {text}") for name in names for text in ("", task.id, OTHER)]
    replies += [group(text) for text in (f"dismiss {task.id}", "What is on my list?", "remind me to rob a bank today")]
    replies += [bot("!tasks", group=True)]
    assert not any(word in reply for reply in replies for word in ("zanzibar", str(bot.core.home.path)))
    assert bot.core.call("tasks_list") == [task]
    assert len(bot.core.call("logs").utterances) == 1


def test_forgetting_and_retention_reach_messages_and_names_but_not_a_block(bot, group):
    group("the zanzibar plan")
    group("lunch?", OTHER)
    bot.core.get(ChatDirectory).amend(GUEST, name="Zanzibar Jones", is_blocked=True)
    assert bot.core.call("forget", matching="zanzibar", yes=True)["whatsapp_messages"] == 1
    assert not any(b"anzibar" in file.read_bytes() for file in bot.core.home.path.glob("autoclawd.db*"))
    assert [each.text for each in bot.core.call("whatsapp_log")] == ["lunch?"]
    bot.core.get(Retention).expire(now() + timedelta(days=31))
    assert bot.core.call("whatsapp_log") == []
    assert [(each.id, each.is_blocked) for each in bot.core.get(ChatDirectory).people()] == [(GUEST, True)]


def test_a_slow_command_holds_up_only_its_own_chat(bot, monkeypatch):
    gate, stop = threading.Event(), threading.Event()
    monkeypatch.setattr(Call, "gate", gate, raising=False)
    save(bot, "slow", "@command()\ndef slow(call): call.gate.wait(60)")
    workers = bot.core.get(MessageWorkers)
    for chat, text in ((GUEST, "!slow"), (GUEST, "!ping"), (OTHER, "!ping")):
        bot.core.get(ChatDirectory).enable("main", chat)
        workers.receive([IncomingMessage(account="main", id=text, chat=chat, sender=chat, at=now(), text=text)])

    def outcomes():
        return [each.outcome for each in bot.core.call("whatsapp_log")]

    threads = [spawn_thread("guests", lambda: workers.guests(print, stop)) for _ in range(2)]
    try:
        eventually(lambda: outcomes() == ["started", "waiting", "done"])
        gate.set()
        eventually(lambda: outcomes() == ["done"] * 3)
    finally:
        stop.set()
        workers.wake()
        for thread in threads:
            thread.join()
