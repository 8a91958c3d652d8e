from autoclawd.app.pipeline.spotting import SHOWN, Lesson, Spotter, TalkTurn
from autoclawd.app.pipeline.spotting.values import SURE
from autoclawd.app.pipeline.taught_detector import TaughtDetector

HINT, HABIT = "The wiki is feeling rather lonely.", "I need to refill the kettle."


def confidence(text, *lessons):
    return max((spot.confidence for spot in Spotter(lessons).spots([TalkTurn(text, None, 0)], 0)), default=0)


def test_accepting_shows_lines_that_are_worded_alike_but_never_makes_them_sure():
    alike = "The wiki is feeling lonely again."
    assert confidence(alike) < SHOWN <= confidence(alike, Lesson(HINT, True)) < SURE


def test_dismissing_hides_lines_that_are_worded_alike():
    alike = "I need to refill the kettle again."
    assert confidence(alike, Lesson(HABIT, False)) < SHOWN <= confidence(alike)


def test_a_lesson_leaves_other_lines_alone():
    other = "Remind me to book the ferry."
    assert confidence(other, Lesson(HINT, True), Lesson(HABIT, False)) == confidence(other)


def test_accepting_a_task_does_not_teach_its_negation():
    assert confidence("I don't need to refill the kettle.", Lesson(HABIT, True)) < SHOWN


def test_the_last_word_on_a_line_counts():
    accepted, dismissed = Lesson(HINT, True), Lesson(HINT, False)
    assert confidence(HINT, accepted, dismissed) < SHOWN <= confidence(HINT, dismissed, accepted)


def test_a_reset_forgets_what_dismissing_taught(core):
    [task] = core.hear(HABIT)
    core.call("tasks_dismiss", id=task.id)

    def spots():
        return core.get(TaughtDetector).detector().spots([TalkTurn(HABIT, None, 0)], SHOWN)

    assert spots() == []
    core.call("detector_reset")
    assert len(spots()) == 1
