import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from rrsf.methods.rrsf.report import elimination, top_genes
from rrsf.methods.study_report import build_study_content
from rrsf.report.plotting.output import save_figure
from rrsf.report.plotting.panels import draw_kaplan_meier_panel
from rrsf.report.plotting.style import create_panels, wrap_label
from tests import oracles
from tests.report.layout import collect_texts, find_layout_faults
from tests.simulate import simulate_patients


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("study", ["large_results", "minimal_results"])
def test_no_label_overlaps_another_or_is_clipped(study, request, monkeypatch):
    charts = build_study_content(request.getfixturevalue(study)).charts
    assert len({chart.name for chart in charts}) == len(charts) >= 15
    faults_by_chart = {
        chart.name: find_layout_faults(*collect_texts(chart.draw, monkeypatch)) for chart in charts
    }
    assert {
        name: chart_faults for name, chart_faults in faults_by_chart.items() if chart_faults
    } == {}


def test_overlaps_are_detected(monkeypatch):
    def draw_figure():
        figure, (ax,) = create_panels()
        ax.set_xticks(np.linspace(0, 1, 60))
        return figure

    assert find_layout_faults(*collect_texts(draw_figure, monkeypatch))


def test_labels_of_ninety_elimination_steps_do_not_overlap(default_results, monkeypatch):
    gene_counts = np.unique(np.geomspace(2, 50_000, 100).round().astype(int))
    keys = {
        "model": ["rrsf", "rsf"],
        "repeat": [1, 2],
        "n_genes": gene_counts,
        "cohort": default_results.cohorts,
    }
    rows = pd.MultiIndex.from_product(keys.values(), names=list(keys)).to_frame(index=False)
    rows["c_index"] = np.random.default_rng(0).uniform(0.4, 0.7, len(rows))
    tests = rows.query("model == 'rsf' and repeat == 1").assign(reference="rsf", p=0.0)
    tests = tests.assign(difference=0.1, median=0.6, reference_median=0.5)
    many_step_results = type(default_results)(
        "many_steps",
        default_results.study,
        {**default_results.tables, "concordance": rows, "level_tests": tests},
    )
    assert len(gene_counts) >= 90
    assert (
        find_layout_faults(
            *collect_texts(elimination.build_blocks(many_step_results)[0].draw, monkeypatch)
        )
        == []
    )


def test_figure_files_are_independent_of_date_and_rcparams(default_results, tmp_path, monkeypatch):
    chart = next(
        chart for chart in build_study_content(default_results).charts if chart.name == "neighbours"
    )
    save_figure(chart.draw, tmp_path / "first")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with matplotlib.rc_context({"font.family": "serif", "savefig.facecolor": "red"}):
        save_figure(chart.draw, tmp_path / "second")
    for extension in ("png", "pdf", "svg"):
        first, second = (
            (tmp_path / f"{name}.{extension}").read_bytes() for name in ("first", "second")
        )
        assert first == second


def test_a_png_holds_the_canvas_at_300_dpi_without_alpha(tmp_path):
    figure, (ax,) = create_panels(width=1.01, height=0.77)
    ax.imshow(np.random.default_rng(0).random((5, 5, 3)))
    ax.set_axis_off()
    save_figure(lambda: figure, tmp_path / "figure")
    with Image.open(tmp_path / "figure.png") as image:
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
        np.testing.assert_array_equal(image, np.asarray(figure.canvas.buffer_rgba())[..., :3])


def test_curves_and_numbers_at_risk_match_scipy():
    X, y = simulate_patients(distinct_times=50)
    table = pd.DataFrame(y).assign(group=np.where(X[:, 0] > 0, "high", "low"))
    _, (ax,) = create_panels()
    draw_kaplan_meier_panel(ax, table)
    curves = {line.get_label(): line for line in ax.lines}
    for group, group_rows in table.groupby("group"):
        fit = oracles.fit_kaplan_meier(group_rows["time"], group_rows["event"])
        times, survival = curves[group].get_data()
        np.testing.assert_allclose(survival[1:], fit.evaluate(times[1:]))
        at_risk = [(group_rows["time"] >= tick).sum() for tick in ax.get_xticks()]
        annotations = [
            text.get_text() for text in ax.texts if text.get_color() == curves[group].get_color()
        ]
        assert annotations == [group, *(f"{count:.0f}" for count in at_risk)]


@given(st.text("ab_- ", max_size=90), st.integers(7, 40), st.integers(1, 3))
def test_wrapped_label_fits_and_keeps_its_suffix(name, width, max_lines):
    rows = wrap_label(name + "†", width, max_lines).split("\n")
    assert len(rows) <= max_lines and max(map(len, rows)) <= width and rows[-1].endswith("†")
    if len(name) < width:
        assert rows == [name + "†"]


def test_each_forest_has_one_row_of_observed_curves_for_four_cohorts(default_results, monkeypatch):
    panel = top_genes.build_curve_panels(default_results, "rrsf")[0]
    monkeypatch.setattr(top_genes, "build_curve_panels", lambda *_: [panel] * 4)
    figure, texts = collect_texts(
        lambda: top_genes._draw_observed_curves(default_results), monkeypatch
    )
    schemes_by_row = {}
    for text, box in texts:
        if text.startswith(("RRSF:", "RSF:")):
            schemes_by_row.setdefault(round(box.y0 / figure.dpi), []).append(text.split(":")[0])
    assert list(schemes_by_row.values()) == [["RRSF"] * 4, ["RSF"] * 4]
    assert find_layout_faults(figure, texts) == []
