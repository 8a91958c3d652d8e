"""What a script imports, calls and reads from its environment. It is only read, and never run."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autoclawd.app.system.package_managers import KNOWN_PROGRAMS

_JAVASCRIPT = (".js", ".mjs", ".cjs", ".ts")
_NODE_MODULES = """assert async_hooks buffer child_process cluster console constants crypto dgram dns events fs http
    http2 https module net os path perf_hooks process punycode querystring readline stream string_decoder timers tls tty
    url util v8 vm worker_threads zlib""".split()
_NODE_IMPORT = re.compile(
    r"""(?:\brequire\(\s*|^import\s+|^(?:import\b|\})[^'"\n]*\bfrom\s+)['"]((?:@[\w.-]+/)?\w[\w.-]*)(?:/[^'"\n]*)?['"]""",
    re.MULTILINE,
)
_NODE_CALL = re.compile(r"""\b(?:spawn|execFile|exec(?=Sync))(?:Sync)?\(\s*['"`]([a-z][\w.-]*)[\s'"`]""")
_SHELL_CALL = re.compile(r"(?:^[ \t]*|[|&;][ \t]*|\$\(|\bexec )([a-z][\w.-]*) ", re.MULTILINE)
_SHELL_CHECK = re.compile(r"! *(?:command -v|which) ([a-z][\w.-]*)")
_SHEBANG = re.compile(r"#!\S*/env (?:-S )?([\w.-]+)")
_KEY = re.compile(
    r"""(?:environ(?:\.get\(|\[)["']|getenv\(["']|process\.env\.|\$\{?)([A-Z][A-Z0-9_]*_(?:KEY|TOKEN))\b"""
)
_STARTERS = ("run", "Popen", "call", "check_call", "check_output")
# These packages only call a program.
_PROGRAM_OF_MODULE = {"pdf2image": "pdftoppm", "pytesseract": "tesseract", "pypandoc": "pandoc", "pydub": "ffmpeg"}


@dataclass
class ScriptUses:
    """Python modules by their dotted names, Node packages, programs and the variables that hold keys."""

    python: list[str] = field(default_factory=list)
    node: list[str] = field(default_factory=list)
    programs: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)


def uses_of(name: str, text: str) -> ScriptUses | None:
    """None if it is no script."""
    suffix = PurePosixPath(name).suffix
    interpreter = found[1] if (found := _SHEBANG.match(text)) else ""
    if suffix == ".py" or interpreter.startswith("python"):
        uses = _of_python(text)
    elif suffix in _JAVASCRIPT or interpreter == "node":
        imported = [each for each in _NODE_IMPORT.findall(text) if each not in _NODE_MODULES]
        uses = ScriptUses(node=imported, programs=[interpreter or "node", *_NODE_CALL.findall(text)])
    elif suffix in (".sh", ".bash") or text.startswith("#!"):
        called = [each for each in _SHELL_CALL.findall(text) if each in KNOWN_PROGRAMS]
        uses = ScriptUses(programs=[*filter(None, [interpreter]), *called, *_SHELL_CHECK.findall(text)])
    else:
        return None
    uses.keys = _KEY.findall(text)
    return uses


def _of_python(text: str) -> ScriptUses:
    uses = ScriptUses(programs=["python3"])
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
        uses.python = [each for each in _imports(tree) if each.partition(".")[0] not in sys.stdlib_module_names]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return uses
    uses.programs += filter(None, (_PROGRAM_OF_MODULE.get(each.partition(".")[0]) for each in uses.python))
    uses.programs += filter(None, map(_started_by, ast.walk(tree)))
    return uses


def _imports(node: ast.AST) -> Iterator[str]:
    """Without those that the script can do without."""
    match node:
        case ast.Import(names):
            yield from (each.name for each in names)
        case ast.ImportFrom(module=str(module), names=names, level=0):
            yield from (f"{module}.{each.name}" for each in names)
        case ast.Try(handlers=handlers) if any(map(_does_without, handlers)):
            return
        case ast.If(test=ast.Name("TYPE_CHECKING")) | ast.expr():
            return
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _imports(child)


def _does_without(handler: ast.ExceptHandler) -> bool:
    """One that gives up, or that tells of pip, does not."""
    caught = ast.unparse(handler.type) if handler.type else ""
    is_about_imports = "ImportError" in caught or "ModuleNotFoundError" in caught
    return is_about_imports and not re.search(r"\b(raise|exit|pip)\b", ast.unparse(handler))


def _started_by(node: ast.AST) -> str | None:
    """A list that is built apart from its call counts only if it begins with a well-known program."""
    match node:
        case ast.Call(
            func=ast.Attribute(ast.Name("subprocess"), starter), args=[ast.List([ast.Constant(str(program)), *_]), *_]
        ) if starter in _STARTERS and re.fullmatch(r"[a-z][\w.-]*", program):
            return program
        case ast.Assign(value=ast.List([ast.Constant(str(program)), _, *_])) if program in KNOWN_PROGRAMS:
            return program
    return None
