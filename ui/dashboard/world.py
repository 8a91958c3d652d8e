"""World: the world model as a graph, and beside it whatever is chosen."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.world import world_graph
from autoclawd.app.domain.memory import Fact, FactKind, WorldGraph
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.forces import Points, lay_out
from autoclawd.ui.dashboard.graph_view import GraphView
from autoclawd.ui.dashboard.world_nodes import YOU, WorldDrawing, drawing
from autoclawd.ui.dashboard.world_panel import WorldPanel
from autoclawd.ui.glass.controls import Choice, IconButton, TextField, button
from autoclawd.ui.glass.labels import ElidedLabel
from autoclawd.ui.glass.layout import column, row, rule
from autoclawd.ui.glass.tokens import TITLE
from autoclawd.ui.glass.wording import counted
from autoclawd.ui.state import AppState

_EMPTY = "Decisions, people and open questions are gathered from what is heard. Import a meeting to see some."


class WorldPage(QWidget):
    """Shows the people, projects and facts that are known as a graph."""

    def __init__(self, state: AppState, bridge: Bridge, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._state, self._bridge = state, bridge
        self._graph, self._current = WorldGraph(facts=(), links=()), ""
        self._drawing = drawing(self._graph, (), None)
        self._view = GraphView()
        self._panel = WorldPanel(bridge, turn_to)
        self._search = TextField("Find in the world model", "magnify")
        self._project = Choice("Project")
        self._project.setFixedWidth(150)
        self._search.textEdited.connect(lambda: self._choose(""))
        self._project.activated.connect(self._filter)
        self._view.chosen.connect(self._choose)
        profile = button("Your profile", lambda: self.reveal(YOU), "quiet")
        title = row(
            ElidedLabel("World", size=TITLE, bold=True),
            None,
            profile,
            IconButton("fit-to-screen-outline", "Fit", self._view.fit),
        )
        top = column(title, row(self._search, self._project, grow=self._search), spacing=12, margins=(24, 22, 16, 0))
        left = column(top, self._view, grow=self._view)
        self.setLayout(row(left, rule(upright=True), self._panel, spacing=0, grow=left))
        self.setFocusProxy(self._search)
        self._soon = QTimer(self, singleShot=True, interval=500)
        self._soon.timeout.connect(self._load)
        for signal in (state.memory_changed, state.projects_changed):
            signal.connect(lambda: self._soon.start() if self.isVisible() and not self._soon.isActive() else None)
        state.forgotten.connect(lambda: self._show(WorldGraph(facts=(), links=())))

    def reveal(self, id: str) -> None:
        self._choose(id)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._panel.setFixedWidth(min(340, int(0.4 * self.width())))

    def _load(self) -> None:
        self._bridge.call(world_graph).then(self._show)

    def _filter(self) -> None:
        self._view.fit()
        self._current = self._project.currentData()
        self._show(self._graph)

    def _show(self, graph: WorldGraph) -> None:
        names = {"": "All projects"} | {project.id: project.name for project in self._state.projects}
        chosen = self._project.currentData()
        self._project.offer(names, chosen if chosen in names else "")
        self._graph = graph
        self._drawing = drawn = drawing(graph, self._state.projects, self._project.currentData() or None)
        if [node.id for node in drawn.nodes] == [node.id for node in self._view.nodes]:
            self._place(drawn, self._view.points)
        else:
            was = dict(zip((node.id for node in self._view.nodes), self._view.points.tolist(), strict=True))
            is_refiltered = len(drawn.nodes) < len(was) * 0.7
            known = [[np.nan] * 2 if is_refiltered else was.get(node.id, [np.nan] * 2) for node in drawn.nodes]
            work = partial(lay_out, np.array(known, np.float32), drawn.edges)
            self._bridge.compute(work).then(partial(self._place, drawn))
        self._choose(self._current)

    def _place(self, drawn: WorldDrawing, points: Points) -> None:
        if drawn is self._drawing:
            self._view.present(drawn.nodes, drawn.edges, points)

    def _choose(self, id: str) -> None:
        self._current, facts = id, {fact.id: fact for fact in reversed(self._graph.facts)}
        near = set(self._drawing.neighbours.get(id, ()))
        linked = [fact for fact in facts.values() if fact.id in near]
        project = next((each for each in self._state.projects if each.id == id), None)
        if id in facts:
            people = [fact for fact in facts.values() if fact.kind is FactKind.PERSON]
            self._panel.present_fact(facts[id], linked, people)
        elif id == YOU:
            own = [fact for fact in linked if fact.kind is FactKind.PROFILE]
            note = "" if own else "Nothing yet. It learns only from what you type or say to it."
            self._panel.present_facts("Profile", "You", note, own, is_profile=True)
        elif project:
            self._panel.present_facts("Project", project.name, "" if linked else "Nothing is known of it yet.", linked)
        else:
            return self._list_matches(list(facts.values()))
        self._view.light({id, *near}, id)

    def _list_matches(self, facts: list[Fact]) -> None:
        words = self._search.text().casefold().split()
        project_id = self._project.currentData()
        drawn = {node.id for node in self._drawing.nodes}
        found = [
            fact
            for fact in facts
            if (not project_id or fact.id in drawn or fact.project_id == project_id)
            and all(word in " ".join([fact.text, *fact.aliases]).casefold() for word in words)
        ]
        title = counted(len(found), "item") if facts else "Nothing yet"
        self._panel.present_facts("Found" if words else "Newest", title, "" if facts else _EMPTY, found)
        self._view.light({fact.id for fact in found} if words else None, "")
