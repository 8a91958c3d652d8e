"""What PyObjC's wheels say of macOS, and what our source asks of it. Neither needs a Mac to be read."""

import ast
import builtins
import re
import sys
from functools import cache
from unittest import mock

from tests.installing.wheels import ROOT

_ONE_TYPE = re.compile(r"[rnNoORVA^]*(@\??|#|[^rnNoORVA^])\d*")


class _Objc:
    """Stands in for the bridge while a `_metadata.py` is run, and notes what it registers."""

    arch = "arm64"

    def __init__(self):
        self.classes, self.selectors = set(), set()

    def registerMetaDataForSelector(self, owner, selector, *_):
        self.classes.add(_text(owner))
        self.selectors.add(_text(selector))

    registerNewKeywordsFromSelector = registerMetaDataForSelector

    def __getattr__(self, name):
        return lambda *arguments, **keywords: None


def _text(name):
    return name.decode() if isinstance(name, bytes) else name


def _argument_count(signature):
    """An Objective-C type encoding gives the result, and then each argument."""
    flat = signature.decode()
    while flat != (simpler := re.sub(r"[{(\[<][^{}()\[\]<>]*[})\]>]", "i", flat)):
        flat = simpler
    return len(_ONE_TYPE.findall(flat)) - 1


class Framework:
    """One importable package, with all that it takes from its parents."""

    def __init__(self, site, name):
        folder = site / name.replace(".", "/")
        objc, found = _Objc(), {}
        if (folder / "_metadata.py").exists():
            with mock.patch.dict(sys.modules, objc=objc):
                exec((folder / "_metadata.py").read_text(), found)
        listed = (found.get("constants", "") + found.get("enums", "")).split("$")
        self.arguments = {name: _argument_count(entry[0]) for name, entry in found.get("functions", {}).items()}
        self.names = {each.partition("@")[0] for each in listed} | objc.classes | set(self.arguments)
        self.names |= {name for part in ("misc", "aliases", "expressions") for name in found.get(part, ())}
        self.strings = {value for value in found.get("misc", {}).values() if isinstance(value, str)}
        self.selectors = objc.selectors
        # What is wrapped by hand is in C or in Python, and not in the metadata.
        for file in folder.glob("*.so"):
            self.names |= {each.decode() for each in re.findall(rb"(?<=\0)[A-Za-z]\w+(?=\0)", file.read_bytes())}
        for file in set(folder.glob("*.py")) - {folder / "_metadata.py"}:
            self.names |= set(re.findall(r"\b(?:def|class) (\w+)", file.read_text()))
        parents = re.search(r"parents=\(([^)]*)\)", (folder / "__init__.py").read_text())
        for word in re.findall(r"\w+", parents[1]) if parents else ():
            for each in (framework(site, it) for it in (word, f"{name}.{word}") if _is_package(site, it)):
                self.names |= each.names
                self.strings |= each.strings
                self.selectors |= each.selectors
                self.arguments = each.arguments | self.arguments


framework = cache(Framework)


def _is_package(site, name):
    return (site / name.replace(".", "/") / "__init__.py").exists()


class Uses:
    """The names, calls, selectors and attribute strings in one source file. A name is (package, name)."""

    def __init__(self, source, site):
        nodes = list(ast.walk(ast.parse(source)))
        imported = [each for node in nodes if isinstance(node, ast.Import) for each in node.names]
        self.packages = {each.asname or each.name: each.name for each in imported if _is_package(site, each.name)}
        froms = [node for node in nodes if isinstance(node, ast.ImportFrom)]
        self.names = {(node.module, it.name) for node in froms if _is_package(site, node.module) for it in node.names}
        others = {each.asname or each.name for each in (*imported, *(it for node in froms for it in node.names))}
        others -= {*self.packages, *(name for _, name in self.names)}
        counts = {node.func: _count(node) for node in nodes if isinstance(node, ast.Call)}
        self.calls, self.messages = set(), set()
        for node in (node for node in nodes if isinstance(node, ast.Attribute)):
            receiver = getattr(node.value, "id", None)
            if receiver in self.packages:
                self.names.add((self.packages[receiver], node.attr))
                self.calls.add((self.packages[receiver], node.attr, counts.get(node)))
            elif receiver in others or receiver == "self" or _is_pythons(node.attr):
                continue
            elif node in counts or node.attr.endswith("_"):
                self.messages.add((re.sub(r"(?<=.)_", ":", node.attr), counts.get(node)))
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
        self.strings = {text for text in texts if re.fullmatch(r"(AX|kCG)[A-Z]\w+", text)}


def _count(call):
    return None if any(isinstance(each, ast.Starred) for each in call.args) else len(call.args)


def _is_pythons(method):
    return method in _python_methods() or bool(re.fullmatch(r"_?[a-z]+(_[a-z]+)+|__\w+__", method))


@cache
def _python_methods():
    from collections import deque
    from queue import Queue
    from threading import Event, Thread

    from PySide6.QtCore import QRect

    kinds = (*(each for each in vars(builtins).values() if isinstance(each, type)), deque, Queue, Event, Thread, QRect)
    ours = (file.read_text() for part in ("app/system", "app/domain") for file in (ROOT / part).rglob("*.py"))
    defined = {name for source in ours for name in re.findall(r"(?m)^    def (_?[a-z]+)\(", source)}
    return {"winId", "isVisible", *defined, *(name for kind in kinds for name in dir(kind))}
