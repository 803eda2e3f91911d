"""Digests of a job's dependencies, of which Snakemake checks only modification times."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast
from uuid import uuid4

from platformdirs import user_cache_path

from rrsf._utils.cache import create_cache_directory
from rrsf._utils.errors import InputError
from rrsf.paths import PACKAGE

CACHE_DIRECTORY = user_cache_path("rrsf") / "digests"


class FileSummary(NamedTuple):
    digest: str
    imports: list[str]
    """The dotted names, relative to the package, that the file imports. Some are not modules."""


@cache
def compute_code_digest(script: Path, *patterns: str) -> str:
    """Hash `script`, the files matching `patterns`, and the modules they import transitively."""
    matched_paths = [path for pattern in patterns for path in PACKAGE.glob(pattern)]
    pending = [script, *matched_paths]
    visited = set()
    while pending:
        if (path := pending.pop()) not in visited:
            visited.add(path)
            pending += _find_imports(path)
    return hash_json([_summarize_file(path).digest for path in sorted(visited, key=str)])


@cache
def _find_imports(path: Path) -> list[Path]:
    return [file for name in _summarize_file(path).imports for file in _find_module_files(name)]


@cache
def _find_module_files(name: str) -> list[Path]:
    base = name.replace(".", "/")
    candidates = PACKAGE / f"{base}.py", PACKAGE / base / "__init__.py"
    return [file for file in candidates if file.is_file()]


@cache
def _summarize_file(path: Path) -> FileSummary:
    """Summarize a file. A module's summary is cached on disk, since each start needs it."""
    source = path.read_bytes()
    if path.suffix != ".py":
        return FileSummary(hashlib.sha256(source).hexdigest(), [])
    key = hashlib.sha256(sys.version.encode() + hash_file(Path(__file__)) + source).hexdigest()
    entry = CACHE_DIRECTORY / key
    with suppress(OSError, ValueError):
        return FileSummary(*json.loads(entry.read_bytes()))
    summary = _summarize_source(source)
    with suppress(OSError, InputError):  # an unwritable cache costs only time
        temporary = create_cache_directory(CACHE_DIRECTORY) / uuid4().hex
        temporary.write_text(json.dumps(summary), encoding="utf-8")
        temporary.replace(entry)
    return summary


def _summarize_source(source: bytes) -> FileSummary:
    """Hash the syntax tree, without docstrings and `TYPE_CHECKING` blocks, and list its imports."""
    # `optimize=2` removes all docstrings except those of attributes and constants.
    module = cast(ast.Module, ast.parse(source, optimize=2))
    scopes: list[ast.Module | ast.ClassDef] = [module]
    scopes += [node for node in module.body if isinstance(node, ast.ClassDef)]
    for scope in scopes:
        scope.body = [node for node in scope.body if not _is_inert(node)]
    digest = hashlib.sha256(ast.dump(module).encode()).hexdigest()
    return FileSummary(digest, sorted(set(_iter_imported_names(module))))


def _is_inert(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING"), orelse=[]):
            return True
    return False


def _iter_imported_names(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("rrsf."):
            parent = node.module.removeprefix("rrsf.")
            yield parent
            yield from (f"{parent}.{alias.name}" for alias in node.names)


@cache
def hash_file(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def hash_json(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
