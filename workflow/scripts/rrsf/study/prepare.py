"""Preparing a study's training and held-out datasets from its cohorts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rrsf._utils.errors import InputError
from rrsf._utils.frames import mask_members, reindex_columns, subtract_names
from rrsf._utils.seeds import create_rng
from rrsf._utils.threads import map_concurrently
from rrsf.cohort.baseline_variables import sort_by_priority
from rrsf.cohort.cohort import Cohort
from rrsf.config.preparation import PreparationConfig
from rrsf.io.cells import format_truncated_list
from rrsf.preprocessing.standardise import MIN_BATCH_SIZE, GeneScaler, fit_combat_scalers
from rrsf.study.dataset import Dataset, Role
from rrsf.study.duplicates.search import find_duplicates
from rrsf.study.harmonise import harmonise_covariates
from rrsf.study.selection import (
    SampleSelection,
    draw_test_split,
    drop_prior_patients,
    select_samples,
)

MIN_GENES = 10
MIN_PATIENTS = {"train": 20, "test": 5, "validation": MIN_BATCH_SIZE}
MIN_EVENTS = {"train": 8, "test": 1, "validation": 1}


class PreparedStudy(NamedTuple):
    training: Dataset
    held_out: list[Dataset]
    tables: dict[str, pd.DataFrame]
    """`quality`, `accounting`, `duplicates` and `sources`."""


def prepare_study(
    cohorts: Sequence[Cohort],
    config: PreparationConfig,
    preselected: Sequence[str] = (),
    cohorts_in_prior: Sequence[str] = (),
) -> PreparedStudy:
    """Choose genes and patients, split, and standardise. Genes must have common names already.

    `preselected` names the cohorts whose genes were selected using their outcomes, and
    `cohorts_in_prior` those whose known TCGA patients are in the study's prior.
    """
    duplicates = find_duplicates(cohorts)
    cohorts = harmonise_covariates(cohorts, config.train, config.covariates)
    all_selections = select_samples(cohorts, config, duplicates)
    selections = _drop_exhausted_cohorts(all_selections, config.optional)
    config = replace(config, train=[name for name in config.train if name in selections])
    training_selections = [selections[name] for name in config.train]
    genes = _choose_genes(list(selections.values()), config)
    draw_test_split(selections, config)
    drop_prior_patients(selections, duplicates, [c for c in cohorts if c.name in cohorts_in_prior])
    overlapping = [name for name, selection in selections.items() if selection.overlaps_training]

    batches = {
        selection.cohort.name: selection.get_expression("train")
        for selection in training_selections
    }
    if config.batch_correction == "combat" and len(batches) > 1:
        scalers = fit_combat_scalers(
            {name: reindex_columns(batch, genes.index) for name, batch in batches.items()}
        )
    else:
        scalers = {
            name: GeneScaler.fit(batch).select_genes(genes.index) for name, batch in batches.items()
        }
    del batches
    builder = _DatasetBuilder(genes, config, dependent_cohorts={*preselected, *overlapping})
    name = config.train[0] if len(training_selections) == 1 else "training"
    training = builder.build_dataset(name, "train", training_selections, scalers)
    held_out = []
    if config.test_fraction:
        name = f"{name}_test" if len(training_selections) == 1 else "test"
        held_out.append(builder.build_dataset(name, "test", training_selections, scalers))
    validated = [selection for name, selection in selections.items() if name not in config.train]
    held_out += map_concurrently(builder.build_validation, validated)
    if config.permute_outcomes:
        training = _permute_outcomes(training, create_rng(config.seed, "permutation"))
    tables = build_preparation_tables(list(all_selections.values()), genes, duplicates)
    return PreparedStudy(training, held_out, tables)


def build_validation_dataset(selection: SampleSelection, genes: pd.DataFrame) -> Dataset:
    """Build the validation dataset of a cohort that was not in the study."""
    return _DatasetBuilder(genes, PreparationConfig(train=[]), set()).build_validation(selection)


def _drop_exhausted_cohorts(
    selections: dict[str, SampleSelection], optional: Sequence[str]
) -> dict[str, SampleSelection]:
    """Leave out the `optional` cohorts that other cohorts have taken nearly all patients from."""
    for name in optional:
        selection = selections[name]
        samples = selection.roles.index
        if len(samples) < MIN_BATCH_SIZE or not selection.outcome.loc[samples, "event"].any():
            selection.drop("too few patients or events remain to use the cohort", samples)
    return {
        name: selection
        for name, selection in selections.items()
        if name not in optional or len(selection.roles)
    }


def _find_eligible_genes(selections: list[SampleSelection], config: PreparationConfig) -> pd.Index:
    """The genes that `config.genes` admits. ComBat needs each in every training cohort."""
    training = [selection for selection in selections if selection.role == "train"]
    patient_counts = pd.concat(
        pd.Series(len(selection.roles), selection.cohort.expression.columns)
        for selection in training
    )
    is_partial = config.genes == "most" and config.batch_correction != "combat"
    min_count = sum(len(selection.roles) for selection in training) / (2 if is_partial else 1)
    totals = patient_counts.groupby(level=0).sum()
    genes = totals.index[totals >= min_count]
    for selection in selections:
        is_required = not is_partial if selection.role == "train" else config.genes != "training"
        if is_required:
            genes = genes[mask_members(genes, selection.cohort.expression.columns)]
    return genes.rename("gene")


def _choose_genes(selections: list[SampleSelection], config: PreparationConfig) -> pd.DataFrame:
    """Choose and annotate the study's genes."""
    gene_lists = {
        selection.cohort.name: selection.cohort.expression.columns for selection in selections
    }
    genes = _find_eligible_genes(selections, config)
    min_shared_count = min(mask_members(genes, names).sum() for names in gene_lists.values())
    if min_shared_count < max(2, min(MIN_GENES, *map(len, gene_lists.values()))):
        examples = "; ".join(
            f"{name} has {format_truncated_list(gene_list, 3)}"
            for name, gene_list in gene_lists.items()
        )
        raise InputError(
            f"Too few shared genes: the cohorts have {min_shared_count} in common ({examples}). "
            "Check that they name genes and not probes, or leave out the cohort that differs."
        )
    annotation = pd.concat([selection.cohort.genes for selection in selections])
    annotation = annotation.groupby(level=0).first()
    annotation = annotation.reindex(index=genes, columns=["symbol", "kind", "measured_as"])
    annotation = annotation.astype(object)
    for selection in selections:
        selection.keep_genes(genes)
    names = annotation[["symbol", "measured_as"]]
    return annotation.assign(**names.where(names.notna(), genes.to_series(), axis=0))


