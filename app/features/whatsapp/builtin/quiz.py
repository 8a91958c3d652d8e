import json
import random
import re

from autoclawd import resources
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.declaring import command
from autoclawd.app.features.whatsapp.matching import folded


def _words(text: str) -> str:
    return " ".join(word for word in re.findall(r"\w+", folded(text)) if word not in ("a", "an", "the", "your", "my"))


def _play(call: Call) -> str:
    """Each puzzle is a question and then its accepted answers. The memo is the number of the open one."""
    puzzles: list[list[str]] = json.loads(resources.PUZZLES.read_bytes())[call.command]
    open_one = call.recall()
    question, *answers = puzzles[int(open_one) % len(puzzles)] if open_one else [""]
    if answers and call.text:
        if _words(call.text) not in map(_words, answers):
            return f"Not that. Try again, or send {call.prefix}{call.command} for the answer and a new one."
        call.remember("")
        return f"Right{f', {call.message.sender_name}' if call.message.sender_name else ''}: {answers[0]}."
    number = random.choice([place for place, puzzle in enumerate(puzzles) if puzzle[0] != question])
    call.remember(str(number))
    solution = f"It was: {answers[0]}.\n" if answers else ""
    return f"{solution}{puzzles[number][0]}\nAnswer with {call.prefix}{call.command} and your answer."


@command(usage="[ANSWER]", example="Canberra", for_assistant=True)
def quiz(call: Call) -> str:
    """Get a quiz question, or answer the open one."""
    return _play(call)


@command(usage="[ANSWER]", example="a towel", for_assistant=True)
def riddle(call: Call) -> str:
    """Get a riddle, or answer the open one."""
    return _play(call)
