"""Loading real cohorts and raw arrays from minimal entries."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rrsf._utils.errors import InputError
from rrsf.study.duplicates.search import find_duplicates
from tests.cohort.builders import COHORTS_IN_MONTHS, get_log_step, read_real_tables
from tests.synthetic_mirror import SyntheticMirror

COUNTS = {
    "tcga_gbm": (314, 233),
    "gse4412": (85, 59),
    "gse4271": (77, 62),
    "gse53624": (119, 73),
    "gse53622": (60, 33),
    "gse3494": (233, 54),
    "gse6532": (255, 68),
    "gse96058": (400, 48),
    "gse14333": (185, 48),
    "gse17537": (33, 3),
    "gse24549": (83, 43),
    "gse24550": (77, 19),
    "gse33113": (85, 17),
    "tcga_stad": (277, 93),
    "gse62254": (300, 152),
}


@pytest.mark.parametrize("name", COUNTS)
def test_a_real_cohort_loads_unchanged(name, shared, load):
    directory = shared / "cohorts" / name
    cohort = load(
        expression=str(directory / "expression.tsv.gz"),
        clinical=str(directory / "clinical.tsv"),
        time={"unit": "months" if name in COHORTS_IN_MONTHS else "days"},
    )
    clinical, expression = (
        table.sort_index() for table in read_real_tables(shared, name, genes=100)
    )
    assert (len(cohort.expression), clinical["event"].sum()) == COUNTS[name]
    np.testing.assert_allclose(cohort.expression[expression.columns], expression)
    np.testing.assert_allclose(
        cohort.endpoints["os"].dropna(), clinical[["time", "event"]].dropna()
    )
    baseline = clinical.drop(columns=clinical.filter(regex="time|event").columns)
    assert list(cohort.covariates) == list(baseline.columns[baseline.nunique() > 1])


def test_the_uppsala_patients_are_found_in_both_series(shared, load, save):
    """Their arrays have different accessions, so only the patient identifiers match."""
    cohorts = []
    for number, name in enumerate(["gse3494", "gse6532"], 1):
        clinical = read_real_tables(shared, name, genes=1)[0]
        clinical["name"] = clinical.index.str.replace("UPP_", "X")
        clinical.index = [f"GSM{number}{i:04}" for i in range(len(clinical))]
        files = {"expression": save("e.csv", clinical[[]].assign(A=1.5))}
        cohort = load(**files, clinical=save("c.csv", clinical), patient="name")
        cohorts.append(replace(cohort, name=name))
    assert len(find_duplicates(cohorts).query("cohort_a != cohort_b")) == 68


@pytest.mark.parametrize("cel_format", ["ascii", "binary"])
def test_raw_arrays_match_affy(cel_format, shared, load, save, tmp_path):
    expected = pd.read_table(shared / "reference/rma.tsv", index_col=0).T.sort_index(axis=1)
    directory = shared / "samples/cel" / cel_format
    cel = {"folder": str(directory), "cdf": str(directory / "Test3.CDF")}
    clinical = save("c.csv", "sample,time,event\nTest3-1-121502,3,1\nTest3-2-121502,4,0\n")
    cohort = load(cel=cel, clinical=clinical)
    np.testing.assert_allclose(cohort.expression, expected, atol=1e-5)

    genes = pd.DataFrame({"Gene ID": ["7", "7", "8"]}, expected.columns[:3])
    SyntheticMirror(tmp_path / "mirror").write_platform_table("GPL1", genes)
    by_gene = load(cel=cel | {"platform": "GPL1"}, clinical=clinical)
    np.testing.assert_allclose(
        by_gene.expression["7"], expected.iloc[:, :2].mean(axis=1), atol=1e-5
    )
    assert get_log_step(by_gene, "probe without a gene").change == 3 - expected.shape[1]


def test_directory_without_cel_files_is_rejected(load, save, tmp_path):
    with pytest.raises(InputError, match="holds no CEL files"):
        load(cel={"folder": str(tmp_path), "cdf": "x.cdf"}, clinical=save("c.csv", "a,b\n1,2\n"))
