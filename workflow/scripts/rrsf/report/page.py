"""The report as one self-contained HTML file."""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from rrsf.report.content import Chart, Content, NumberedList, Paragraph, ReportTable
from rrsf.report.plotting.output import save_charts
from rrsf.report.plotting.style import DPI
from rrsf.report.text import MISSING, format_number

MAX_ROWS = 300
PIXELS_PER_INCH = 133
MEDIA_TYPES = {".svg": "image/svg+xml", ".png": "image/png"}


def write_page(
    title: str, content: Content, figure_directory: str | Path, output_path: str | Path
) -> None:
    """Write the page to `output_path`, embedding the figures that `draw_charts` wrote."""
    environment = Environment(
        loader=PackageLoader("rrsf.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests |= {
        "chart": lambda block: isinstance(block, Chart),
        "table": lambda block: isinstance(block, ReportTable),
        "paragraph": lambda block: isinstance(block, Paragraph),
        "numbered_list": lambda block: isinstance(block, NumberedList),
    }
    environment.filters |= {
        "cell": format_cell,
        "image": partial(_embed_image, Path(figure_directory)),
    }
    page = environment.get_template("page.html").render(
        title=title,
        content=content,
        sections=[section for section in content.sections if section.blocks],
        max_rows=MAX_ROWS,
    )
    Path(output_path).write_text(page, encoding="utf-8")


def format_cell(value: object) -> str:
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if isinstance(value, int | float) or pd.api.types.is_number(value):
        number = float(str(value))
        omit_decimals = number.is_integer() or abs(number) >= 1000
        return format_number(number, "z,.0f" if omit_decimals else "#.3g").removesuffix(".")
    return MISSING if value is None or value is pd.NA else str(value)


def _embed_image(figure_directory: Path, chart: Chart) -> dict[str, object]:
    """Return the `<img>` attributes of the chart's smaller file, which is embedded unchanged."""
    stem = figure_directory / chart.name
    with Image.open(f"{stem}.png") as image:
        width, height = (side * PIXELS_PER_INCH // DPI for side in image.size)
    files = {media: Path(f"{stem}{suffix}").read_bytes() for suffix, media in MEDIA_TYPES.items()}
    media = min(files, key=lambda media: len(files[media]))
    source = f"data:{media};base64,{b64encode(files[media]).decode()}"
    return {"src": source, "width": width, "height": height, "style": f"--width: {width}px"}


def draw_charts(
    content: Content,
    figure_directory: str | Path,
    process_count: int = 1,
    other_task: Callable[[], object] = lambda: None,
) -> None:
    Path(figure_directory).mkdir(parents=True, exist_ok=True)
    save_charts(content.charts, Path(figure_directory), process_count, other_task)
