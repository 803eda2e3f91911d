"""Writing figures as PNG, PDF and SVG, in several processes."""

import gc
import sys
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from io import StringIO
from multiprocessing import get_context
from pathlib import Path

import matplotlib
import numpy as np
import png
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from rrsf.report.content import Chart
from rrsf.report.plotting.fonts import REDUCED_FAMILY, register_reduced_fonts
from rrsf.report.plotting.style import DPI, STYLE, use_style

METRES_PER_INCH = 0.0254

_worker_charts: list[Chart] = []


def save_charts(
    charts: Sequence[Chart], directory: Path, process_count: int, other_task: Callable[[], object]
) -> None:
    """Save `charts`, and meanwhile call `other_task` in this process.

    Forked workers inherit the tables and the imports, which take as long to load as to draw.

    Forking is safe only on Linux, so other systems use one process. Python warns of any second
    thread, and Arrow's allocator always has one. That library, like BLAS, handles a fork itself,
    and a worker takes no lock but Matplotlib's.
    """
    process_count = min(process_count, len(charts)) if sys.platform == "linux" else 1
    register_reduced_fonts()
    gc.freeze()  # or each collection of a figure's garbage visits every imported object
    try:
        if process_count <= 1:
            for chart in charts:
                save_figure(chart.draw, directory / chart.name)
            other_task()
            return
        context = get_context("fork")
        pool = ProcessPoolExecutor(process_count, context, _worker_charts.extend, (charts,))
        with pool, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "This process .* multi-threaded", DeprecationWarning)
            results = pool.map(_save_chart, range(len(charts)), [directory] * len(charts))
            other_task()
            list(results)
    finally:
        gc.unfreeze()


def _save_chart(index: int, directory: Path) -> None:
    save_figure(_worker_charts[index].draw, directory / _worker_charts[index].name)


def save_figure(draw: Callable[[], Figure], stem: Path) -> None:
    """Write a byte-stable PNG, PDF and SVG, with the reduced font unless it lacks a character."""
    if register_reduced_fonts():
        with use_style(), warnings.catch_warnings(), suppress(UserWarning):
            warnings.filterwarnings("error", "Glyph .* missing from font")
            matplotlib.rcParams["font.sans-serif"] = [REDUCED_FAMILY, *STYLE["font.sans-serif"]]
            _write_files(draw(), stem)
            return
    with use_style():
        _write_files(draw(), stem)


def _write_files(figure: Figure, stem: Path) -> None:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    _write_png(np.asarray(canvas.buffer_rgba()), Path(f"{stem}.png"))
    figure.set_layout_engine(None)  # reuse the layout of the PNG
    figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
    figure.savefig(svg := StringIO(), format="svg", metadata={"Date": None})
    text = svg.getvalue().replace(f"font-family: {REDUCED_FAMILY!r}, ", "font-family: ")
    Path(f"{stem}.svg").write_text(text, "utf-8")


def _write_png(pixels: np.ndarray, path: Path) -> None:
    """Pillow would try each PNG filter on each row, which triples the time for little gain."""
    height, width, _ = pixels.shape
    colours = Image.fromarray(pixels).tobytes("raw", "RGB")  # journals reject an alpha channel
    resolution = round(DPI / METRES_PER_INCH)
    writer = png.Writer(
        width,
        height,
        greyscale=False,
        compression=3,
        x_pixels_per_unit=resolution,
        y_pixels_per_unit=resolution,
        unit_is_meter=True,
    )
    rows = np.frombuffer(colours, np.uint8).reshape(height, -1)
    with path.open("wb") as file:
        writer.write_packed(file, (row.data for row in rows))
