from pathlib import Path

from rrsf._utils.logging import configure_logging
from rrsf.io.results import read_result
from rrsf.leaderboard.report import draw_leaderboard
from rrsf.report.plotting.output import save_figure

configure_logging(snakemake.log[0])
tables = {name: read_result(path) for name, path in snakemake.input.items()}
save_figure(lambda: draw_leaderboard(**tables), Path(snakemake.output.png).with_suffix(""))
