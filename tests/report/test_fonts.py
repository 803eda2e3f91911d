"""The reduced font changes how fast a figure is saved, and nothing else."""

from functools import partial

import numpy as np
import pytest
from PIL import Image

from rrsf.paths import PACKAGE
from rrsf.report.plotting import fonts, output
from rrsf.report.plotting.style import create_panels


def draw_titled_panel(title, drawn_titles):
    drawn_titles.append(title)
    figure, (ax,) = create_panels(width=3)
    ax.set_title(title)
    ax.set_xlabel("AVATAR, To 0.5", weight="bold")
    return figure


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(("title", "draw_count"), [("Way to χ² ≥ 1 †", 1), ("Łódź, Москва", 2)])
def test_a_figure_equals_that_with_the_whole_font(title, draw_count, tmp_path, monkeypatch):
    draw = partial(draw_titled_panel, title, drawn_titles := [])
    output.save_figure(draw, tmp_path / "reduced")
    assert len(drawn_titles) == draw_count
    monkeypatch.setattr(output, "register_reduced_fonts", lambda: False)
    output.save_figure(draw, tmp_path / "whole")
    assert (tmp_path / "reduced.svg").read_bytes() == (tmp_path / "whole.svg").read_bytes()
    with (
        Image.open(tmp_path / "reduced.png") as reduced,
        Image.open(tmp_path / "whole.png") as whole,
    ):
        np.testing.assert_array_equal(reduced, whole)


def test_the_reduced_font_has_every_character_of_the_reports():
    paths = [*PACKAGE.glob("report/**/*.py"), *PACKAGE.glob("methods/**/*.py")]
    characters = set().union(*(path.read_text("utf-8") for path in paths))
    assert characters - set(map(chr, fonts.CODE_POINTS)) == {"\n"}


def test_a_figure_is_saved_without_a_writable_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(fonts, "user_cache_path", lambda name: tmp_path / "file" / name)
    monkeypatch.setattr(output, "register_reduced_fonts", fonts.register_reduced_fonts.__wrapped__)
    output.save_figure(partial(draw_titled_panel, "Title", []), tmp_path / "figure")
    assert ">Title<" in (tmp_path / "figure.svg").read_text()
