from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.scheduler.times import in_words, parse, reckon, times_after

BERLIN = "Europe/Berlin"


def at(text):
    return datetime.fromisoformat(text).astimezone()


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("daily at 9:00", "0 9 * * *"),
        ("Every day at 12am", "0 0 * * *"),
        ("18:30", "30 18 * * *"),
        ("weekdays at 9", "0 9 * * 1-5"),
        ("every weekend 12.15 pm", "15 12 * * 0,6"),
        ("mon, Thurs and sundays at 5pm", "0 17 * * 1,4,0"),
        ("hourly", "0 * * * *"),
        ("every 6 hours", "0 */6 * * *"),
        ("every 15 mins", "*/15 * * * *"),
        (" 0 8 L  * * ", "0 8 l * *"),
    ],
)
def test_words_become_a_cron_line(words, line):
    assert parse(words) == line


@pytest.mark.parametrize(
    "words",
    ["", "soon", "daily at 25:00", "13pm", "t at 9", "0 0 30 2 *", "* * * * * *", "2030-02-30 9:00", "9" * 10**6],
    ids=lambda words: words[:20],
)
def test_what_is_no_time_is_refused_with_examples(words):
    with pytest.raises(UserError, match="daily at 9:00"):
        parse(words)


@pytest.mark.parametrize(
    ("words", "times"),
    [
        ("Friday at 3", "01-04 15:00, 01-11 15:00, 01-18 15:00"),
        ("every Monday at nine", "01-07 09:00, 01-14 09:00, 01-21 09:00"),
        ("tomorrow at 3", "01-02 15:00"),
        ("once on Friday at 3", "01-04 15:00"),
        ("in two hours", "01-01 12:20"),
        ("daily at 9 and 17:30", "01-01 17:30, 01-02 09:00, 01-02 17:30"),
        ("every 5 hours", "01-01 15:20, 01-01 20:20, 01-02 01:20"),
        ("every other Friday at noon", "01-04 12:00, 01-18 12:00, 02-01 12:00"),
        ("the last day of every month at 6pm", "01-31 18:00, 02-28 18:00, 03-31 18:00"),
        ("every day at 9 New York time", "01-01 15:00, 01-02 15:00, 01-03 15:00"),
        ("every day at 9 until Thursday", "01-02 09:00, 01-03 09:00"),
    ],
)
def test_a_schedule_reads_words_as_a_due_time_does(move_to, words, times):
    move_to(BERLIN)
    when = parse(words, said := at("2030-01-01 10:20"))

    assert ", ".join(f"{each:%m-%d %H:%M}" for each in islice(times_after(when, said), 3)) == times
    assert in_words(when)


def test_a_schedule_with_no_hour_asks_for_one():
    with pytest.raises(UserError, match="At what time"):
        parse("every Monday", at("2030-01-01 10:20"))


@pytest.mark.parametrize("words", ["every 5 hours", "tomorrow at 9", "every other day at 9", "weekly at 9"])
def test_a_job_cannot_count_from_when_it_was_said(words):
    with pytest.raises(UserError, match="a day that is not given"):
        parse(words)


def test_a_job_is_written_on_a_clock_of_24_hours():
    assert (parse("daily at 6:30"), parse("daily at 6:30 pm")) == ("30 6 * * *", "30 18 * * *")


def test_one_moment_comes_once_and_is_said_in_words():
    when = parse("2030-01-31 9:00")

    assert list(times_after(when, at("2030-01-01"))) == [at("2030-01-31 09:00")]
    assert in_words(when) == "Once, on 2030-01-31 at 09:00"
    assert in_words(parse("weekdays at 9")) == "At 09:00 on Monday through Friday"


@pytest.mark.parametrize(("eve", "first"), [("2030-03-30", "03:30"), ("2030-10-26", "02:30")])
def test_a_time_that_summer_time_skips_or_repeats_runs_once(move_to, eve, first):
    move_to(BERLIN)
    through, runs = at(f"{eve} 23:00"), []

    for minutes in range(0, 8 * 60, 5):
        moment = (at(f"{eve} 23:00").astimezone(UTC) + timedelta(minutes=minutes)).astimezone()
        if found := reckon("30 2 * * *", through, moment, skips_missed=True):
            through = found.through
            runs += [f"{moment:%H:%M}"] * found.should_run

    assert runs == [first]


def test_times_follow_the_zone_that_the_machine_is_in(move_to):
    move_to("Etc/GMT+5")

    [first] = islice(times_after("0 9 * * *", at("2030-01-01T00:00Z")), 1)

    assert first == at("2030-01-01T14:00Z")


@pytest.mark.parametrize(("skips_missed", "should_run", "missed"), [(False, True, 2), (True, False, 3)])
def test_days_asleep_give_one_late_run_at_most(skips_missed, should_run, missed):
    found = reckon("0 9 * * *", at("2030-01-01 08:00"), at("2030-01-03 12:00"), skips_missed=skips_missed)

    assert (found.should_run, found.is_late, len(found.missed)) == (should_run, True, missed)


def test_a_clock_that_is_put_back_repeats_nothing_unless_it_was_wrong_by_days():
    ran = at("2030-01-05 09:00:01")

    assert reckon("0 9 * * *", ran, at("2030-01-05 09:00"), skips_missed=False) is None
    mended = reckon("0 9 * * *", ran, at("2029-01-05 09:00"), skips_missed=False)
    assert (mended.through, mended.should_run) == (at("2029-01-05 09:00"), False)
