"""A working day, fed to the desktop app as fast as it will go: talk as text, and the screen as views."""

import itertools
import random
import statistics
from datetime import timedelta

from autoclawd.app.domain.stamps import now
from tests.bench import Row, at_most
from tests.bench._app import at_a_desktop
from tests.bench._soaking import megabytes, prose, records, soaking, steadiness
from tests.fixtures.environment import eventually

HOURS, WARM_UP_HOURS = 8, 2
# Of each hour.
TALK_MINUTES, RUNS, SEARCHES = 20, 2, 12
NEW_LINES, LINES_SHOWING = 10, 30
APPS = ("Mail", "Firefox", "Slack", "Code")


def meetings(data):
    """The first minutes of each meeting that lasts so long."""
    for _, rows in itertools.groupby(records(data, "ami"), lambda row: row["conv"]):
        if (rows := list(rows))[-1]["t0"] > 60 * TALK_MINUTES:
            yield [row for row in rows if row["t0"] < 60 * TALK_MINUTES]


def feed_an_hour(soak, began, talk, lines, chance):
    said = [(began + timedelta(seconds=row["t0"]), row["text"]) for row in talk]
    pages = itertools.cycle(soak.order("pages"))
    for minute in range(60):
        at = began + timedelta(minutes=minute)
        if spoken := [each for each in said if at <= each[0] < at + timedelta(minutes=1)]:
            soak.order("hear", f"{at:%H%M}", spoken)
        showing = lines[minute * NEW_LINES :][:LINES_SHOWING]
        view = {"app": APPS[minute % len(APPS)], "title": showing[0][:40], "text": "\n".join(showing)}
        soak.order("see", at, view | {"new_text": "\n".join(showing[-NEW_LINES:])})
        if minute % (60 // SEARCHES) == 0:
            soak.order("turn_to", next(pages))
            soak.product.act("search", query=" ".join(chance.choice(showing).split()[:5]))
        if minute % (60 // RUNS) == 0:
            soak.run_a_task()
    eventually(lambda: soak.product.act("status")["search"] == "By words and meaning.", 300)


def run(data):
    talks, lines, chance = list(itertools.islice(meetings(data), HOURS)), prose(data), random.Random(0)
    morning, readings = now() - timedelta(hours=HOURS), []
    with at_a_desktop() as user:
        user.product.json("settings", "set", "screen.enabled", "true")
        with soaking(user.product) as soak:
            for hour, talk in enumerate(talks):
                feed_an_hour(soak, morning + timedelta(hours=hour), talk, lines[hour * 60 * NEW_LINES :], chance)
                soak.order("sweep")
                readings.append(soak.held())
            tasks = sum(user.product.act("status")["tasks"].values())
            soak.order("rest")
            at_rest = soak.held()
        words = sum(len(row["text"].split()) for talk in talks for row in talk)
        yield Row(f"Utterances, of {words} words", sum(map(len, talks)))
        yield Row(f"Views of the screen, with {NEW_LINES} new lines each", 60 * HOURS)
        yield Row(f"Tasks, of which {RUNS * HOURS} were run and applied", tasks)
        yield Row("Searches, and turns of the dashboard's page", SEARCHES * HOURS)
        yield from steadiness(readings[WARM_UP_HOURS - 1 :])
        slope = statistics.linear_regression(range(5), [each.megabytes for each in readings[-5:]]).slope
        yield at_most("Memory: rise an hour, over the last four hours", slope, 2, " MB", 1)
        yield Row("Memory after a rest at the end of the day", f"{at_rest.megabytes:.0f} MB")
        home = user.product.home
        yield at_most("Storage: the whole home folder, after quitting", megabytes(home.path), 10, " MB", 1)
        for part in sorted(home.path.iterdir(), key=megabytes, reverse=True)[:3]:
            yield Row(f"Of that, {part.name}", f"{megabytes(part):.1f} MB")
