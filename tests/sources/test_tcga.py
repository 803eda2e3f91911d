"""TCGA as Xena, cBioPortal, TANRIC and the GDC distribute it."""

import numpy as np
import pandas as pd
import pytest

from rrsf._utils.errors import InputError
from tests.cohort.builders import DAY, get_log_step
from tests.loopback import Loopback
from tests.synthetic_mirror import SyntheticMirror


def simulate_expression(samples):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(3, len(samples))), [*"ABC"], samples)


def test_one_primary_tumour_is_selected_for_each_patient(load, tmp_path):
    patients = ["TCGA-02-0001", "TCGA-02-0002", "TCGA-02-0003"]
    samples = ["0001-11A", "0001-01B", "0001-01A", "0002-02A", "0002-01A", "0003-06A"]
    values = simulate_expression([f"TCGA-02-{s}" for s in samples])
    mirror = SyntheticMirror(tmp_path / "hub")
    mirror.write_xena_table("gdc", "values.tsv.gz", values, "Ensembl_ID")
    mirror.write_xena_table(
        "gdc", "survival", pd.DataFrame({"time": [1, 2, 3], "event": 1}, patients)
    )
    xena = {"hub": "gdc", "expression": "values.tsv", "clinical": "survival"}
    with Loopback(mirror.directory) as server:
        server.inject_faults("gdc.xenahubs.net/download/survival.gz", 404)
        cohort = load(server.url, xena=xena)
        metastases = load(server.url, xena=xena, tcga_sample_types=[6])
    assert list(cohort.expression.index) == patients[:2]
    np.testing.assert_allclose(cohort.expression, values.iloc[:, [2, 4]].T)
    assert list(metastases.endpoints["os"]["time"].items()) == [(patients[2], 3)]


def test_follow_up_is_the_latest_of_several_records(load, save):
    """TCGAbiolinks' issues 324 and 639."""
    clinical = """id,vital_status,days_to_death,days_to_last_follow_up
a,Alive,'--,100
a,Alive,'--,300
a,Alive,'--,200
b,Alive,'--,50
b,Dead,80,50
c,Dead,'--,70
d,Alive,'--,-5
e,Not Reported,'--,10
"""
    cohort = load(
        expression=save("e.csv", simulate_expression([*"abcde"])),
        clinical=save("c.csv", clinical),
        time={"column": "days_to_death", "follow_up": "days_to_last_follow_up", "unit": "days"},
        event="vital_status",
    )
    np.testing.assert_allclose(cohort.endpoints["os"].dropna(), [[300 * DAY, 0], [80 * DAY, 1]])
    reasons = {"c": "event without a time", "d": "negative time", "e": "no status"}
    for sample, reason in reasons.items():
        assert get_log_step(cohort, f"os unknown: {reason}").detail == f"1: {sample}"


@pytest.mark.parametrize(
    ("file", "time", "event"),
    [
        ("cbioportal_gbm_patients.txt", {"column": "OS_MONTHS", "unit": "months"}, "OS_STATUS"),
        ("xena_gdc_gbm_survival.tsv.gz", {"column": "OS.time", "unit": "days"}, "OS"),
        (
            "biotab_gbm_patients.txt",
            {"column": "death_days_to", "follow_up": "last_contact_days_to", "unit": "days"},
            "vital_status",
        ),
    ],
)
def test_real_clinical_tables_agree_on_patients_with_events(file, time, event, shared, load, save):
    paper = pd.read_table(shared / "cohorts/tcga_gbm/clinical.tsv", index_col=0).query("event == 1")
    expression = save("e.csv", simulate_expression(paper.index + "-01"))
    clinical = str(shared / "samples/tcga" / file)
    cohort = load(expression=expression, clinical=clinical, time=time, event=event)
    outcome = cohort.endpoints["os"].reindex(paper.index)
    np.testing.assert_allclose(outcome, paper[["time", "event"]] * [DAY, 1], atol=0.1)
    assert cohort.covariates.filter(regex="(?i)status$|^os|^dfs|days").empty


def test_cbioportal_expression_loads_primary_tumours(shared, load, save):
    path = shared / "samples/tcga/cbioportal_expression.txt"
    table = pd.read_table(path, index_col=0).iloc[:, 1:]
    clinical = pd.DataFrame({"time": 1, "event": 1}, table.columns.str[:12].unique())
    cohort = load(expression=str(path), clinical=save("c.csv", clinical))
    tumours = table.filter(regex="-01$").rename(columns=lambda sample: sample[:12]).T
    np.testing.assert_allclose(cohort.expression, tumours.sort_index().sort_index(axis=1))


def test_tanric_expression_loads_tumours_with_an_explicit_scale(shared, load, save):
    path = shared / "samples/tcga/tanric_luad_first_30_genes.tsv.gz"
    table = pd.read_table(path, index_col=0)
    tumours = table.filter(like="Tumor").rename(columns=lambda sample: sample[-12:]).T
    clinical = pd.DataFrame({"time": 1, "event": 1}, tumours.index)
    files = {"expression": str(path), "clinical": save("c.csv", clinical)}
    with pytest.raises(InputError, match="set `scale`"):  # only two of these genes exceed 40
        load(**files)
    cohort = load(**files, scale="linear")
    np.testing.assert_allclose(cohort.expression, np.log2(tumours.sort_index() + 1))
    assert get_log_step(cohort, "not of the").change == -table.filter(like="Normal").shape[1]


def test_barcodes_are_parsed_individually_among_other_samples(load, save):
    samples = ["TCGA-02-0001-11A", "TCGA-02-0001-01A", "TCGA-02-0002-01A", "UHRR", "local_7"]
    patients = ["TCGA-02-0001", "TCGA-02-0002", "local_7"]
    values = simulate_expression(samples)
    clinical = save("c.csv", pd.DataFrame({"time": [11, 22, 33], "event": 1}, patients))
    cohort = load(expression=save("e.csv", values), clinical=clinical)
    assert list(cohort.expression.index) == patients
    np.testing.assert_allclose(cohort.expression, values.iloc[:, [1, 2, 4]].T)
    with pytest.raises(InputError, match=r"No sample of .* has one of the `tcga_sample_types`"):
        load(expression=save("e.csv", values.iloc[:, :1]), clinical=clinical)


def test_select_chooses_among_a_patients_diagnoses(load, save):
    clinical = """id,vital_status,days_to_death,days_to_last_follow_up,classification,stage
a,Dead,90,'--,metastasis,Stage IV
a,Dead,90,80,primary,Stage II
b,Alive,'--,700,primary,Stage I
b,Alive,'--,900,'--,'--
c,Alive,'--,50,recurrence,Stage I
c,Alive,'--,50,metastasis,Stage IV
d,Alive,'--,60,metastasis,Stage IV
"""
    entry = {
        "expression": save("e.csv", simulate_expression([*"abcd"])),
        "clinical": save("c.csv", clinical),
        "time": {"column": "days_to_death", "follow_up": "days_to_last_follow_up", "unit": "days"},
        "event": "vital_status",
        "covariates": ["stage"],
    }
    cohort = load(**entry, select={"classification": "primary"})
    assert cohort.covariates["stage"].to_dict() == {"a": "Stage II", "b": "Stage I"}
    np.testing.assert_allclose(cohort.endpoints["os"], [[90 * DAY, 1], [900 * DAY, 0]])
    with pytest.raises(InputError, match=r"several rows that disagree.*`select`"):
        load(**entry)
