"""How a program is installed on this system."""

import shutil
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class PackageManager:
    """A system's package manager, and the command to which a package's name is added."""

    name: str
    command: str


_BREW = PackageManager("brew", "brew install")
_WINGET = PackageManager("winget", "winget install")
_ON_LINUX = (
    PackageManager("apt", "sudo apt install"),
    PackageManager("dnf", "sudo dnf install"),
    PackageManager("pacman", "sudo pacman -S"),
    PackageManager("zypper", "sudo zypper install"),
    PackageManager("apk", "sudo apk add"),
)

# By program, its package for each manager. "*" is its name for those that are not listed, except winget.
_POPPLER = {"*": "poppler-utils", "brew": "poppler", "pacman": "poppler", "zypper": "poppler-tools"}
_FFMPEG = {"*": "ffmpeg", "dnf": "ffmpeg-free", "winget": "Gyan.FFmpeg"}
_OFFICE = {
    "*": "libreoffice",
    "brew": "--cask libreoffice",
    "pacman": "libreoffice-fresh",
    "winget": "TheDocumentFoundation.LibreOffice",
}
_NODE = {"*": "nodejs npm", "brew": "node", "winget": "OpenJS.NodeJS.LTS"}
_IMAGEMAGICK = {"*": "imagemagick", "dnf": "ImageMagick", "zypper": "ImageMagick", "winget": "ImageMagick.ImageMagick"}
_PACKAGES: dict[str, dict[str, str]] = {
    **dict.fromkeys(("pdftotext", "pdftoppm", "pdfinfo", "pdfimages"), _POPPLER),
    **dict.fromkeys(("ffmpeg", "ffprobe"), _FFMPEG),
    **dict.fromkeys(("soffice", "libreoffice"), _OFFICE),
    **dict.fromkeys(("node", "npm", "npx"), _NODE),
    **dict.fromkeys(("magick", "convert"), _IMAGEMAGICK),
    **{name: {"*": name} for name in ("curl", "wget", "qpdf", "tmux", "zip", "unzip", "gcc", "ruby", "rsync")},
    "python3": {"*": "python3", "brew": "python", "pacman": "python", "winget": "Python.Python.3.13"},
    "pandoc": {"*": "pandoc", "pacman": "pandoc-cli", "apk": "pandoc-cli", "winget": "JohnMacFarlane.Pandoc"},
    "tesseract": {"*": "tesseract-ocr", "brew": "tesseract", "dnf": "tesseract", "pacman": "tesseract"},
    "gh": {"*": "gh", "pacman": "github-cli", "apk": "github-cli", "winget": "GitHub.cli"},
    "git": {"*": "git", "winget": "Git.Git"},
    "jq": {"*": "jq", "winget": "jqlang.jq"},
    "rg": {"*": "ripgrep", "winget": "BurntSushi.ripgrep.MSVC"},
    "dot": {"*": "graphviz", "winget": "Graphviz.Graphviz"},
    "gs": {"*": "ghostscript"},
}
KNOWN_PROGRAMS = frozenset(_PACKAGES)


def system_package_manager(path: str | None) -> PackageManager | None:
    if sys.platform == "darwin":
        return _BREW
    elif sys.platform == "win32":
        return _WINGET
    else:
        return next((each for each in (*_ON_LINUX, _BREW) if shutil.which(each.name, path=path)), None)


def install_command(program: str, manager: PackageManager) -> str | None:
    """None if the program's package is not known."""
    packages = _PACKAGES.get(program, {})
    package = packages.get(manager.name) or (None if manager is _WINGET else packages.get("*"))
    return package and f"{manager.command} {package}"
