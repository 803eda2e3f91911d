"""Error messages for input tables that are ambiguous, invalid or too large."""

import os

import numpy as np
import pandas as pd
import pytest

from rrsf._utils.errors import InputError
from rrsf.io import tables
from rrsf.preprocessing.scale import resolve_scale
from tests.cohort.builders import CLINICAL, EXPRESSION, GENES, get_log_step


def replace_cell(table, row, column, value):
    table = table.astype(object)
    table.loc[row, column] = value
    return table


def encode_status(censored, event):
    return CLINICAL.assign(event=CLINICAL["event"].map({0: censored, 1: event}))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("", "e.csv is empty"),
        ("<!DOCTYPE html><html>", "e.csv is a web page"),
        ("x,a,b\n", "e.csv holds no expression values"),
        (GENES[:0], "e.csv holds no expression values"),
        (GENES.to_csv()[:-40], "e.csv: the row that starts 'GENE8.* cells, but the header has 25"),
        (GENES.to_csv(index=False), "e.csv: its first column holds values .* not names"),
        (
            replace_cell(GENES, "GENE3", "GSM10002", "7.1x"),
            "e.csv, row 'GENE3', column 'GSM10002': '7.1x'",
        ),
        (replace_cell(GENES, "GENE3", "GSM10002", "7,15"), "'7,15' lacks the decimal mark"),
        (
            replace_cell(GENES, "GENE3", "GSM10002", 7150),
            "gene GENE3, sample GSM10002: 7150 is too large",
        ),
        (
            EXPRESSION.assign(dose=np.arange(24) + 30.5),
            "gene dose, sample GSM10023: 53.5 is too large",
        ),
        (GENES.rename(columns={"GSM10001": "GSM10000"}), "several samples named 'GSM10000'"),
        (GENES.add_prefix("tumour_"), "c.csv has no row for any sample"),
        (GENES * np.nan, "e.csv (has|holds) no"),
        ((GENES - 9) * 100, "values are negative"),
    ],
    ids=range(14),
)
def test_invalid_expression_error_names_its_location(expression, message, load_tables):
    with pytest.raises(InputError, match=message):
        load_tables(expression)


@pytest.mark.parametrize(
    ("clinical", "message"),
    [
        (CLINICAL[:0], "c.csv has no rows"),
        (CLINICAL.rename(columns={"time": "tme"}), "no column 'time'. Name one of 'tme'"),
        (CLINICAL.rename(columns={"age": "time"}), "2 different columns named 'time'"),
        (encode_status(1, 2), r"c.csv, column 'event' has 2 \(15\), 1 \(9\).*values: \[...\]"),
        (encode_status("", 1), "an empty cell could mean censored or unknown"),
        (
            replace_cell(encode_status("Alive", "Dead"), "GSM10002", "event", "Lost"),
            "what 'lost' means",
        ),
        (
            replace_cell(CLINICAL, "GSM10002", "time", ">60"),
            "column 'time', sample GSM10002: '>60'",
        ),
        (replace_cell(CLINICAL, "GSM10002", "time", 9999), "GSM10002: 9999 months is more than 70"),
        (CLINICAL.assign(time=["1,204", "301"] * 12), "'1,204' could have a decimal mark or a"),
        (CLINICAL.assign(time=["1.204", "301"] * 12), "'1.204' could have a decimal mark or a"),
        (pd.concat([CLINICAL, CLINICAL[:1].assign(time=99.5)]), "GSM10000 has several rows that"),
    ],
    ids=range(11),
)
def test_invalid_clinical_data_error_names_its_location(clinical, message, load_tables):
    with pytest.raises(InputError, match=message):
        load_tables(clinical=clinical)


def test_status_codes_1_and_2_follow_configured_values(load_tables):
    cohort = load_tables(clinical=encode_status(1, 2), event={"values": 2})
    assert list(cohort.endpoints["os"]["event"]) == list(CLINICAL["event"])


def test_thousands_separators_among_counts_need_the_decimal_mark(load, save):
    counts = (2**GENES).round().astype(int)
    clinical = save("c.csv", CLINICAL)
    grouped = counts.map(lambda n: f"{n:,}".replace(",", "."))
    with pytest.raises(InputError, match="thousands separator"):
        load(expression=save("e.tsv", grouped), clinical=clinical)
    cohort = load(expression={"path": save("e.tsv", grouped), "decimal": ","}, clinical=clinical)
    ungrouped = load(expression=save("plain.tsv", counts), clinical=clinical)
    pd.testing.assert_frame_equal(cohort.expression, ungrouped.expression)


