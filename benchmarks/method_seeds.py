"""The figures behind a paper's claims, over many seeds of one study.

python -m benchmarks.method_seeds CONFIG_FILE DIRECTORY --study NAME [--seeds 20] [--set KEY=VALUE]

The seed decides the split and every other random choice. DIRECTORY keeps the cohorts and each
seed's figures, and a second run fits only missing seeds. Other settings need another DIRECTORY.
"""

import argparse
import json
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
import yaml
from threadpoolctl import threadpool_limits

from benchmarks.method_measures import measure_study
from rrsf.cohort.cohort import Cohort
from rrsf.cohort.load import load_cohort
from rrsf.config.study import NetworkStudy
from rrsf.io.download import Downloader
from rrsf.io.work_files import load_pickle, save_pickle
from rrsf.methods.study_run import RunContext, StudyRun
from rrsf.network.graph import Network
from rrsf.settings.load import load_settings, merge_configs, read_config
from rrsf.settings.schema import Settings

LISTED_GENE_COUNT = 8


class CachingStudyRun(StudyRun[Any]):
    """Reads each network file and collection of gene sets once for all seeds."""

    _cache: ClassVar[dict[tuple[str | None, ...], Any]] = {}

    def load_network(self, study: NetworkStudy) -> Network:
        load = partial(super().load_network, study)
        source = study.network.source if study.network else None
        return load() if source == "coexpression" else self._load_once(source, load)

    def load_gene_sets(self, key: str, source: str | None) -> dict[str, frozenset[str]] | None:
        return self._load_once(source, partial(super().load_gene_sets, key, source))

    def _load_once(self, source: str | None, load: partial[Any]) -> Any:
        key = source, *self.training.genes.index
        if key not in self._cache:
            self._cache[key] = load()
        return self._cache[key]


def parse_options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config_file", type=Path)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--study", required=True)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--mirror")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument("--genes", nargs="+", default=[], help="symbols to count in each model")
    parser.add_argument(
        "--baselines",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="fit ridge Cox and the recommended signature to the same training patients",
    )
    return parser.parse_args(arguments)


def load_seed_settings(options: argparse.Namespace, seed: int) -> Settings:
    assignments = (assignment.split("=", 1) for assignment in options.set)
    keys = {key: yaml.safe_load(value) for key, value in assignments} | {"seed": seed}
    overrides = {"studies": {options.study: keys}}
    overrides |= {"mirror": options.mirror} if options.mirror else {}
    config = merge_configs([read_config(options.config_file), overrides])
    return load_settings(config, [options.config_file])


def load_cached_cohort(
    name: str, settings: Settings, downloader: Downloader, directory: Path
) -> Cohort:
    path = directory / f"{name}.pkl"
    if not path.exists():
        save_pickle(load_cohort(name, settings.get_cohort(name), downloader), path)
    return load_pickle(path)


def measure_seed(options: argparse.Namespace, seed: int) -> dict[str, Any]:
    path = options.directory / options.study / f"{seed}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        settings = load_seed_settings(options, seed)
        study = settings.studies[options.study]
        create_downloader = partial(Downloader, options.directory / "downloads", settings.mirror)
        cohorts = [
            load_cached_cohort(name, settings, create_downloader(), options.directory)
            for name in study.cohorts
        ]
        preselected = settings.list_preselected(study)
        context = RunContext(
            cohorts, preselected, create_downloader, settings.mygene, 1, lambda _: None
        )
        result = measure_study(CachingStudyRun(study, context), options.baselines)
        path.write_text(json.dumps(result._asdict()))
    return json.loads(path.read_text())


def summarise_figures(figures: pd.DataFrame) -> pd.DataFrame:
    """`figures` has a row for each seed. A test is reversed if its hazard ratio is below 1."""
    summary = figures.agg(["count", "mean", "std", "median", "min", "max"]).T
    summary["at most 0.05"] = figures.filter(regex=r"^(\w+_)?p ").le(0.05).sum()
    p_values = figures.filter(regex="^logrank_p ")
    ratios = figures.reindex(columns=p_values.columns.str.replace("logrank_p", "hazard_ratio"))
    summary["of those, reversed"] = (p_values.le(0.05) & ratios.lt(1).to_numpy()).sum()
    summary["above 0"] = figures.filter(like="_lead ").gt(0).sum()
    return summary.sort_index()


def count_wins(figures: pd.DataFrame) -> pd.DataFrame:
    """Count the seeds in which the column's model has a higher held-out C-index than the row's."""
    prefix = "c_index held_out "
    indices = figures.filter(like=prefix).rename(columns=lambda name: name.removeprefix(prefix))
    return pd.DataFrame({model: indices.lt(indices[model], axis=0).sum() for model in indices})


def summarise_genes(gene_lists: pd.Series, symbols: list[str]) -> dict[str, Any]:
    """`gene_lists` has one model's symbols for each seed."""
    counts = gene_lists.explode().value_counts()
    overlaps = gene_lists.map(lambda genes: len(set(genes) & set(symbols)))
    return {
        "distinct lists": gene_lists.map(frozenset).nunique(),
        "most frequent": counts.head(LISTED_GENE_COUNT).to_dict(),
        "of --genes": counts[counts.index.isin(symbols)].to_dict(),
        "of --genes in one seed": overlaps.agg(["median", "min", "max"]).to_dict(),
    }


def main(arguments: list[str] | None = None) -> None:
    options = parse_options(arguments)
    with threadpool_limits(1):
        results = [measure_seed(options, seed) for seed in range(1, options.seeds + 1)]
    figures = pd.DataFrame(result["figures"] for result in results)
    print(f"Over {options.seeds} seeds\n{summarise_figures(figures).round(4).to_string()}")
    print(f"\nSeeds with the column's model ahead of the row's\n{count_wins(figures).to_string()}")
    print("\nSeeds with each gene")
    for model, gene_lists in pd.DataFrame(result["genes"] for result in results).items():
        print(model, summarise_genes(gene_lists.dropna(), options.genes))


if __name__ == "__main__":
    main()
