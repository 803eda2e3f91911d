"""Patients who appear twice, in one cohort or in two."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from rrsf._utils.frames import mask_members, reindex_columns
from rrsf._utils.threads import map_concurrently
from rrsf.cohort.cohort import Cohort
from rrsf.study.duplicates.identifiers import match_accessions, match_local_codes
from rrsf.study.duplicates.profiles import Profiles, compute_profiles, match_profiles
from rrsf.study.duplicates.records import ComparedField, match_records
from rrsf.study.duplicates.replicates import find_replicates

COLUMNS = ["cohort_a", "sample_a", "cohort_b", "sample_b", "evidence"]
Row = tuple[str, str, str, str, str]
MAX_COMPARED_GENES = 50
MIN_GENES = 10
ROUNDING_TOLERANCE = 0.015  # of a gene's interquartile range


def find_duplicates(cohorts: Sequence[Cohort], only_first: bool = False) -> pd.DataFrame:
    """One row for each pair of samples from one patient, with the `evidence` for it in words.

    `cohort_a` does not come after `cohort_b` in `cohorts`. With `only_first`, the rows are complete
    only for the patients of `cohorts[0]`: two other cohorts are compared if either is linked to it.
    """
    profiles = compute_profiles([cohort.expression for cohort in cohorts])

    def compare_cohorts(pair: tuple[int, int]) -> list[Row]:
        i, j = pair
        evidence = _iter_evidence(cohorts[i], cohorts[j], (profiles[i], profiles[j]))
        return list(_find_duplicate_pairs(cohorts[i], cohorts[j], evidence))

    pairs = list(combinations_with_replacement(range(len(cohorts)), 2))
    linked = {0} if only_first else set(range(len(cohorts)))
    found: dict[tuple[int, int], list[Row]] = {}
    while pending := [pair for pair in pairs if pair not in found and linked.intersection(pair)]:
        found |= zip(pending, map_concurrently(compare_cohorts, pending), strict=True)
        linked.update(*(pair for pair in pending if found[pair]))
    rows = [row for pair in sorted(found) for row in found[pair]]
    return pd.DataFrame(rows, columns=COLUMNS)


def group_by_patient(duplicates: pd.DataFrame) -> list[set[tuple[str, str]]]:
    """The (cohort, sample) pairs of each patient: the connected components of `duplicates`."""
    patients = DisjointSet()
    for cohort_a, sample_a, cohort_b, sample_b, _ in duplicates.itertuples(index=False):
        patients.add((cohort_a, sample_a))
        patients.add((cohort_b, sample_b))
        patients.merge((cohort_a, sample_a), (cohort_b, sample_b))
    return patients.subsets()


def _find_duplicate_pairs(
    first: Cohort, second: Cohort, matches: Iterator[tuple[str, np.ndarray]]
) -> Iterator[Row]:
    first_samples = first.expression.index
    second_samples = second.expression.index
    if first_samples.empty or second_samples.empty:
        return
    evidence_by_pair: dict[tuple[int, int], list[str]] = {}
    for evidence, is_match in matches:
        if first is second:
            is_match = np.triu(is_match | is_match.T, 1)
        linked_rows = {i for i, _ in evidence_by_pair}
        linked_columns = {j for _, j in evidence_by_pair}
        for i, j in np.argwhere(is_match).tolist():
            # Weaker evidence does not link two samples that are both already matched.
            if (i, j) in evidence_by_pair or i not in linked_rows or j not in linked_columns:
                evidence_by_pair.setdefault((i, j), []).append(evidence)
    for (i, j), reasons in sorted(evidence_by_pair.items()):
        yield (
            first.name,
            first_samples[i],
            second.name,
            second_samples[j],
            "; ".join(dict.fromkeys(reasons)),
        )


def _iter_evidence(
    first: Cohort, second: Cohort, profiles: tuple[Profiles, Profiles]
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each type of evidence, strongest first, with the mask of sample pairs that it links."""
    first_samples = first.expression.index
    second_samples = second.expression.index
    yield "same identifier", match_accessions(first_samples, second_samples)
    same_name = None
    if first is not second:
        same_name, significant_matches = match_local_codes(first_samples, second_samples)
        yield "same identifier", significant_matches
    is_copy = _match_expression(first.expression, second.expression)
    yield "same expression", is_copy
    is_unrelated = np.zeros_like(is_copy)
    if first is not second:
        is_same_tumour, is_unrelated = match_profiles(*profiles)
        yield "matching expression profile", is_same_tumour & ~is_copy
    for match in match_records(first, second, same_name):
        yield match.evidence, match.pairs & ~is_unrelated
    if first is second:
        yield "same time, event; most similar expression", find_replicates(first)


def _match_expression(first: pd.DataFrame, second: pd.DataFrame) -> np.ndarray:
    """A mask of sample pairs equal up to rounding. Correlation alone is not evidence."""
    is_match = np.zeros((len(first), len(second)), bool)
    shared = first.columns[mask_members(first.columns, second.columns)]
    shared = shared[:: max(1, len(shared) // (20 * MAX_COMPARED_GENES))]
    # A gene with few distinct values, such as one that is mostly zero, separates few samples.
    ordered = np.sort(reindex_columns(first, shared).to_numpy(float), axis=0)
    distinct_counts = pd.Series(1 + (ordered[1:] > ordered[:-1]).sum(axis=0), shared)
    genes = distinct_counts[distinct_counts > 1].nlargest(MAX_COMPARED_GENES).index
    if len(genes) < MIN_GENES:
        return is_match
    first_values, second_values = (
        reindex_columns(table, genes).to_numpy(float).T for table in (first, second)
    )
    tolerance = ROUNDING_TOLERANCE * np.ptp(
        np.nanquantile(first_values, [0.25, 0.75], axis=1), axis=0
    )
    i, j = np.nonzero(
        ~ComparedField(first_values[0], second_values[0], tolerance[0]).find_differences()
    )
    for a, b, gene_tolerance in zip(first_values, second_values, tolerance, strict=True):
        kept = ~(np.abs(a[i] - b[j]) > gene_tolerance)
        i = i[kept]
        j = j[kept]
    # Missing values, and those at a gene's floor, agree in any two samples.
    informative = ~np.isnan(first_values[:, i] - second_values[:, j]) & (
        first_values[:, i] > np.nanmin(first_values, 1)[:, None]
    )
    is_match[i, j] = informative.sum(axis=0) >= MIN_GENES
    return is_match
