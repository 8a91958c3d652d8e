"""Where the core stores words. A new table of the core's has to join these rules."""

from autoclawd.app.domain.voices import OWNER_ID
from autoclawd.app.storage.traces.rules import Expiry, ForgettingRules, Remark, RowFolders, TracedTable

# Observations are listed, counted and expired by their kind.
_OBSERVATIONS = TracedTable(
    name="observations",
    noun="observation",
    words=(
        "SELECT id, raw, text, speaker, source_name FROM observations",
        "SELECT observation_id, text FROM lessons",
        "SELECT observation_id, heard, meant FROM taught_words",
    ),
    at="at",
    shown=None,
    is_counted=False,
)
_CONVERSATIONS = TracedTable(
    name="conversations",
    noun="conversation",
    words=("SELECT id, title, summary FROM conversations",),
    at="started_at",
    shown=None,
    goes_with_its_time=False,
    is_counted=False,
    is_deleted=False,
)
# `Tally` counts facts and tasks itself.
_FACTS = TracedTable(
    name="facts",
    noun="fact",
    words=(
        "SELECT id, text, written FROM facts",
        "SELECT facts.id, value FROM facts, json_each(aliases)",
        "SELECT fact_id, quote FROM fact_evidence",
    ),
    at="at",
    shown="text",
    is_counted=False,
)
_TASKS = TracedTable(
    name="tasks",
    noun="task",
    words=(
        "SELECT id, title, details, assignee FROM tasks",
        "SELECT tasks.id, value FROM tasks, json_each(tags)",
        "SELECT tasks.id, atom FROM tasks, json_tree(given) WHERE type = 'text'",
        "SELECT task_id, quote FROM evidence",
    ),
    at="created_at",
    shown="title",
    is_counted=False,
)
_UNSENT_COMMENTS = TracedTable(
    name="unsent_comments",
    noun="unsent comment",
    words=("SELECT unsent_comments.id, atom FROM unsent_comments, json_tree(comment) WHERE type = 'text'",),
    at="at",
    shown="json_extract(comment, '$.text')",
)
_SCHEDULES = TracedTable(
    name="schedules",
    noun="schedule",
    words=("SELECT schedules.id, name, atom FROM schedules, json_tree(arguments) WHERE type = 'text'",),
    at="created_at",
    shown="name",
    goes_with_its_time=False,
)
_TRIGGERS = TracedTable(
    name="triggers",
    noun="trigger",
    words=(
        "SELECT id, name, folder, pattern FROM triggers",
        "SELECT triggers.id, atom FROM triggers, json_tree(arguments) WHERE type = 'text'",
    ),
    at="created_at",
    shown="name",
    goes_with_its_time=False,
)
_ANSWERS = TracedTable(
    name="answers",
    noun="answer",
    words=("SELECT id, question, answer FROM answers",),
    at="at",
    shown="question || ' ' || answer",
    expiry=Expiry("answer", "at < ?"),
)
# Forgetting the owner's name only takes it off their voice, or that would let any voice start a run.
_VOICEPRINTS = TracedTable(
    name="voiceprints",
    noun="voiceprint",
    words=(f"SELECT id, name FROM voiceprints WHERE speaker_id != '{OWNER_ID}'",),
    at="at",
    shown=f"iif(speaker_id = '{OWNER_ID}', 'Your voice', 'The voice of ' || name)",
)

CORE_RULES = ForgettingRules(
    tables=(
        _OBSERVATIONS,
        _CONVERSATIONS,
        _FACTS,
        _TASKS,
        _UNSENT_COMMENTS,
        _SCHEDULES,
        _TRIGGERS,
        _ANSWERS,
        _VOICEPRINTS,
    ),
    dependent_tables=(
        *("imports", "gaps", "fact_evidence", "evidence", "lessons", "status_changes", "runs", "activity"),
        *("search_notes", "search_pending", "search_vectors", "taught_words", "trigger_marks"),
    ),
    wordless_tables=("projects", "grants", "approvals", "offers", "ledger", "flags"),
    remarks=(
        Remark("tasks", "reason", at="updated_at"),
        Remark("tasks", "project_reason", at="created_at"),
        Remark("tasks", "unclear_time", at="created_at"),
        Remark("status_changes", "reason", at="at", owner=("tasks", "task_id")),
        Remark("voiceprints", "name", at="at"),
        Remark("schedules", "problem", at="created_at"),
        Remark("triggers", "problem", at="created_at"),
    ),
    row_folders=(RowFolders(lambda home: home.attachments, lambda sql, found: found.tasks, "Take it off its task"),),
)
