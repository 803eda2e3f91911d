import pytest

from tests.workflow.project import QUICK, Project


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """An RRSF study that has run. Tests that change anything take `project`."""
    directory = tmp_path_factory.mktemp("project") / "a user's {study} <results> [v2]* $HOME"
    directory.mkdir()
    sources = {"network": "edges.csv", "gene_sets": "sets.gmt"}
    project = Project.create(directory, title="{title} <b> %s", **sources, **QUICK)
    project.output = project.run("--cores", "2")
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A copy of the finished project, in another directory."""
    return finished.copy(tmp_path / "copy")