@pytest.mark.parametrize("name", ["e.xlsx", "e.parquet", "e.csv.gz", "e.rds"])
def test_content_that_contradicts_the_suffix_is_rejected(name, load, save):
    with pytest.raises(InputError, match=f"{name} cannot be read"):
        load(expression=save(name, GENES.to_csv()), clinical=save("c.csv", CLINICAL))


def test_a_workbook_of_two_tables_needs_its_sheets_named(load, tmp_path):
    path = str(tmp_path / "both.xlsx")
    with pd.ExcelWriter(path) as book:
        GENES.to_excel(book, sheet_name="Genes")
        CLINICAL.to_excel(book, sheet_name="Patients")
    with pytest.raises(InputError, match="Name one of Genes, Patients"):
        load(expression=path, clinical=path)
    sheets = {"expression": "Genes", "clinical": "Patients"}
    cohort = load(**{key: {"path": path, "sheet": sheet} for key, sheet in sheets.items()})
    np.testing.assert_allclose(cohort.expression, EXPRESSION)


def test_unmatched_samples_and_unknown_outcomes_are_counted(load_tables):
    clinical = CLINICAL[1:].astype({"event": float})
    clinical.loc[["GSM10002", "GSM10003", "GSM10004"], ["time", "event"]] = [
        [-3, 0],
        [0, 1],
        [4, np.nan],
    ]
    cohort = load_tables(GENES.drop(columns="GSM10001"), clinical)
    assert get_log_step(cohort, "no clinical row").detail == "GSM10000"
    assert get_log_step(cohort, "clinical rows without").detail == "1: GSM10001"
    assert get_log_step(cohort, "os unknown: negative time").detail == "1: GSM10002"
    assert get_log_step(cohort, "os time is zero").detail == "1: GSM10003"
    assert get_log_step(cohort, "os unknown: no status").detail == "1: GSM10004"
    assert len(cohort.endpoints["os"].dropna()) == 20


def test_first_sample_represents_its_patient(load_tables):
    clinical = CLINICAL.assign(case=[f"{'Pp'[i % 2]}{30 - i // 2}" for i in range(24)])
    cohort = load_tables(clinical=clinical, patient="case")
    assert list(cohort.expression.index) == [f"P{i}" for i in range(19, 31)]
    np.testing.assert_allclose(cohort.expression, EXPRESSION[::2][::-1])
    np.testing.assert_allclose(cohort.endpoints["os"], CLINICAL[["time", "event"]][::2][::-1])


def test_few_outliers_among_log_values_raise_instead_of_implying_linear_scale():
    values = pd.DataFrame(np.full((100, 30_000), 8.5))
    values.iloc[1, 1:6] = 850
    with pytest.raises(InputError, match="850 is too large"):
        resolve_scale(values, "auto", "e.csv")


def test_filters_select_samples_and_an_empty_result_is_rejected(load_tables):
    cohort = load_tables(filters={"age": {"min": 50}, "sex": "Female"})
    assert list(cohort.expression.index) == list(
        CLINICAL.query("age >= 50 & sex == 'female'").index
    )
    with pytest.raises(InputError, match=r"no sample passes .* The values are female, male"):
        load_tables(filters={"sex": "f"})


def test_linear_values_are_logged_and_a_wrong_scale_is_refused(load_tables):
    cohort = load_tables(2**GENES - 1)
    np.testing.assert_allclose(cohort.expression, EXPRESSION)
    assert get_log_step(cohort, "scale").step == "scale: linear"
    with pytest.raises(InputError, match="too large for a log scale"):
        load_tables(2**GENES - 1, scale="log")


@pytest.mark.parametrize(("name", "gigabytes"), [("e.csv", 8), ("e.csv.gz", 3), ("e.xlsx", 0.3)])
def test_oversized_file_is_rejected_before_reading(name, gigabytes, save, tmp_path):
    os.truncate(save(name, GENES), int(gigabytes * 1e9) + 1)  # sparse, so it uses no disk space
    with pytest.raises(InputError, match=f"larger than {gigabytes} GB"):
        tables.read_table(tmp_path / name)


@pytest.mark.parametrize("name", ["e.csv", "e.parquet", "e.xlsx"])
@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_COLUMNS", "25 columns"), ("MAX_VALUES", "20 values"), ("MAX_ROWS", "24 rows")],
)
def test_column_value_and_row_limits_are_enforced(name, limit, message, load, save, monkeypatch):
    monkeypatch.setattr(tables, limit, 20)
    with pytest.raises(InputError, match=message):
        load(expression=save(name, GENES), clinical=save("c.csv", CLINICAL))
