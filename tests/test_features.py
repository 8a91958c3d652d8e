"""A feature can be deleted with those that need it."""

import ast
import re
from pathlib import Path

import pytest

from autoclawd.app.assembly.features import FEATURES

ROOT = Path(__file__).parents[1]
PARENTS = [ROOT / each / "features" for each in ("app", "ui", "tests/app", "tests/ui")]
FEATURE_MODULE = re.compile(r"(?:autoclawd|tests)\.(?:app|ui)\.features\.(\w+)")


def imported_features(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (found[1] for each in node.names if (found := FEATURE_MODULE.match(package + each.name)))


def strays(files, allowed):
    return {f"{file} imports {name}" for file in files for name in imported_features(file) if name not in allowed}


@pytest.mark.parametrize("feature", list(FEATURES), ids=lambda feature: feature.name)
def test_a_feature_and_its_tests_import_only_the_features_that_it_needs(feature):
    files = [file for parent in PARENTS for file in (parent / feature.name).rglob("*.py")]
    assert files
    assert strays(files, {feature.name, *feature.needs}) == set()


def test_a_feature_comes_after_those_that_it_needs():
    earlier = set()
    for feature in FEATURES:
        assert earlier >= set(feature.needs), feature.name
        earlier.add(feature.name)


def test_shared_fixtures_import_no_feature():
    conftests = [
        each for each in (ROOT / "tests").rglob("conftest.py") if "features" not in each.relative_to(ROOT).parts
    ]
    assert strays([*conftests, *(ROOT / "tests/fixtures").glob("*.py")], allowed=()) == set()
