import threading

import pytest

from autoclawd.app.domain.projects import Autonomy, Project
from autoclawd.app.events import Bus
from autoclawd.app.projects.indexer import ProjectIndexer
from autoclawd.app.storage.home import Home


@pytest.fixture
def project(tmp_path):
    return Project(id="1", name="shop", path=tmp_path / "shop", autonomy=Autonomy.DRAFT)


@pytest.fixture
def make_indexer(tmp_path, project):
    def make(**options):
        usual = {"projects": lambda: [project], "stop": threading.Event(), "is_behind": lambda: False, "is_app": False}
        return ProjectIndexer(home=Home.open(tmp_path / "home"), bus=Bus(), **usual | options)

    return make
