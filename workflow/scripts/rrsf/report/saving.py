"""Writing all of a study's results at once, outside the workflow."""

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from rrsf._utils.errors import InputError
from rrsf.io.result_directory import MANIFEST, RESULT_MARKERS, WORKBOOK, copy_indexed_files
from rrsf.io.results import write_table
from rrsf.model.model import FILE_NAME, Model
from rrsf.report.content import Content, Results
from rrsf.report.page import draw_charts, write_page
from rrsf.report.workbook import write_workbook


def check_output_directory(directory: Path, overwrite: bool, overwrite_option: str) -> None:
    """Raise if saving would replace results. `overwrite_option` is how the user allows that."""
    if (directory / MANIFEST).exists():
        raise InputError(f"{directory} holds the workflow's results. Save to another one.")
    if not overwrite and any((directory / name).exists() for name in RESULT_MARKERS):
        raise InputError(
            f"{directory} already holds results. Save to another one, or pass {overwrite_option}."
        )


def save_results(
    results: Results,
    content: Content,
    directory: Path,
    model: Model | None = None,
    processes: int | None = None,
) -> Path:
    """Return the page. Earlier results are replaced only once the new ones are complete."""
    with TemporaryDirectory() as temporary:
        staging = Path(temporary)
        (staging / "tables").mkdir()
        for name, table in results.published_tables.items():
            write_table(table, staging / "tables" / f"{name}.tsv")
        if model:
            model.save(staging / FILE_NAME)
        write_tables = partial(write_workbook, results.published_tables, staging / WORKBOOK)
        process_count = processes or os.process_cpu_count() or 1
        draw_charts(content, staging / "figures", process_count, write_tables)
        title = results.study.title or results.name
        write_page(title, content, staging / "figures", staging / "report.html")
        copy_indexed_files(staging.rglob("*"), staging, directory)
    return directory / "report.html"
