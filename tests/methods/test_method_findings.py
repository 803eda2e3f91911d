from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from rrsf.methods.meta_analysis import report as meta_analysis
from rrsf.methods.pathway_forest import report as pathway_forest
from rrsf.report.content import Finding, Results
from rrsf.report.method_findings import summarise_tests


@pytest.mark.parametrize(
    ("rows", "is_supported", "expected"),
    [
        ([(1, 0.04, True)], True, "It works. Significant: a, P = 0.04."),
        ([(1, 0.04, True), (1, 0.5, True)], False, "Not significant: a, P = 0.08; b, P = 1."),
        ([(1, 0.01, True), (-1, 0.3, True)], True, "Not significant: b, P = 0.6."),
        ([(1, 0.001, True), (-1, 0.01, True)], False, "opposite direction: b, P = 0.02."),
        ([(1, 0.0002, True)], True, "a, P \N{LESS-THAN OR EQUAL TO} 0.0002."),
        ([(-1, 0.001, True)], False, "It is not shown that it works."),
        ([(1, 0.001, False), (0, np.nan, True)], False, "No independent test: a; b."),
    ],
)
def test_a_family_of_tests_is_adjusted_and_lists_conflicting_results(rows, is_supported, expected):
    columns = ["direction", "permutation_p", "independent"]
    tests = pd.DataFrame(rows, list("ab")[: len(rows)], columns)
    finding = summarise_tests("works", "it works", tests, lambda row: row.name)
    assert finding.is_supported is is_supported
    assert expected in finding.text


def get_finding(findings):
    (finding,) = (item for item in findings if isinstance(item, Finding))
    return finding


@pytest.mark.parametrize("preselected", [[], ["a"]])
def test_the_screens_finding_counts_opposed_genes_and_needs_unselected_genes(preselected):
    z = {"z_a": [5, 5, -5, 1], "z_b": [1, -1, 3, -3]}
    tables = {
        "meta_screen": pd.DataFrame(z).assign(cohorts=2, significant=[True, True, True, False]),
        "meta_counts": pd.DataFrame([{"screened": 4, "significant": 3, "forest": 3, "lasso": 1}]),
        "meta_genes": pd.DataFrame({"symbol": ["A"], "both": True}),
    }
    results = Results("study", SimpleNamespace(fdr=0.2, train=["a", "b"]), tables, preselected)
    finding = get_finding(meta_analysis._iter_findings(results))
    assert (finding.is_supported, finding.alpha) == (not preselected, 0.2)
    assert "For 2 of them another cohort points the other way, for 1 with" in finding.text


@pytest.mark.parametrize(("p", "expected"), [(0.05, "predictors, second is"), (0.075, "No pred")])
def test_the_importance_finding_requires_a_significant_adjusted_p(p, expected):
    tables = {
        "pathway_importance": pd.DataFrame(
            {"predictor": ["first", "second"], "adjusted_p": [1, p]}
        ),
        "pathway_errors": pd.DataFrame(columns=["role", "error", "model"]),
        "cohorts": pd.DataFrame({"role": ["train"]}),
    }
    results = Results("study", SimpleNamespace(protocol="honest", train=["a"]), tables)
    finding = get_finding(pathway_forest._iter_findings(results))
    assert finding.is_supported is (p <= finding.alpha)
    assert expected in finding.text
