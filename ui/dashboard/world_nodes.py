"""Which of the world model is drawn, as nodes and edges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from autoclawd.app.domain.memory import Fact, FactKind, WorldGraph
from autoclawd.app.domain.projects import Project
from autoclawd.ui.dashboard.forces import Edges
from autoclawd.ui.dashboard.graph_view import Node
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.tokens import Tone

YOU = "you"
# The layout's time grows with the square of this. Older facts are found by searching, or by project.
MOST_FACTS = 1500


@dataclass(frozen=True)
class WorldDrawing:
    """The part of the world model that is on show, as nodes and edges."""

    nodes: list[Node]
    edges: Edges
    neighbours: dict[str, list[str]]


def links_of(graph: WorldGraph) -> list[tuple[str, str]]:
    """What belongs to no project, and has not been superseded, hangs on the user."""
    placed = {one for one, _ in graph.links}
    own = (fact for fact in graph.facts if not (fact.project_id or fact.superseded_by))
    return [
        *graph.links,
        *((fact.id, YOU) for fact in own if fact.kind is not FactKind.PERSON or fact.id not in placed),
    ]


def drawing(graph: WorldGraph, projects: Sequence[Project], project_id: str | None) -> WorldDrawing:
    links, facts = links_of(graph), list(graph.facts)
    neighbours: dict[str, list[str]] = {}
    for one, other in links:
        neighbours.setdefault(one, []).append(other)
        neighbours.setdefault(other, []).append(one)
    hubs = [Node(each.id, each.name, Tone.ACCENT, 11) for each in projects if project_id in (None, each.id)]
    if project_id:
        own = {project_id, *(fact.id for fact in facts if fact.project_id == project_id)}
        facts = [
            fact for fact in facts if fact.id in own or (_is_person(fact) and own & set(neighbours.get(fact.id, ())))
        ]
    else:
        hubs.append(Node(YOU, "You", Tone.PRIMARY, 11))
    facts.sort(key=lambda fact: (_is_person(fact), fact.at), reverse=True)
    nodes = hubs + [
        Node(each.id, each.text, wording.kind_of(each)[1], 7 if _is_person(each) else 4) for each in facts[:MOST_FACTS]
    ]
    places = {node.id: place for place, node in enumerate(nodes)}
    edges = [(places[one], places[other]) for one, other in links if one in places and other in places]
    return WorldDrawing(nodes, np.array(edges, np.intp).reshape(-1, 2), neighbours)


def _is_person(fact: Fact) -> bool:
    return fact.kind is FactKind.PERSON
