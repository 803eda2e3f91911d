"""A rule reruns when its digest changes, so a digest must cover just what the script can run."""

import ast
import shutil
from functools import partial
from unittest.mock import patch

import pytest

from rrsf._utils import digest, jit
from rrsf.paths import PACKAGE

FITTING_SCRIPTS = ("run_elimination", "summarise_elimination", "fit_signature", "prepare_study")


@pytest.fixture(scope="module")
def cache_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("digests")


@pytest.fixture
def find_changed_digests(tmp_path, monkeypatch, cache_directory):
    """The scripts whose digests an edit to a module changes, and whether kernels recompile."""
    copy = shutil.copytree(PACKAGE.parent, tmp_path / "scripts") / "rrsf"
    monkeypatch.setattr(digest, "PACKAGE", copy)
    monkeypatch.setattr(digest, "CACHE_DIRECTORY", cache_directory)
    monkeypatch.setattr(jit, "PACKAGE", copy)

    def compute_digests():
        for cached in (digest._find_imports, digest._find_module_files, digest._summarize_file):
            cached.cache_clear()
        digests = {
            name: digest.compute_code_digest.__wrapped__(copy.parent / f"{name}.py")
            for name in FITTING_SCRIPTS
        }
        return digests | {"compiled code": jit.get_cache_directory.__wrapped__()}

    def edit_module(module, edit=lambda text: text + "EDITED = 1\n"):
        before = compute_digests()
        (copy / module).write_text(edit((copy / module).read_text()))
        return {name for name, value in compute_digests().items() if value != before[name]}

    return edit_module


def test_editing_a_script_changes_its_digest(find_changed_digests):
    assert find_changed_digests("../fit_signature.py") == {"fit_signature"}


@pytest.mark.parametrize(
    ("old", "new"),
    [("\n\n\n", "\n\n\n# A comment.\n"), ('."""', '.\n\nMore text.\n"""')],
    ids=["comments", "docstrings"],
)
@pytest.mark.parametrize("module", ["learners/signature.py", "config/study.py"])
def test_editing_comments_or_docstrings_changes_no_digest(find_changed_digests, module, old, new):
    assert old in (PACKAGE / module).read_text()
    assert find_changed_digests(module, lambda text: text.replace(old, new)) <= {"compiled code"}


def test_a_digest_covers_the_init_file_of_an_imported_package(find_changed_digests):
    find_changed_digests("../fit_signature.py", lambda text: f"from rrsf.cli import main\n{text}")
    assert find_changed_digests("cli/__init__.py") == {"fit_signature"}


@pytest.mark.parametrize(
    ("code", "is_followed"),
    [
        ("def run():\n    if True: from rrsf.cli import main", True),
        ("if TYPE_CHECKING:\n    pass\nelse:\n    from rrsf.cli import main", True),
        ("if TYPE_CHECKING:\n    from rrsf.cli import main", False),
        ('EXAMPLE = """\nfrom rrsf.cli import main\n"""', False),
    ],
    ids=["in a function", "in an else block", "for type checking", "in a string"],
)
def test_a_digest_follows_only_imports_that_can_run(find_changed_digests, code, is_followed):
    find_changed_digests("../fit_signature.py", lambda text: f"{text}{code}\n")
    assert ("fit_signature" in find_changed_digests("cli/__init__.py")) == is_followed


def test_a_summary_is_the_same_from_a_warm_corrupt_or_unwritable_cache(tmp_path, monkeypatch):
    summarize = partial(digest._summarize_file.__wrapped__, PACKAGE / "survival/cox.py")
    monkeypatch.setattr(digest, "CACHE_DIRECTORY", tmp_path)
    expected = summarize()
    with patch.object(digest, "_summarize_source", side_effect=AssertionError):
        assert summarize() == expected
    (entry,) = tmp_path.iterdir()
    entry.write_text("")
    assert summarize() == expected
    monkeypatch.setattr(digest, "CACHE_DIRECTORY", entry / "under_a_file")
    assert summarize() == expected


def test_editing_plotting_code_changes_no_fitting_digest(find_changed_digests):
    assert find_changed_digests("report/plotting/style.py") == set()


@pytest.mark.parametrize("kernel", ["forest/logrank.py", "forest/tree.py", "_utils/simd.py"])
def test_editing_a_kernel_changes_the_cache_directory_and_digests(find_changed_digests, kernel):
    assert find_changed_digests(kernel) >= {
        "run_elimination",
        "summarise_elimination",
        "compiled code",
    }


def test_modules_use_only_the_import_form_that_the_digest_parses():
    for path in PACKAGE.parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("rrsf") for alias in node.names), path
            elif isinstance(node, ast.ImportFrom):
                assert not node.level and node.module != "rrsf", path
