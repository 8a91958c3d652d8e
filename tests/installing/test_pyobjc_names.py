"""Every name, selector and constant that the macOS code uses is one that macOS has."""

import importlib
import sys

import pytest

from tests.installing.pyobjc import Uses, framework
from tests.installing.wheels import ROOT, unpacked_for_macos
from tests.installing.without_metadata import PRIVATE_SELECTORS, SELECTORS, STRINGS

pytestmark = pytest.mark.slow(reason="It downloads PyObjC.")
# With their parents, these are all that is installed.
FRAMEWORKS = ("ApplicationServices", "CoreLocation", "CoreMedia", "CoreWLAN", "ScreenCaptureKit")


@pytest.fixture(scope="module")
def site():
    return unpacked_for_macos("pyobjc")


def faults(source, site):
    uses = Uses(source, site)
    if not uses.names:
        return set()
    everything = [framework(site, each) for each in FRAMEWORKS]
    selectors = {name for each in everything for name in each.selectors}.union(PRIVATE_SELECTORS, *SELECTORS.values())
    strings = {name for each in everything for name in each.strings | each.names} | STRINGS
    found = {name for package, name in uses.names if name not in framework(site, package).names}
    for package, name, count in uses.calls:
        if count is not None and count != framework(site, package).arguments.get(name, count):
            found.add(f"{name} with {count} arguments")
    for selector, count in uses.messages:
        if selector not in selectors or count not in (None, selector.count(":")):
            found.add(selector)
    return found | (uses.strings - strings)


def test_the_wheels_have_all_that_is_used(site):
    sources = {file: file.read_text() for part in ("app", "ui") for file in (ROOT / part).rglob("*.py")}
    packages = tuple(f"{word} {each.parent.name}" for each in site.glob("*/__init__.py") for word in ("import", "from"))
    using = {file: source for file, source in sources.items() if any(each in source for each in packages)}
    assert len(using) >= 10
    found = {str(file.relative_to(ROOT)): faults(source, site) for file, source in using.items()}
    assert {file: names for file, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("Quartz.kCGEventFlagMaskOption", "kCGEventFlagMaskOption"),
        ("Quartz.SCStream", "SCStream"),
        ("Quartz.CGEventPost(event)", "CGEventPost with 1 arguments"),
        ("panel.setHideOnDeactivate_(False)", "setHideOnDeactivate:"),
        ("panel.setHidesOnDeactivate_()", "setHidesOnDeactivate:"),
        ("read('AXChildern')", "AXChildern"),
    ],
)
def test_a_mistake_is_found(site, line, fault):
    assert faults(f"import Quartz\nQuartz.kCGNullWindowID\n{line}", site) == {fault}


@pytest.mark.skipif(sys.platform != "darwin", reason="Only the runtime knows these.")
def test_a_mac_has_those_that_need_no_metadata():
    objc = importlib.import_module("objc")
    for package in FRAMEWORKS:
        importlib.import_module(package)
    foundation = importlib.import_module("Foundation")
    foundation.NSBundle.bundleWithPath_("/System/Library/Frameworks/AVFoundation.framework").load()
    for name, selectors in SELECTORS.items():
        kind = objc.lookUpClass(name)
        for selector in selectors:
            assert kind.respondsToSelector_(selector) or kind.instancesRespondToSelector_(selector), (name, selector)
