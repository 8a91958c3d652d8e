"""The real process, killed at seeded moments while it takes talk, workflows, schedules, cards and WhatsApp commands."""

import http.client
import itertools
import json
import random
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import timedelta

from autoclawd.app.domain.stamps import now
from autoclawd.app.features.whatsapp.folders import COMMANDS
from tests.app.features.whatsapp.phones import MESSAGE, WhatsAppStandIn, event
from tests.bench import Row, at_most
from tests.bench._app import fresh_product
from tests.bench.whatsapp import ECHO
from tests.fixtures.environment import eventually
from tests.fixtures.library import record, write_index
from tests.fixtures.user import ROOT

KILLS, LONGEST_LIFE_SECONDS, STEPS = 12, 4, 2


class Owner:
    """Each order carries a mark of its own. `acknowledged` has, by kind, the marks of those that were answered."""

    def __init__(self, product, phone):
        self.product, self.phone, self.act = product, phone, product.act
        self.given, self.acknowledged = defaultdict(list), defaultdict(list)
        self.messages, self.cards = [], []
        self._numbers = itertools.count()

    def keeps_giving(self, order, rest_seconds):
        """Until the app is gone."""
        try:
            while True:
                self.given[order.__name__].append(mark := f"mark{next(self._numbers):05}")
                order(mark)
                self.acknowledged[order.__name__].append(mark)
                time.sleep(rest_seconds)
        except urllib.error.HTTPError as refusal:
            raise AssertionError(refusal.read()) from None
        except (OSError, http.client.HTTPException):
            pass

    def utterance(self, mark):
        self.act("say", text=mark)

    def workflow(self, mark):
        self.act("workflows_run", slug="chore", context=mark)

    def schedule(self, mark):
        when = (now() + timedelta(seconds=5)).isoformat()
        self.act("schedules_add", kind="capability", target="invoices", when=when, context=mark)

    def card(self, mark):
        """An agent asks to say it, and the owner confirms."""
        address = f"{self.product.home.instance().url}/api/actions/say"
        headers = {"Authorization": f"Bearer {self.product.home.agent_token()}"}
        with suppress(urllib.error.HTTPError):
            urllib.request.urlopen(urllib.request.Request(address, json.dumps({"text": mark}).encode(), headers))
        for card in self.act("cards_list"):
            self.cards.append(card["id"])
            self.act("cards_confirm", id=card["id"])

    def message(self, mark):
        self.messages.append(event(f"!echo {mark}"))
        self.phone.tell(MESSAGE, self.messages[-1])

    def repeats_all(self):
        """As someone would who did not see an answer, and as WhatsApp does with what it thinks undelivered."""
        for id in self.cards:
            with suppress(urllib.error.HTTPError):
                self.act("cards_confirm", id=id)
        for each in self.messages:
            self.phone.tell(MESSAGE, each)


@contextmanager
def killed_afterwards(product):
    with subprocess.Popen(
        [sys.executable, "-m", __name__, "run", "--headless"],
        cwd=ROOT,
        env=product.environment,
    ) as app:
        try:
            eventually(lambda: getattr(product.home.instance(), "pid", 0) == app.pid, 200)
            yield
        finally:
            app.kill()


def prepare(product, service):
    product.environment |= service.variables | {
        "AUTOCLAWD_SEARCH__MODEL": "none",
        "AUTOCLAWD_WHATSAPP__PACE_SECONDS": "0",
        "AUTOCLAWD_BUDGET__DAY_USD": "1000",
    }
    write_index(product.home.path, record())
    COMMANDS.within(product.home).mkdir()
    (COMMANDS.within(product.home) / "echo.py").write_text(ECHO)
    with killed_afterwards(product):
        steps = [{"kind": "capability", "target": "invoices"}] * STEPS
        product.act("workflows_save", workflow={"name": "Chore", "steps": steps})
        product.act("whatsapp_pair", accept_risk=True)
        eventually(lambda: service.phones["main"].pids, 200)
        service.phones["main"].scan()
        wait_for_whatsapp(product)
    return Owner(product, service.phones["main"])


def wait_for_whatsapp(product):
    eventually(lambda: product.act("whatsapp_status")["accounts"][0]["state"] == "connected", 200)


