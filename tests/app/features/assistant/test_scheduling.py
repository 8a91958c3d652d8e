"""Dot finds any skill, and schedules by a card."""

from tests.fixtures.library import write_skill


def test_dot_finds_the_last_of_many_skills_and_schedules_it_once_the_owner_confirms(dot):
    core = dot.core
    for number in range(90):
        write_skill(core.home.skills, f"skill-{number}", f"description: {'Does a thing. ' * 30}")
    write_skill(core.home.skills, "zebras", "description: Counts stripes.")
    scheduling = ("schedules_add", {"kind": "skill", "target": "zebras", "when": "daily at 9:00"})

    steps = dot.say("Schedule my stripes skill", ("automations", {"query": "stripes"}), scheduling, "Confirm it.").steps

    assert ("zebras" in steps[0].result, core.call("schedules_list")) == (True, [])
    assert "Starts: zebras" in core.call("cards_show", id=steps[1].card_id).details
    dot.script("It is scheduled.")
    core.call("cards_confirm", id=steps[1].card_id)
    assert [each.job.target for each in core.call("schedules_list")] == ["zebras"]
