"""Two people at the virtual microphone of the desktop app."""

import numpy as np

from tests import demo
from tests.fixtures.environment import eventually
from tests.fixtures.product import make_project
from tests.fixtures.speech import samples, silence, spoken, write_wav
from tests.fixtures.user import DASHBOARD, PILL, User
from tests.fixtures.voices import ENROLMENT, GUEST, OWNER, speaker_model


def test_of_two_voices_only_the_one_that_was_enrolled_starts_a_run(product, api, display, sound):
    api.script = demo.SCRIPT
    product.environment["AUTOCLAWD_VOICE__MODEL"] = str(speaker_model())
    product.environment["AUTOCLAWD_HEARING__SILENCE_SECONDS"] = "600"
    reading = write_wav(product.folder / "reading.wav", np.concatenate([samples(ENROLMENT, OWNER), silence(1)] * 12))
    user = User(product, display, sound)
    with user.at_the_app():
        product.act("projects_add", path=make_project(product.folder / "shop", demo.FILES))
        user.opens("Settings")
        user.enters(DASHBOARD, "Search settings", "enrol voice")
        user.waits_for(DASHBOARD, "It is not enrolled")
        with sound.play(reading) as talk:
            try:
                user.clicks(DASHBOARD, "Learn my voice")
                user.waits_for(DASHBOARD, "Read this aloud")
                user.waits_for(DASHBOARD, "so other voices only propose")
            finally:
                talk.kill()
        assert product.act("logs")["utterances"] == []

        user.clicks(PILL, "Turn on")
        eventually(lambda: product.act("status")["hearing"]["state"] == "listening")
        sound.play(spoken("We need to remove the login page in the shop project.", GUEST)).wait()
        user.waits_for(PILL, "Said by Speaker 2")
        assert user.sees(PILL, "Speaker 2: We need")

        sound.play(spoken("We need to add a health check endpoint to the shop project.", OWNER)).wait()
        eventually(lambda: any(task["status"] == "review" for task in product.act("tasks_list")))
        tasks = {
            task["quotes"][0]["speaker"]: (task["status"], len(task["runs"])) for task in product.act("tasks_list")
        }
        assert tasks == {"You": ("review", 1), "Speaker 2": ("proposed", 0)}
        user.finds_no_flaw()