def is_at_rest(act):
    counts = act("status")["tasks"]
    is_due = any(each["next_at"] for each in act("schedules_list"))
    is_conducted = any(each["status"] == "running" for each in act("workflows_history", limit=100))
    return not (
        is_due or is_conducted or counts.get("queued") or counts.get("running") or act("whatsapp_status")["unsent"]
    )


def verdicts(owner):
    act, marks = owner.act, owner.acknowledged
    said = Counter(each["text"] for each in act("logs", limit=5000)["utterances"])
    with closing(sqlite3.connect(f"{owner.product.home.database.as_uri()}?mode=ro", uri=True)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        planned = {context for (context,) in database.execute("SELECT context FROM workflow_runs")}
    schedules = {each["job"]["arguments"]["context"]: each["last"] for each in act("schedules_list")}
    tasks = act("tasks_list")
    begun = [json.dumps(each) for each in owner.product.api.requests if each.get("tools")]
    replies = Counter(each.text.removeprefix("Dot: ") for each in owner.phone.sent)

    def starts(mark):
        return max(sum(mark in json.dumps(task) for task in tasks), sum(mark in request for request in begun))

    def is_accounted_for(last):
        return last and (last["started"] or last["problem"])

    kinds = {
        "utterance": (said.get, lambda mark: said[mark] > 1),
        "card": (said.get, lambda mark: said[mark] > 1),
        "workflow": (planned.__contains__, lambda mark: starts(mark) > STEPS),
        "schedule": (lambda mark: is_accounted_for(schedules.get(mark)), lambda mark: starts(mark) > 1),
    }
    for kind, (is_kept, is_doubled) in kinds.items():
        assert marks[kind], f"no {kind} was acknowledged"
        yield at_most(
            f"Of {len(marks[kind])} {kind}s, lost", sum(not is_kept(each) for each in marks[kind]), 0, digits=0
        )
        yield at_most("The same, done twice", sum(map(is_doubled, owner.given[kind])), 0, digits=0)
    yield at_most(f"Of {len(tasks)} tasks, run twice", sum(len(task["runs"]) > 1 for task in tasks), 0, digits=0)
    yield Row("The same, by status", "", str(dict(Counter(task["status"] for task in tasks))))
    sent = marks["message"]
    # A kill can catch one just after it went, or one as it is handled, whose sender is then told.
    twice = sum(replies[each] > 1 for each in sent)
    yield at_most(f"Of {len(sent)} WhatsApp commands, answered twice", twice, KILLS, digits=0)
    yield at_most("The same, cut off", sum(not replies[each] for each in sent), KILLS, digits=0)


def run(data):
    chance = random.Random(0)
    with fresh_product() as product, WhatsAppStandIn() as service:
        owner = prepare(product, service)
        rests = {owner.utterance: 0.05, owner.card: 0.05, owner.message: 0.5, owner.workflow: 3, owner.schedule: 3}
        for _ in range(KILLS):
            with ThreadPoolExecutor(len(rests)) as pool, killed_afterwards(product):
                wait_for_whatsapp(product)
                known = len(owner.acknowledged["card"])
                giving = [pool.submit(owner.keeps_giving, *each) for each in rests.items()]
                eventually(lambda: len(owner.acknowledged["card"]) > known or any(each.done() for each in giving))  # noqa: B023
                time.sleep(chance.uniform(0, LONGEST_LIFE_SECONDS))
            for each in giving:
                each.result()
        with killed_afterwards(product):
            wait_for_whatsapp(product)
            owner.repeats_all()
            owner.phone.deliver("!echo last")
            eventually(lambda: any("last" in each.text for each in owner.phone.sent), 600)
            eventually(lambda: is_at_rest(product.act), 900)
            yield from verdicts(owner)


if __name__ == "__main__":
    from autoclawd.app.assembly.actions import ACTIONS
    from autoclawd.app.features.whatsapp.accounts import link
    from autoclawd.ui.main import main

    link.CHILD = "tests.app.features.whatsapp.phones"
    # Only a tool is put on a card, and the real ones that need one start a browser.
    object.__setattr__(ACTIONS["say"], "tool", "say")
    main()
