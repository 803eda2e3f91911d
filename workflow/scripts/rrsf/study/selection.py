"""Selecting each cohort's patients for a study, and assigning their roles."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rrsf._utils.errors import InputError
from rrsf._utils.frames import subtract_names
from rrsf._utils.seeds import create_rng
from rrsf._utils.threads import map_concurrently
from rrsf.cohort.cohort import Cohort
from rrsf.cohort.filter_log import FilterLog
from rrsf.cohort.quality import compute_median_follow_up, score_outliers
from rrsf.config.preparation import PreparationConfig
from rrsf.io.cells import format_truncated_list
from rrsf.study.duplicates.search import find_duplicates, group_by_patient


class SampleSelection:
    """A cohort's remaining patients, with the role of each and a log of those dropped."""

    def __init__(self, cohort: Cohort, endpoint: str | None, role: str) -> None:
        self.cohort = cohort
        self.endpoint = endpoint
        self.role = role
        self.roles = pd.Series(role, cohort.expression.index)
        missing_outcome = pd.DataFrame(np.nan, cohort.expression.index, ["time", "event"])
        self.outcome = cohort.endpoints[endpoint] if endpoint else missing_outcome
        self.outliers = score_outliers(cohort.expression).query("outlier").index
        self.overlaps_training = False
        self.filter_log = FilterLog()
        for unit, count in zip(("samples", "genes"), cohort.expression.shape, strict=True):
            self.filter_log.record(unit, "", count)

    def get_samples(self, role: str) -> pd.Index:
        return self.roles.index[self.roles == role]

    def get_expression(self, role: str) -> pd.DataFrame:
        """With all of the cohort's genes. It is no copy if all patients have `role`."""
        return self.cohort.expression.reindex(self.get_samples(role))

    def drop(self, reason: str, samples: Collection[str]) -> None:
        is_dropped = self.roles.index.isin(samples)
        self.filter_log.drop("samples", reason, self.roles.index[is_dropped])
        self.roles = self.roles[~is_dropped]

    def keep_genes(self, genes: pd.Index) -> None:
        measured_genes = self.cohort.expression.columns
        self.filter_log.drop(
            "genes", "absent from another cohort", subtract_names(measured_genes, genes)
        )
        self.filter_log.add_note(
            "genes", "not measured, taken as average", subtract_names(genes, measured_genes)
        )

    def build_log_table(self) -> pd.DataFrame:
        steps = pd.concat([self.cohort.filter_log, self.filter_log.to_frame().query("step != ''")])
        steps.insert(0, "cohort", self.cohort.name)
        return pd.concat(rows for _, rows in steps.groupby("unit", sort=False))

    def summarise_quality(self) -> dict[str, Any]:
        observed = self.outcome.loc[self.roles.index].dropna()
        time = observed["time"].to_numpy()
        event = observed["event"].to_numpy()
        return {
            "cohort": self.cohort.name,
            "role": self.role,
            "endpoint": self.endpoint,
            "patients": len(self.roles),
            "events": int(event.sum()),
            "median_follow_up": compute_median_follow_up(time, event) if len(observed) else np.nan,
            "held_out": int((self.roles != "train").sum()),
            "outliers": len(self.outliers),
            "genes": self.cohort.expression.shape[1],
        }


def select_samples(
    cohorts: Sequence[Cohort], config: PreparationConfig, duplicates: pd.DataFrame | None = None
) -> dict[str, SampleSelection]:
    """By cohort, the eligible patients, each once. Training cohorts come first.

    `duplicates` is the result of `find_duplicates(cohorts)`, for a caller that already has it.
    """
    _check_labels(cohorts, config.labels)
    primary_endpoint = config.endpoint or next(
        (endpoint_type for cohort in cohorts for endpoint_type in cohort.endpoints), None
    )
    select = partial(_select_eligible_samples, config=config, primary_endpoint=primary_endpoint)
    selections = {
        selection.cohort.name: selection for selection in map_concurrently(select, cohorts)
    }
    duplicates = find_duplicates(cohorts) if duplicates is None else duplicates
    _drop_duplicate_samples(selections, duplicates, config)
    return selections


def _select_eligible_samples(
    cohort: Cohort, config: PreparationConfig, primary_endpoint: str | None
) -> SampleSelection:
    # With labels, a validation cohort may have no endpoint, but not only other endpoint types.
    is_required = not config.labels or (cohort.name not in config.train and bool(cohort.endpoints))
    endpoint = choose_endpoint(cohort, [primary_endpoint, *config.other_endpoints], is_required)
    role = "train" if cohort.name in config.train else "validation"
    selection = SampleSelection(cohort, endpoint, role)
    if not config.labels:
        is_unknown = selection.outcome.isna().any(axis=1)
        selection.drop("outcome unknown", selection.outcome.index[is_unknown])
    if config.outliers == "remove":
        selection.drop("outlying expression", selection.outliers)
    else:
        selection.filter_log.add_note("samples", "outlying expression, kept", selection.outliers)
    return selection


