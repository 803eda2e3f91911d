"""Helpers for the methods' findings: multiple-test adjustment and preselected cohorts."""

from collections.abc import Callable

import pandas as pd

from rrsf.report.content import ALPHA, Finding, Results
from rrsf.report.text import format_list, format_p_value
from rrsf.survival.permutation_tests import MIN_P

SIGNIFICANCE_LEVEL = 2 * ALPHA
"""The threshold of a two-sided, Bonferroni-adjusted P-value."""


def summarise_tests(
    claim: str,
    statement: str,
    tests: pd.DataFrame,
    describe_test: Callable[[pd.Series], str],
    direction: int = 1,
    alpha: float = ALPHA,
) -> Finding:
    """Support `statement` if a test is significant in `direction` and none in the opposite one.

    `tests` has `independent`, `direction` and `permutation_p`. Rows that are not independent, or
    have no P-value, are described but do not affect `is_supported`.
    """
    is_testable = tests["independent"].astype(bool) & tests["permutation_p"].notna()
    adjusted_p = (tests["permutation_p"] * is_testable.sum()).clip(upper=1).where(is_testable)
    is_significant = adjusted_p <= SIGNIFICANCE_LEVEL
    agrees = is_significant & (tests["direction"] == direction)
    disagrees = is_significant & ~agrees
    is_supported = bool(agrees.any() and not disagrees.any())
    if is_supported:
        sentences = [f"{statement[0].upper()}{statement[1:]}."]
    elif agrees.any():
        sentences = [f"The held-out patients disagree on whether {statement}."]
    else:
        sentences = [f"It is not shown that {statement}."]
    groups = {
        "Significant": agrees,
        "Significant in the opposite direction": disagrees,
        "Not significant": is_testable & ~is_significant,
        "No independent test": ~is_testable,
    }
    for heading, is_member in groups.items():
        clauses = [
            describe_test(row) + _format_adjusted_p(p, row["permutation_p"])
            for (_, row), p in zip(tests[is_member].iterrows(), adjusted_p[is_member], strict=True)
        ]
        sentences += [f"{heading}: {'; '.join(clauses)}."] * bool(clauses)
    if is_testable.any():
        adjustment = f", adjusted for {is_testable.sum()} tests" * bool(is_testable.sum() > 1)
        sentences.append(f"P is by permutation within cohorts{adjustment}.")
    return Finding(claim, is_supported, " ".join(sentences), alpha)


def _format_adjusted_p(adjusted_p: float, permutation_p: float) -> str:
    if pd.isna(adjusted_p):
        return ""
    is_bound = permutation_p <= MIN_P
    return ", " + format_p_value(adjusted_p).replace(
        "=", "\N{LESS-THAN OR EQUAL TO}" if is_bound else "="
    )


def describe_preselection(results: Results) -> str:
    """Return why tests on the training data are invalid, or "" if no cohort was preselected."""
    cohorts = [cohort for cohort in results.study.train if cohort in results.preselected]
    reason = f" This is no test: the genes of {format_list(cohorts)} were preselected on outcome."
    return reason * bool(cohorts)
