from functools import partial
from pathlib import Path

from rrsf._utils.logging import configure_logging
from rrsf.io.result_directory import copy_indexed_files
from rrsf.methods.study_report import build_study_content
from rrsf.report.content import Results
from rrsf.report.page import draw_charts, write_page
from rrsf.report.terminal import format_result
from rrsf.report.workbook import write_workbook

configure_logging(snakemake.log[0])
results = Results.read(paths=snakemake.input.tables, **snakemake.params.study)
content = build_study_content(results)
figures = Path(snakemake.output.figures)
write_tables = partial(write_workbook, results.published_tables, snakemake.output.workbook)
draw_charts(content, figures, snakemake.threads, write_tables)
copy_indexed_files(figures.iterdir(), figures, Path(snakemake.output.index).parent)
Path(snakemake.output.result).write_text(format_result(results.name, results.tables), "utf-8")
# Last, since the page marks the results as complete.
write_page(results.study.title or results.name, content, figures, snakemake.output.page)
