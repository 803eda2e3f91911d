"""The signature's margins on a finished leaderboard, and under unfavourable conditions.

    python benchmarks/signature.py CONFIG_FILE DIRECTORY [--seeds 3] [--gene-sets hallmark.gmt]

DIRECTORY is where the leaderboard ran, with `prior`, both `designs` and `screen_lasso`. A figure
is a mean over training cohorts, then validation cohorts, then cancers. Its 95% interval resamples
each cancer's cohorts, alike for all models, and so covers the choice of training patients too.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from rrsf._utils.seeds import create_rng
from rrsf.io.results import read_result
from rrsf.io.work_files import load_pickle
from rrsf.leaderboard.config import Pair
from rrsf.leaderboard.pairs import PairPreparer
from rrsf.learners import signature
from rrsf.learners.fitted import FittedModel
from rrsf.learners.prior import Prior
from rrsf.learners.registry import fit_learner
from rrsf.settings.load import load_settings, read_config
from rrsf.study.dataset import Dataset
from rrsf.survival.concordance import concordance_index

LIST_SIZES = range(50, 251)
LISTS_PER_COHORT = 4
LARGE_EVENT_COUNT = 100
RESAMPLES = 4000
BASELINE = "signature_no_prior"
KEYS = ["cancer", "train", "cohort"]


def simulate_null_prior(prior: Prior, others: list[Dataset], rng: np.random.Generator) -> Prior:
    """Z-scores of random outcomes in `others`: correlated between genes as real z-scores are."""
    columns = {}
    for name in prior.z_scores:
        expression = others[rng.integers(len(others))].expression
        columns[name] = rng.normal(size=len(expression)) @ expression / np.sqrt(len(expression))
    return replace(prior, z_scores=pd.DataFrame(columns))


def degrade_prior(prior: Prior, others: list[Dataset], name: str) -> dict[str, Prior]:
    rng = create_rng(1, "degrade", name)
    z_scores = prior.z_scores
    return {
        "no_own_column": Prior(z_scores.drop(columns=list(prior.target_columns)), ()),
        "shuffled_genes": replace(
            prior, z_scores=z_scores.set_axis(rng.permutation(z_scores.index))
        ),
        "random_outcomes": simulate_null_prior(prior, others, rng),
        "inverted": replace(prior, z_scores=-z_scores),
    }


def iter_models(
    training: Dataset, priors: dict[str, Prior], gene_sets: list[set[str]], seed_count: int
) -> Iterator[tuple[str, FittedModel]]:
    """Yield the models that the leaderboard lacks. Those of one name are averaged."""
    for name, prior in priors.items():
        yield name, signature.fit_signature(training, 10, 1, prior)
    for seed in range(2, seed_count + 1):
        yield f"screen_lasso_seed_{seed}", fit_learner("screen_lasso", training, seed)
    lists = (training.genes.index[training.genes["symbol"].isin(genes)] for genes in gene_sets)
    for genes in islice((genes for genes in lists if len(genes) in LIST_SIZES), LISTS_PER_COHORT):
        listed = training.select_genes(genes)
        yield "list_signature", signature.fit_signature(listed, 10, 1, priors["recomputed"])
        yield f"list_{BASELINE}", signature.fit_signature(listed, 10, 1)
        for name in ("ridge", "screen_lasso"):
            yield f"list_{name}", fit_learner(name, listed, 1)


def iter_scores(
    preparer: PairPreparer, pairs: list[Pair], gene_sets: list[set[str]], seed_count: int
) -> Iterator[tuple[str, str, str, str, float]]:
    """Yield the `KEYS`, the model and the C-index for `pairs`, which share a training cohort."""
    (train,) = pairs[0].train
    datasets = [preparer.prepare(pair) for pair in pairs]
    prior = preparer.data.prior
    priors = {"recomputed": prior} | degrade_prior(prior, [other for _, other in datasets], train)
    shuffled = [gene_sets[i] for i in create_rng(1, "lists", train).permutation(len(gene_sets))]
    models = {}
    for pair, (training, validation) in zip(pairs, datasets, strict=True):
        genes = tuple(training.genes.index.tolist())
        if genes not in models:
            models[genes] = list(iter_models(training, priors, shuffled, seed_count))
        for name, model in models[genes]:
            c_index = concordance_index(validation.y, model.predict_risk(validation))
            yield pair.cancer, train, pair.cohort, name, c_index


def bootstrap_means(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By cancer and for `all`: the mean of each column of `scores`, then its replicates.

    A Bayesian bootstrap gives each cohort a random weight, as training and as validation cohort.
    Unlike drawing cohorts, it leaves no resample without a pair.
    """
    means = {}
    for cancer, rows in scores.groupby("cancer", sort=False):
        pairs = rows.index.to_frame()
        names = pd.Index(sorted({*pairs["train"], *pairs["cohort"]}))
        draws = create_rng(1, "cohorts", cancer).exponential(size=(RESAMPLES, len(names)))
        weights = np.vstack([np.ones(len(names)), draws])
        by_cohort = []
        for _, group in rows.groupby("cohort"):
            training_weights = weights[:, names.get_indexer(group.index.get_level_values("train"))]
            by_cohort.append(training_weights @ group.to_numpy() / training_weights.sum(1)[:, None])
        validation_weights = weights[:, names.isin(pairs["cohort"])]
        total = np.einsum("rv,vrm->rm", validation_weights, np.array(by_cohort))
        means[cancer] = pd.DataFrame(
            total / validation_weights.sum(1)[:, None], columns=rows.columns
        )
    return means | {"all": sum(means.values()) / len(means)}


