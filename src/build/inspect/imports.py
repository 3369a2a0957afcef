"""Prints, as JSON, what kind of file each Python source is and which others it imports.

The argument is a file that lists the sources, separated by NUL. No source is run.
"""

from __future__ import annotations

import ast
import json
import posixpath
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
TEST_FRAMEWORKS = {"unittest", "pytest", "setuptools"}


def top_level_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that are evaluated when the file is imported."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, DEFINITIONS):
            yield child
            yield from top_level_nodes(child)


def kind_of(tree: ast.Module, imported: set[str]) -> str:
    nodes = list(top_level_nodes(tree))
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    if imported & TEST_FRAMEWORKS and not names & {"input", "print"}:
        return "library"
    if any(isinstance(node, ast.Constant) and node.value == "__main__" for node in nodes):
        return "program"
    own = {"input"} | {n.name for n in tree.body if isinstance(n, (ast.FunctionDef, ast.ClassDef))}
    calls = {n.func.id for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)}
    acts = any(isinstance(n, ast.Expr) and not isinstance(n.value, ast.Constant) for n in nodes)
    return "script" if acts or calls & own else "library"


def imports_of(tree: ast.Module) -> Iterator[tuple[int, list[str]]]:
    """The level and the parts of each name that may be a module."""
    tried = {line for node in ast.walk(tree) if isinstance(node, ast.Try) for line in node.body}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name.split(".")) for alias in node.names)
        # A relative import that may fail has an absolute one to fall back on.
        elif isinstance(node, ast.ImportFrom) and not (node.level and node in tried):
            start = node.module.split(".") if node.module else []
            yield from ((node.level, [*start, alias.name]) for alias in node.names)


def files_of(root: str, parts: list[str], sources: set[str]) -> set[str]:
    """The sources that importing this dotted name from `root` would run."""
    paths = [posixpath.join(root, *parts[: end + 1]) for end in range(len(parts))]
    return {path + end for path in paths for end in (".py", "/__init__.py")} & sources


def facts_of(source: str, sources: set[str]) -> dict[str, object]:
    with open(source, "rb") as file:
        tree = ast.parse(file.read())
    parents = source.split("/")[:-1]
    folders = ["/".join(parents[:end]) for end in range(len(parents), -1, -1)]
    uses: set[str] = set()
    roots: set[str] = set()
    imported: set[str] = set()
    depth = 0
    for level, parts in imports_of(tree):
        depth = max(depth, level)
        if level > 0:
            searched = folders[level - 1 : level]
        elif parts[0] in sys.builtin_module_names or PathFinder.find_spec(parts[0]):
            searched = folders[:1]
        else:
            searched = folders + [posixpath.join(folder, "src") for folder in folders]
        imported.add(parts[0])
        for root in searched:
            found = files_of(root, parts, sources) - {source}
            if found:
                uses |= found
                if level == 0:
                    roots.add(root)
                break
    return {
        "kind": kind_of(tree, imported),
        "uses": sorted(uses),
        "import_roots": sorted(roots),
        "package_depth": depth,
    }


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        sources = set(file.read().split("\0"))
    facts = {}
    for source in sources:
        try:
            facts[source] = facts_of(source, sources)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    json.dump(facts, sys.stdout)


main()
