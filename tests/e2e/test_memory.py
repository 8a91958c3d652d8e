"""Timeline, World and forgetting, with a real pointer and keyboard."""

from tests.fixtures.environment import eventually
from tests.fixtures.product import make_project
from tests.fixtures.user import DASHBOARD, MENU, PILL, User

MEETING = """On to the shop project.
We decided the <b>footer</b> is glue.
We decided to open in spring.
Um, Noor said it is fine.
Ask Nor about the logo.
Remind me to call the dentist.
"""


def test_a_dropped_meeting_is_corrected_explored_and_forgotten(product, display):
    (meeting := product.folder / "meeting.txt").write_text(MEETING)
    user = User(product, display)
    with user.at_the_app():
        product.act("projects_add", path=make_project(product.folder / "shop"))
        user.opens("Timeline")
        user.waits_for(DASHBOARD, "Nothing on this day")
        assert user.ask("drop", product.folder / "missing.mp3")
        user.waits_for(DASHBOARD, "There is no file at")
        user.ask("drop", meeting)
        user.waits_for(DASHBOARD, "6 lines · meeting.txt")
        # The page moves as its facts arrive.
        user.waits_for(DASHBOARD, "We decided to open in spring. · Decision")
        user.clicks(DASHBOARD, "Raw")
        user.waits_for(DASHBOARD, "Um, Noor said")
        user.clicks(DASHBOARD, "Clean")
        user.clicks(DASHBOARD, "We decided the <b>footer</b> is glue.")
        user.enters(DASHBOARD, "What was said", "We decided the footer is blue.")
        user.finds_no_flaw()

        user.clicks(DASHBOARD, "We decided the footer is blue. · Decision")
        user.waits_for(DASHBOARD, "“We decided the footer is blue.” · From meeting.txt")
        user.enters(DASHBOARD, "Find in the world model", "nor")
        user.clicks(DASHBOARD, "Nor · Person")
        user.clicks(DASHBOARD, "More")
        user.clicks(MENU, "Merge into")
        user.clicks(MENU, "Noor")
        user.waits_for(DASHBOARD, "Also Nor")
        user.finds_no_flaw()
        user.clicks(DASHBOARD, "“Ask Nor about the logo.”")
        user.waits_for(DASHBOARD, "Call the dentist · Task")

        user.clicks(DASHBOARD, "Inbox")
        user.waits_for(DASHBOARD, "“Remind me to call the dentist.”")
        user.clicks_the_pill(button=3)
        user.clicks(MENU, "Forget the last 10 minutes")
        user.waits_for("Forget", "This erases 6 utterances, 3 facts")
        user.clicks("Forget", "Forget for good")
        user.waits_for("Forget", "Forgotten: 6 utterances")
        user.clicks("Forget", "Close")
        for page, empty in (("Timeline", "Nothing on this day"), ("World", "Nothing yet"), ("Inbox", "Say what needs")):
            user.clicks(DASHBOARD, page)
            user.waits_for(DASHBOARD, empty)
        eventually(lambda: not user.sees(DASHBOARD, "dentist") and not user.sees(PILL, "dentist"))