@dataclass(frozen=True)
class _DatasetBuilder:
    genes: pd.DataFrame
    config: PreparationConfig
    dependent_cohorts: set[str]

    def _order_covariates(self, names: pd.Index) -> list[str]:
        if self.config.covariates is None:
            return sort_by_priority(names)
        return [name for name in dict.fromkeys(self.config.covariates) if name in names]

    def build_validation(self, selection: SampleSelection) -> Dataset:
        name = selection.cohort.name
        scaler = GeneScaler.fit(selection.get_expression("validation")).select_genes(
            self.genes.index
        )
        return self.build_dataset(name, "validation", [selection], {name: scaler})

    def build_dataset(
        self,
        name: str,
        role: Role,
        selections: list[SampleSelection],
        scalers: dict[str, GeneScaler],
    ) -> Dataset:
        """The patients of `selections` in `role`, each standardised by their cohort's scaler."""
        rows = {selection.cohort.name: selection.get_samples(role) for selection in selections}
        origin = pd.concat(pd.Series(cohort, samples) for cohort, samples in rows.items())
        # Different cohorts may use the same sample names.
        has_name_collision = origin.index.has_duplicates
        index = pd.Index(
            origin + ":" + origin.index if has_name_collision else origin.index, name="sample"
        )

        def stack_selected_rows(tables: list[pd.DataFrame]) -> pd.DataFrame:
            selected = [
                table.reindex(samples) for table, samples in zip(tables, rows.values(), strict=True)
            ]
            return _stack_tables(selected).set_axis(index)

        cohorts = [selection.cohort for selection in selections]
        empty_outcome = pd.DataFrame({"time": [], "event": []})
        endpoint_types = dict.fromkeys(
            endpoint_type for cohort in cohorts for endpoint_type in cohort.endpoints
        )
        z_scores = [
            scalers[selection.cohort.name].standardise(selection.get_expression(role))
            for selection in selections
        ]
        covariates = stack_selected_rows([cohort.covariates for cohort in cohorts])
        dataset = Dataset(
            expression=pd.concat(z_scores).set_axis(index),
            genes=self.genes,
            covariates=covariates[self._order_covariates(covariates.columns)],
            origin=origin.set_axis(index),
            mean=pd.DataFrame({cohort: scaler.mean for cohort, scaler in scalers.items()}).T,
            std=pd.DataFrame(
                {
                    cohort: scaler.std.where(scaler.mean.notna())
                    for cohort, scaler in scalers.items()
                }
            ).T,
            name=name,
            role=role,
            outcome=stack_selected_rows([selection.outcome for selection in selections]),
            endpoint=next(
                (selection.endpoint for selection in selections if selection.endpoint), None
            ),
            endpoints={
                endpoint_type: stack_selected_rows(
                    [cohort.endpoints.get(endpoint_type, empty_outcome) for cohort in cohorts]
                )
                for endpoint_type in endpoint_types
            },
            labels=stack_selected_rows([cohort.labels for cohort in cohorts]),
            independent=role != "train" and self.dependent_cohorts.isdisjoint(rows),
        )
        _check_size(dataset, needs_events=not self.config.labels)
        return dataset


