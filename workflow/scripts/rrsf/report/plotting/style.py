"""The style of every figure."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, Locator, NullLocator

# Okabe and Ito's palette, distinguishable with any common colour vision deficiency.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C")
RED, BLUE, GREEN, PURPLE, ORANGE, SKY, BLACK, GREY = COLOURS
GROUP_COLOURS = {"low": BLUE, "high": RED}
DASHES: tuple[Any, ...] = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)))
DIVERGING = "RdBu_r"
FIGURE_WIDTH = 7.2
"""The width in inches of a two-column journal figure."""
SMALL_FONT_SIZE = 6.5
CHARACTER_WIDTH = 0.0094
"""The width in inches of a wide character, per point of font size."""
NARROW_PANEL_WIDTH = 1.2
DPI = 300
STYLE: dict[Any, Any] = {
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # an automatic position measures every tick label again
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=COLOURS),
    "xtick.labelsize": SMALL_FONT_SIZE,
    "ytick.labelsize": SMALL_FONT_SIZE,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.fontsize": SMALL_FONT_SIZE,
    "figure.labelsize": 7.5,
    "figure.constrained_layout.w_pad": 0.07,  # text is a little wider in a PDF
    "text.parse_math": False,  # a `$` in a user-supplied name is literal
    "pdf.fonttype": 42,  # journals reject Type 3 fonts
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "rrsf",  # or element IDs are random
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],  # an SVG viewer may lack the first
    "text.hinting": "no_hinting",  # the same text widths in all formats
}


def create_panels(
    panel_count: int = 1,
    columns: int = 3,
    height: float = 2.3,
    width: float = FIGURE_WIDTH,
    **options: Any,
) -> tuple[Figure, list[Axes]]:
    """Create `panel_count` panels, each `height` inches high, in even rows of at most `columns`.

    `options` are passed to `Figure.subplots`.
    """
    row_count = ceil(panel_count / columns)
    figure = Figure(figsize=(width, row_count * height), dpi=DPI, layout="constrained")
    axes = list(
        figure.subplots(row_count, ceil(panel_count / row_count), squeeze=False, **options).flat
    )
    for unused_ax in axes[panel_count:]:
        unused_ax.remove()
    return figure, axes[:panel_count]


def wrap_label(text: str, width: int = 28, max_lines: int = 2) -> str:
    """Wrap `text` to `max_lines` lines of `width` characters.

    Longer text is elided in the middle, because its ends are more informative.
    """
    words = re.findall(f"[^ _-]{{1,{width - 1}}}[ _-]?|.", text)
    lines = [""]
    for word in words:
        if len(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    if len(lines) <= max_lines:
        return "\n".join(line.rstrip() for line in lines)
    remainder = "".join(lines[max_lines - 1 :])
    head_length = (width - 1) // 2 if max_lines == 1 else 0
    last_line = f"{remainder[:head_length]}…{remainder[head_length + 1 - width :]}"
    return "\n".join([*(line.rstrip() for line in lines[: max_lines - 1]), last_line])


def set_panel_titles(axes: Sequence[Axes], titles: Sequence[str], label_width: float = 0.5) -> None:
    """Set `titles`, wrapped to the panel width. Side labels take `label_width` inches."""
    for ax, title in zip(axes, titles, strict=True):
        grid = ax.get_gridspec()
        panel_width = (ax.figure.bbox.width / ax.figure.dpi - label_width) / (
            grid.ncols if grid else 1
        )
        size = STYLE["axes.titlesize"] if panel_width > NARROW_PANEL_WIDTH else SMALL_FONT_SIZE
        ax.set_title(
            wrap_label(title, max(7, int((panel_width - 0.1) / (CHARACTER_WIDTH * size))), 3),
            size=size,
        )


def add_top_legend(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    widths = sorted((0.45 + 0.055 * len(label) for label in labels), reverse=True)
    column_count = int((np.cumsum(widths) < figure.get_figwidth()).sum())
    figure.legend(handles, labels, loc="outside upper center", ncols=max(1, column_count))


def set_log_scale(ax: Axes, axis_name: Literal["x", "y"]) -> None:
    """Set a log scale whose tick labels are decimal numbers, not powers of ten."""
    getattr(ax, f"set_{axis_name}scale")("log")
    axis = getattr(ax, f"{axis_name}axis")
    axis.set_major_locator(_RoundLogLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())


class _RoundLogLocator(Locator):
    """Locates the densest round ticks on a log axis whose labels do not overlap."""

    def __call__(self) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        low, high = np.log10(sorted(self.axis.get_view_interval()))
        min_gap = 1.2 * (high - low) / max(self.axis.get_tick_space(), 1)
        decades = np.arange(np.floor(low), high)
        for steps in (np.arange(1, 10), [1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3]):
            if np.diff(np.log10([*steps, 10])).min() >= min_gap:
                return list(np.outer(10**decades, steps).ravel())
        return list(10 ** decades[decades % ceil(min_gap) == 0])


@contextmanager
def use_style() -> Iterator[None]:
    """Apply `STYLE`, and ignore the user's rcParams."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        yield