def format_interval(replicates: pd.Series, spec: str) -> str:
    low, high = replicates[1:].quantile([0.025, 0.975])
    return f"{replicates[0]:{spec}} ({low:{spec}} to {high:{spec}})"


def print_summary(title: str, scores: pd.DataFrame, baseline: str) -> None:
    means = bootstrap_means(scores)
    table = pd.DataFrame({cancer: table.iloc[0] for cancer, table in means.items()}).round(3)
    margins = {
        cancer: table.sub(table[baseline], axis=0).apply(format_interval, spec="+.3f")
        for cancer, table in means.items()
    }
    print(f"\n{title}: {len(scores)} pairs\n{table.to_string()}")
    print(f"Less {baseline}:\n{pd.DataFrame(margins).to_string()}")
    if {"signature", "screen_lasso"} <= set(scores):
        excess = means["all"] - 0.5
        ratio = format_interval(excess["signature"] / excess["screen_lasso"], ".2f")
        print(f"The signature's C-index less 0.5, as a multiple of screen_lasso's: {ratio}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("config_file", type=Path)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--seeds", type=int, default=3, help="of screen_lasso")
    parser.add_argument("--gene-sets", type=Path, help="a GMT file of gene symbols")
    options = parser.parse_args()
    leaderboard = load_settings(read_config(options.config_file), [options.config_file]).leaderboard
    results = options.directory / "results/leaderboard"
    transfers = read_result(results / "tables/transfers.tsv")
    single = transfers.query("design == 'one_cohort'")
    pairs = single.query("model == 'signature'")
    lines = options.gene_sets.read_text().splitlines() if options.gene_sets else []
    gene_sets = [set(line.split("\t")[2:]) for line in lines]

    signature.N_FOLDS = 2  # folds only scale the coefficients, which changes no C-index
    added = []
    for cancer, rows in pairs.groupby("cancer", sort=False):
        preparer = PairPreparer(load_pickle(results / f"work/cancers/{cancer}.pkl"), leaderboard)
        for train, cohorts in rows.groupby("train")["cohort"]:
            training_pairs = [Pair(cancer, "one_cohort", (train,), cohort) for cohort in cohorts]
            added += iter_scores(preparer, training_pairs, gene_sets, options.seeds)
    scores = pd.concat([single, pd.DataFrame(added, columns=[*KEYS, "model", "c_index"])])
    scores = scores.pivot_table("c_index", KEYS, "model", sort=False)
    scores.to_csv(options.directory / "signature_scores.tsv", sep="\t")
    print_summaries(scores, transfers)


def print_summaries(scores: pd.DataFrame, transfers: pd.DataFrame) -> None:
    difference = (scores.pop("recomputed") - scores["signature"]).abs().max()
    print(f"Largest difference from the leaderboard's C-index of the signature: {difference:.4f}")
    seed_columns = scores.filter(regex="^screen_lasso")
    print("screen_lasso by seed:", bootstrap_means(seed_columns)["all"].iloc[0].round(3).tolist())
    scores = scores.drop(columns=seed_columns.columns).assign(
        screen_lasso=seed_columns.mean(axis=1)
    )
    in_lists = scores.filter(regex="^list_")
    scores = scores.drop(columns=in_lists.columns)

    # Each pair gets the pooled C-index of its validation cohort, so the margins stay paired.
    pooled = transfers.query("design == 'other_cohorts'")
    pooled = pooled.pivot(index="cohort", columns="model", values="c_index").add_prefix("pooled_")
    print_summary("All training cohorts", scores.join(pooled, on="cohort"), BASELINE)
    large = transfers.query("training_events > @LARGE_EVENT_COUNT")["train"]
    title = f"Training cohorts above {LARGE_EVENT_COUNT} events"
    print_summary(title, scores[scores.index.isin(large, "train")], BASELINE)
    if not in_lists.empty:
        in_lists = in_lists.dropna().rename(columns=lambda name: name.removeprefix("list_"))
        print_summary("Within gene lists", in_lists, BASELINE)


if __name__ == "__main__":
    main()
