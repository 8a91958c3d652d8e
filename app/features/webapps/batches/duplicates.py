"""Running the same file again, as after a crash or a correction, must not submit its rows again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.features.webapps.values.batches import BatchRow, RowStatus

DONE_ELSEWHERE = "Another batch has done a row with these values."
UNCERTAIN_ELSEWHERE = "Another batch may have submitted a row with these values."


def already_run(rows: Sequence[BatchRow], elsewhere: Sequence[BatchRow]) -> list[BatchRow]:
    """Those of the waiting `rows` that other batches have run, with their new status.

    Equal rows are counted, so that of two equal orders, the second is still placed.
    """
    done = Counter(row.key for row in elsewhere if row.status is RowStatus.DONE)
    doubted = Counter(
        row.key for row in elsewhere if row.status is not RowStatus.DONE and row.reason != UNCERTAIN_ELSEWHERE
    )
    done.subtract(row.key for row in rows if row.reason == DONE_ELSEWHERE)
    doubted.subtract(row.key for row in rows if row.reason == UNCERTAIN_ELSEWHERE)
    found = []
    for row in rows:
        if row.status not in (RowStatus.PENDING, RowStatus.FAILED):
            continue
        if done[row.key] > 0:
            done[row.key] -= 1
            found.append(replace(row, status=RowStatus.SKIPPED, started=None, reason=DONE_ELSEWHERE))
        elif doubted[row.key] > 0:
            doubted[row.key] -= 1
            found.append(replace(row, status=RowStatus.UNCERTAIN, started=None, reason=UNCERTAIN_ELSEWHERE))
    return found