def _drop_duplicate_samples(
    selections: dict[str, SampleSelection], duplicates: pd.DataFrame, config: PreparationConfig
) -> None:
    """Keep each patient's first sample: named cohorts precede optional, validation training."""
    cohort_order = sorted(
        selections, key=lambda name: (name in config.optional, selections[name].role == "train")
    )
    dropped: dict[tuple[str, str], list[str]] = {}
    for samples in group_by_patient(duplicates):
        eligible = [(name, sample) for name, sample in samples if sample in selections[name].roles]
        kept: dict[str, str] = {}  # the cohort of the retained sample, by role
        for name, sample in sorted(eligible, key=lambda pair: (cohort_order.index(pair[0]), pair)):
            role = selections[name].role
            if role == "train" and "validation" in kept and config.keep_overlap:
                selections[kept["validation"]].overlaps_training = True
            elif role == "train" and "validation" in kept:
                reason = f"also a held-out patient of {kept['validation']}"
                dropped.setdefault((name, reason), []).append(sample)
                continue
            if role == "validation" and "train" in kept:
                dropped.setdefault((name, f"also a patient of {kept['train']}"), []).append(sample)
            elif role not in kept:
                kept[role] = name
            elif kept[role] == name:
                dropped.setdefault((name, "further sample of a patient"), []).append(sample)
            else:
                dropped.setdefault((name, f"also a patient of {kept[role]}"), []).append(sample)
    for (name, reason), sample_names in sorted(dropped.items()):
        selections[name].drop(reason, sample_names)


def choose_endpoint(
    cohort: Cohort, endpoint_types: list[str | None], is_required: bool
) -> str | None:
    """The first of `endpoint_types` that `cohort` has."""
    endpoint = next(
        (endpoint_type for endpoint_type in endpoint_types if endpoint_type in cohort.endpoints),
        None,
    )
    if endpoint is None and is_required:
        if not cohort.endpoints:
            raise InputError(f"Cohort {cohort.name} has no outcome. Give its `time` and `event`.")
        raise InputError(
            f"The study's endpoint is {endpoint_types[0]}, but cohort {cohort.name} has only "
            f"{format_truncated_list(cohort.endpoints)}. To use that instead, give the study "
            f"`other_endpoints: [{next(iter(cohort.endpoints))}]`."
        )
    return endpoint


def draw_test_split(selections: dict[str, SampleSelection], config: PreparationConfig) -> None:
    """Draw the test split. No outcome is used."""
    for name in config.train:
        selection = selections[name]
        rng = create_rng(config.seed, "split", config.train.index(name))
        labels = selection.cohort.labels.reindex(
            index=selection.roles.index, columns=[config.stratify]
        )
        # Patients without a label are a stratum too, which `groupby` would drop.
        strata = labels.iloc[:, 0].astype(str).fillna("nan")
        for rows in labels.groupby(strata).indices.values():
            n_test = int(config.test_fraction * len(rows) + 1e-9)
            selection.roles.iloc[rng.permutation(rows)[:n_test]] = "test"


def drop_prior_patients(
    selections: dict[str, SampleSelection], duplicates: pd.DataFrame, cohorts: Sequence[Cohort]
) -> None:
    """Drop the `known_tcga_samples` of `cohorts`, and their duplicates, where they are held out.

    Each of several training cohorts is held out in turn.
    """
    samples = {(cohort.name, sample) for cohort in cohorts for sample in cohort.known_tcga_samples}
    samples = samples.union(*(group for group in group_by_patient(duplicates) if group & samples))
    is_pooled = sum(selection.role == "train" for selection in selections.values()) > 1
    for name, selection in selections.items():
        held_out = selection.roles.index[(selection.roles != "train") | is_pooled]
        dropped = [sample for sample in held_out if (name, sample) in samples]
        selection.drop("also a TCGA patient of the prior", dropped)


def _check_labels(cohorts: Sequence[Cohort], labels: Sequence[str]) -> None:
    available = dict.fromkeys(name for cohort in cohorts for name in cohort.labels)
    if absent := [name for name in labels if name not in available]:
        raise InputError(
            f"No cohort of the study has {absent[0]!r} among its `labels`, which are "
            f"{format_truncated_list(available, 20) or 'none'}. Correct the name, or add it to a "
            "cohort's entry."
        )