def _stack_tables(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate `tables` by row. A column that is not numeric in all becomes categorical."""
    table = pd.concat([table.astype(object) for table in tables])
    categorical_columns = {
        name for source_table in tables for name in source_table.select_dtypes(exclude="number")
    }
    for name in categorical_columns:
        text = table[name].map(lambda v: f"{v:g}" if isinstance(v, float) else v, "ignore")
        table[name] = text.astype("category")
    return table.astype(dict.fromkeys(set(table) - categorical_columns, float))


def _check_size(dataset: Dataset, needs_events: bool) -> None:
    event_count = int(dataset.outcome["event"].sum())
    min_events = MIN_EVENTS[dataset.role] * needs_events
    if len(dataset) < MIN_PATIENTS[dataset.role] or event_count < min_events:
        purpose = {"train": "training", "test": "a test split", "validation": "validation"}
        raise InputError(
            f"Too few patients or events: {dataset.name} is left with {len(dataset)} patients and "
            f"{event_count} events, and {purpose[dataset.role]} needs {MIN_PATIENTS[dataset.role]} "
            f"and {min_events}. Check its `event` coding, its filters and `test_fraction`, and "
            "that it does not repeat the patients of another cohort, who count only once."
        )


def _permute_outcomes(dataset: Dataset, rng: np.random.Generator) -> Dataset:
    order = np.arange(len(dataset))
    for rows in dataset.origin.groupby(dataset.origin).indices.values():
        order[rows] = rng.permutation(rows)
    permuted = dataset.take(order)
    index = dataset.expression.index
    return replace(
        dataset,
        outcome=permuted.outcome.set_axis(index),
        endpoints={
            endpoint_type: table.set_axis(index)
            for endpoint_type, table in permuted.endpoints.items()
        },
        labels=permuted.labels.set_axis(index),
    )


def build_preparation_tables(
    selections: list[SampleSelection], genes: pd.DataFrame, duplicates: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    gene_occurrences = pd.concat(
        [selection.cohort.expression.columns.to_series() for selection in selections]
    )
    missing_from_one_cohort = (
        gene_occurrences.value_counts().loc[lambda n: n == len(selections) - 1].index
    )
    quality = [
        selection.summarise_quality()
        | {
            "genes_used": mask_members(genes.index, selection.cohort.expression.columns).sum(),
            # The number of genes that the study would gain without this cohort.
            "genes_cost": len(
                subtract_names(missing_from_one_cohort, selection.cohort.expression.columns)
            ),
        }
        for selection in selections
    ]
    sources = [
        {"cohort": selection.cohort.name} | source
        for selection in selections
        for source in selection.cohort.sources
    ]
    return {
        "quality": pd.DataFrame(quality),
        "accounting": pd.concat([selection.build_log_table() for selection in selections]),
        "duplicates": duplicates,
        "sources": pd.DataFrame(sources, columns=["cohort", "source", "sha256", "date"]),
    }
