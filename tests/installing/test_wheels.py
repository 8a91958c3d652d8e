"""Each supported system can install the pinned packages without a compiler."""

import plistlib
import re
import shlex
import shutil
import subprocess
import tomllib

import pytest

from tests.fixtures.product import write_files
from tests.installing.wheels import PINS, ROOT, unpacked_for_macos, uv

SYSTEMS = (
    *("aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-pc-windows-msvc"),
    *("x86_64-manylinux_2_34", "aarch64-manylinux_2_39"),
)
downloads = pytest.mark.slow(reason="It asks the package index.")


def resolve(system, python, *options, cwd=ROOT):
    target = ("--python-platform", system, "--python-version", python)
    return uv("pip", "compile", "--no-header", "--no-annotate", "--only-binary", ":all:", *target, *options, cwd=cwd)


def pins_in(text):
    return set(re.findall(r"(?m)^[\w.-]+==\S+", text))


@downloads
@pytest.mark.parametrize("python", ["3.11", "3.12"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_make_install_and_the_packaged_app_get_the_same_pinned_wheels(system, python, tmp_path):
    recipe = subprocess.check_output(["make", "--dry-run", "install"], cwd=ROOT, text=True)
    words = shlex.split(recipe.replace("\\\n", ""))
    files = [each for flag in ("--constraints", "--overrides") for each in (flag, ROOT / words[words.index(flag) + 1])]
    # `uv tool install` reads a project's dependencies, and none of its settings.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (tmp_path / "wanted.txt").write_text("\n".join(project["dependencies"]))
    installed = resolve(system, python, "--no-config", *files, "wanted.txt", cwd=tmp_path)
    packaged = resolve(system, python, "--constraints", PINS, "--group", "app", "pyproject.toml")
    assert (installed.stderr, packaged.stderr) == ("", "")
    assert set() < pins_in(installed.stdout) <= pins_in(packaged.stdout)
    assert pins_in(packaged.stdout) - pins_in(PINS.read_text()) == set()


@downloads
@pytest.mark.parametrize("system", [each for each in SYSTEMS if "windows" not in each])
def test_make_setup_and_the_extras_get_wheels(system):
    assert (
        resolve(system, "3.12", "--constraints", PINS, "--group", "dev", "--all-extras", "pyproject.toml").stderr == ""
    )


@downloads
def test_windows_on_arm_still_lacks_claude_code_as_the_manual_says():
    assert "claude-agent-sdk" in resolve("aarch64-pc-windows-msvc", "3.12", "-c", PINS, "pyproject.toml").stderr


@downloads
def test_the_app_asks_for_the_macos_that_qt_was_built_for():
    library = (unpacked_for_macos("pyside6") / "PySide6/Qt/lib/QtCore.framework/Versions/A/QtCore").read_bytes()
    # Mach-O's LC_BUILD_VERSION: the command, its size, the platform, and then the least version.
    least = {(major, minor) for minor, major in re.findall(rb"(?s)\x32\0\0\0\x20\0\0\0\x01\0\0\0.(.)(.)\0", library)}
    asked = plistlib.loads((ROOT / "packaging/app/Info.plist").read_bytes())["LSMinimumSystemVersion"]
    assert {f"{ord(major)}.{ord(minor)}" for major, minor in least} == {asked}


@pytest.mark.parametrize(("macos", "is_enough"), [("13.7.1", False), ("14.3.1", False), ("14.4", True), ("26.0", True)])
def test_setting_up_a_mac_needs_14_4_and_keeps_the_environment_out_of_a_dot_folder(tmp_path, macos, is_enough):
    fakes = {
        "uname": "echo Darwin",
        "sw_vers": f"echo {macos}",
        "uv": '[ "$1" != venv ] || { for last; do :; done; mkdir "$last"; }',
    }
    write_files(tmp_path, {"pyproject.toml": "", "packaging/constraints.txt": "", ".venv/hidden.pth": ""})
    write_files(tmp_path / "bin", {name: f"#!/bin/sh\n{script}\n" for name, script in fakes.items()})
    for name in fakes:
        (tmp_path / "bin" / name).chmod(0o700)
    for name in ("dirname", "rm", "ln", "mkdir", "cat", "cksum", "readlink"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    script = shutil.copy(ROOT / "packaging/setup.sh", tmp_path / "packaging")
    done = subprocess.run(
        [shutil.which("bash"), script], env={"PATH": tmp_path / "bin"}, capture_output=True, text=True
    )
    assert ("needs macOS 14.4" in done.stderr, done.returncode == 0) == (not is_enough, is_enough)
    assert (tmp_path / "venv.nosync/.built").exists() == (tmp_path / ".venv").is_symlink() == is_enough
