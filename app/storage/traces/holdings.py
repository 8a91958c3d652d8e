"""Where words are stored, and when. A new table that holds words has to join these."""

from dataclasses import dataclass, field

# Each gives a row's id and then the user's words in it. JSON is taken apart first, since it escapes letters.
WORDS = {
    "observations": (
        "SELECT id, raw, text, speaker, source_name FROM observations",
        "SELECT observation_id, text FROM lessons",
    ),
    "facts": (
        "SELECT id, text, written FROM facts",
        "SELECT facts.id, value FROM facts, json_each(aliases)",
        "SELECT fact_id, quote FROM fact_evidence",
    ),
    "tasks": (
        "SELECT id, title, details, assignee FROM tasks",
        "SELECT tasks.id, value FROM tasks, json_each(tags)",
        "SELECT tasks.id, atom FROM tasks, json_tree(given) WHERE type = 'text'",
        "SELECT task_id, quote FROM evidence",
    ),
    "schedules": ("SELECT schedules.id, name, atom FROM schedules, json_tree(arguments) WHERE type = 'text'",),
    "workflow_runs": (
        """SELECT workflow_runs.id, atom FROM workflow_runs,
        json_tree(json_array(name, context, json(inputs), json(files), json(steps)))
        WHERE type = 'text' AND key IS NOT 'kind'""",
    ),
    "answers": ("SELECT id, question, answer FROM answers",),
    "conversations": ("SELECT id, title, summary FROM conversations",),
    "webapps": ("SELECT id, name, url FROM webapps",),
    "routines": (
        "SELECT id, name, url FROM routines",
        """SELECT routines.id, atom FROM routines, json_tree(steps)
        WHERE type = 'text' AND key NOT IN ('type', 'role', 'caret', 'key', 'secret', 'kind', 'method')""",
    ),
    "replays": (
        "SELECT replays.id, value FROM replays, json_each(inputs)",
        "SELECT replay_id, words FROM replay_pictures",
    ),
    "exchanges": (
        # A message that reports on a card is ours, and the card has the words.
        "SELECT id, text FROM exchanges WHERE card_id IS NULL",
        """SELECT exchanges.id, atom FROM exchanges, json_tree(json_array(json(attachments), json(rounds)))
        WHERE type = 'text' AND (path GLOB '*.arguments*' OR key IN ('name', 'text', 'file'))""",
    ),
    "cards": ("SELECT cards.id, atom FROM cards, json_tree(arguments) WHERE type = 'text'",),
    "whatsapp_messages": (
        "SELECT id, text, memo, command, sender, json_extract(whole, '$.file_name') FROM whatsapp_messages",
    ),
    "whatsapp_outbox": ("SELECT id, text, file_name FROM whatsapp_outbox",),
    "whatsapp_people": ("SELECT id, name FROM whatsapp_people WHERE name != ''",),
    "moments": ("SELECT id, app, title, text FROM moments", "SELECT moments.id, value FROM moments, json_each(urls)"),
    "recordings": (
        "SELECT id, name, story FROM recordings",
        "SELECT recordings.id, key, value FROM recordings, json_each(files)",
    ),
    "visits": ("SELECT id, place FROM visits",),
}
# What tools told Dot, which is often JSON in its turn, and what a card showed.
TOLD = {
    "exchanges": """SELECT exchanges.id, at, atom FROM exchanges, json_tree(rounds)
        WHERE key = 'result' AND type = 'text'
        UNION ALL SELECT id, at, text FROM exchanges WHERE card_id IS NOT NULL""",
    "cards": "SELECT cards.id, at, value FROM cards, json_each(details)",
}
# Our own sentences, which may quote the user. One that holds the words is emptied, and its row stays.
# Each is a table, the column, and the column that dates it.
REMARKS = (
    ("tasks", "reason", "updated_at"),
    ("tasks", "project_reason", "created_at"),
    ("tasks", "unclear_time", "created_at"),
    ("status_changes", "reason", "at"),
    ("schedules", "problem", "created_at"),
    ("workflow_runs", "reason", "created_at"),
    ("replays", "reason", "at"),
    ("exchanges", "reason", "at"),
    ("cards", "reason", "at"),
    ("recordings", "problem", "started_at"),
)
TIMES = {
    "observations": "at",
    "facts": "at",
    "tasks": "created_at",
    "answers": "at",
    "routines": "created_at",
    "replays": "at",
    "exchanges": "at",
    "cards": "at",
    "whatsapp_messages": "at",
    "whatsapp_outbox": "at",
    "workflow_runs": "created_at",
    "moments": "at",
    "visits": "at",
}


@dataclass
class Traces:
    """Ids, by table, of what goes. `conversations` are kept if any of their words are.

    Of rows that stay, `runs` lose their transcripts, `summaries` their closing words, `results` the files that they
    drafted, and `screens` the screen that a task was given. `remarks` are written TABLE.COLUMN/ID, and `files` as
    paths in the home.
    """

    observations: set[int] = field(default_factory=set)
    facts: set[str] = field(default_factory=set)
    tasks: set[str] = field(default_factory=set)
    answers: set[str] = field(default_factory=set)
    conversations: set[str] = field(default_factory=set)
    exchanges: set[str] = field(default_factory=set)
    cards: set[str] = field(default_factory=set)
    webapps: set[str] = field(default_factory=set)
    routines: set[str] = field(default_factory=set)
    replays: set[str] = field(default_factory=set)
    runs: set[str] = field(default_factory=set)
    schedules: set[str] = field(default_factory=set)
    whatsapp_messages: set[int] = field(default_factory=set)
    whatsapp_outbox: set[int] = field(default_factory=set)
    whatsapp_people: set[str] = field(default_factory=set)
    workflow_runs: set[str] = field(default_factory=set)
    moments: set[str] = field(default_factory=set)
    recordings: set[str] = field(default_factory=set)
    visits: set[int] = field(default_factory=set)
    summaries: set[str] = field(default_factory=set)
    results: set[str] = field(default_factory=set)
    screens: set[str] = field(default_factory=set)
    remarks: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)

    @property
    def tasks_losing_files(self) -> set[str]:
        return {path.split("/")[1] for path in self.files if path.startswith("attachments/")}

    def add(self, other: "Traces") -> None:
        for name, ids in vars(other).items():
            getattr(self, name).update(ids)

    def __bool__(self) -> bool:
        return any(vars(self).values())
