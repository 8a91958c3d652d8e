"""Tells "what did that run cost?" from "what did the laptop cost?", which the detector takes for the same."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from autoclawd.app.memory.search.index import SearchIndex
from autoclawd.app.pipeline.meaning.words import is_content, spoken
from autoclawd.app.pipeline.replies import periods
from autoclawd.app.storage.tasks import TaskStore

RECENT_TASKS = 50
# What our own spending is about. A word counts if its meaning is near one of these.
_OUR_TOPICS = (
    *("cost", "price", "money", "spending", "budget", "bill", "total", "balance", "limit", "cap", "usage"),
    *("damage", "tab", "day", "month", "last one"),
    *("task", "run", "job", "work", "attempt", "retry", "session", "fix", "code change", "diff", "tests", "review"),
    *("research", "answer", "tokens", "API", "model", "AI agent", "Claude", "Anthropic", "AutoClawd"),
)
_NEAR = 0.5
# A thing is named after an article or a preposition, or else right before "cost": "that" may be a thing by itself.
_BEFORE_A_THING = re.compile(r"\b(?:(?:the|an?|my|our|on|for) |(?:did|does|that|this|those|these) (?=.* cost\b))")


def things_in(question: str) -> list[list[str]]:
    """The words of each."""
    text = spoken(question)
    following = (text[found.end() :].split() for found in _BEFORE_A_THING.finditer(text))
    things = (list(takewhile(lambda word: is_content(word) and word != "cost", words)) for words in following)
    return [words for words in things if words]


@dataclass(frozen=True)
class CostQuestions:
    """Judges by the search model what a question of cost is about."""

    search: SearchIndex
    tasks: TaskStore

    def is_about_another_price(self, question: str, now: datetime) -> bool:
        """Whether it names a thing that is none of our topics, nor in a task that has lately run."""
        period = periods.past(question, now)
        titles = (task.title for task in self.tasks.newest(limit=RECENT_TASKS) if task.runs)
        worked_on = {word for title in titles for word in spoken(title).split()}
        things = [words for words in things_in(period.rest if period else question) if worked_on.isdisjoint(words)]
        if not (things and (model := self.search.sentence_model())):
            return False
        embed = model.embed
        topics = [embed(topic) for topic in _OUR_TOPICS]
        return any(all(vector @ topic < _NEAR for vector in map(embed, words) for topic in topics) for words in things)
