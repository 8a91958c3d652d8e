"""Scores the exported model on families of wordings, projects and episodes that it was not trained on."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from sentences import Example

from autoclawd.app.pipeline.meaning.encoder import shipped


def outcomes(examples: list[Example]) -> Iterator[tuple[Example, str, object, bool]]:
    """For each example and head: the model's answer, and whether it is right."""
    for example in examples:
        found = shipped().encode(*([word for word, _ in part] for part in (example.earlier, example.words)))
        for head, right in example.labels.items():
            answer = max(found.chances[head], key=found.chances[head].__getitem__)
            yield example, head, answer, answer in right
        if example.has_roles:
            yield example, "roles", found.roles, list(found.roles) == [r for _, r in example.earlier + example.words]


def report(examples: list[Example]) -> None:
    results = defaultdict(list)
    for example, head, _, is_right in outcomes(examples):
        results[example.source, head].append(is_right)
    for (source, head), each in sorted(results.items()):
        print(f"Validation, {source}: {head} right in {fmean(each):.1%} of {len(each)}")
