"""What can be meant by words that were said to AutoClawd."""

from enum import StrEnum


class Intent(StrEnum):
    """What one sentence asks for, when it is typed, said with push-to-talk, or said after the wake phrase."""

    WORK = "work"  # A task or a reminder is to be made.
    LIST_TASKS = "list_tasks"
    DUE = "due"
    RUNNING = "running"
    COST = "cost"
    RECAP = "recap"
    MEMORY_QUESTION = "memory_question"
    CODE_QUESTION = "code_question"
    RUN_IT = "run_it"
    DISMISS_IT = "dismiss_it"
    APPLY_IT = "apply_it"
    UNDO_IT = "undo_it"
    OTHER = "other"  # Chatter, or not understood.

    @property
    def is_report(self) -> bool:
        """Answered from the tasks and the ledger, with no model."""
        return self in (Intent.LIST_TASKS, Intent.DUE, Intent.RUNNING, Intent.COST)

    @property
    def is_question(self) -> bool:
        return self.is_report or self in (Intent.RECAP, Intent.MEMORY_QUESTION, Intent.CODE_QUESTION)

    @property
    def is_order(self) -> bool:
        """About the task on the pill."""
        return self in (Intent.RUN_IT, Intent.DISMISS_IT, Intent.APPLY_IT, Intent.UNDO_IT)


ORDERS_ON_A_DIFF = (Intent.APPLY_IT, Intent.UNDO_IT)
