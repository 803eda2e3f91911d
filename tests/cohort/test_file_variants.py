"""Loading one small cohort from many file formats and dialects."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rrsf._utils.errors import InputError
from tests.cohort.builders import CLINICAL, EXPRESSION, GENES, get_log_step


def assert_expected_cohort(cohort):
    np.testing.assert_allclose(cohort.expression, EXPRESSION)
    assert list(cohort.expression.columns) == list(EXPRESSION.columns)
    np.testing.assert_allclose(cohort.endpoints["os"], CLINICAL[["time", "event"]])
    covariates = cohort.covariates.rename(columns=str.lower).astype(object)
    assert covariates.to_dict("list") == CLINICAL[["age", "sex"]].to_dict("list")


def format_csv_lines(table, **options):
    return table.to_csv(**options).splitlines()


def save_workbook(save, table):
    path = save("t.xlsx", table)
    with pd.ExcelWriter(path) as book:
        pd.DataFrame(["Exported on Monday", "Do not edit"]).to_excel(
            book, sheet_name="Read me", index=False
        )
        table.to_excel(book, sheet_name="Data", startrow=2, startcol=1)
        book.sheets["Data"]["A1"] = "Table S1"
    return path


WRITERS = {
    "csv": lambda save, t: save("t.csv", t),
    "tsv": lambda save, t: save("t.tsv", t),
    "tabs named csv": lambda save, t: save("t.csv", t, sep="\t"),
    "spaces": lambda save, t: save("t.txt", t, sep=" "),
    "gzip": lambda save, t: save("t.tsv.gz", t),
    "xlsx": lambda save, t: save("t.xlsx", t),
    "xlsx of text": lambda save, t: save("t.xlsx", t.astype(str)),
    "xlsx with a title and notes": save_workbook,
    "parquet": lambda save, t: save("t.parquet", t),
    "parquet without an index": lambda save, t: save("t.parquet", t.reset_index()),
    "parquet with an unnamed index": lambda save, t: save("t.parquet", t.rename_axis(None)),
    "semicolons": lambda save, t: save("t.csv", t, sep=";"),
    "decimal commas": lambda save, t: save("t.csv", t, sep=";", decimal=","),
    "decimal commas and tabs": lambda save, t: save("t.tsv", t, decimal=","),
    "quoted decimal commas": lambda save, t: save("t.csv", t, decimal=","),
    "byte-order mark": lambda save, t: save("t.csv", t, encoding="utf-8-sig"),
    "Excel's Unicode text": lambda save, t: save("t.txt", t, sep="\t", encoding="utf-16"),
    "windows lines": lambda save, t: save("t.csv", t, lineterminator="\r\n"),
    "old mac lines": lambda save, t: save("t.csv", t, lineterminator="\r"),
    "all quoted": lambda save, t: save("t.csv", t, quoting=csv.QUOTE_ALL),
    "R's write.table": lambda save, t: save("t.tsv", t, index_label=False),
    "R's write.csv": lambda save, t: save(
        "t.csv", t.rename_axis(None), quoting=csv.QUOTE_NONNUMERIC
    ),
    "row numbers": lambda save, t: save("t.csv", t.reset_index()),
    "names last": lambda save, t: save("t.csv", t.assign(id=t.index), index=False),
    "other order": lambda save, t: save("t.csv", t.iloc[::-1, ::-1]),
    "title row": lambda save, t: save("t.csv", "Table S1, our patients, 2020\n\n" + t.to_csv()),
    "padded title": lambda save, t: save("t.csv", f"Table S1{',' * t.shape[1]}\n{t.to_csv()}"),
    "comments": lambda save, t: save("t.csv", "# by a, b\n# v2\n" + t.to_csv()),
    "empty rows": lambda save, t: save(
        "t.csv", f"\n{',' * t.shape[1]}\n\n".join(format_csv_lines(t))
    ),
    "trailing separators": lambda save, t: save("t.csv", ",\n".join([*format_csv_lines(t), ""])),
    "spaces around cells": lambda save, t: save("t.csv", t.to_csv().replace(",", " , ")),
}


@pytest.mark.parametrize("file_variant", WRITERS)
@pytest.mark.parametrize("table", [GENES, EXPRESSION], ids=["genes in rows", "genes in columns"])
def test_expression_loads_from_every_file_variant(table, file_variant, load, save):
    cohort = load(expression=WRITERS[file_variant](save, table), clinical=save("c.csv", CLINICAL))
    assert_expected_cohort(cohort)


@pytest.mark.parametrize("file_variant", WRITERS)
def test_clinical_data_load_from_every_file_variant(file_variant, load, save):
    cohort = load(expression=save("e.csv", GENES), clinical=WRITERS[file_variant](save, CLINICAL))
    assert_expected_cohort(cohort)


@pytest.mark.parametrize("file_variant", WRITERS)
def test_combined_table_loads_from_every_file_variant(file_variant, load, save):
    path = WRITERS[file_variant](save, CLINICAL.join(EXPRESSION))
    assert_expected_cohort(load(expression=path, clinical=path))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(
    unit=st.sampled_from([("days", 365.25), ("weeks", 365.25 / 7), ("years", 1)]),
    codes=st.sampled_from(
        [("Alive", "Dead"), ("LIVING", "DECEASED"), ("0:LIVING", "1:DECEASED"), (False, True)]
    ),
    formatters=st.lists(st.sampled_from([str, str.upper, str.lower, " {} ".format]), min_size=24),
    order=st.permutations(range(24)),
)
def test_time_unit_status_coding_and_row_order_do_not_change_the_cohort(
    unit, codes, formatters, order, load, save
):
    status = [
        formatter(str(codes[event]))
        for formatter, event in zip(formatters, CLINICAL["event"], strict=False)
    ]
    clinical = CLINICAL.assign(time=CLINICAL["time"] / 12 * unit[1], event=status).iloc[order]
    files = {"expression": save("e.csv", GENES), "clinical": save("c.csv", clinical)}
    assert_expected_cohort(load(**files, time={"unit": unit[0]}))


@pytest.mark.parametrize("rename", [str.lower, "{}.CEL.gz".format, "/data/{}.bam".format])
def test_sample_names_match_file_names(rename, load, save):
    expression = save("e.csv", GENES.rename(columns=rename))
    assert_expected_cohort(load(expression=expression, clinical=save("c.csv", CLINICAL)))


def test_sample_names_match_after_r_mangling(load, save):
    names = [f"{i:02}-A" for i in range(24)]
    expression = save("e.csv", GENES.set_axis([f"X{i:02}.A" for i in range(24)], axis=1))
    assert_expected_cohort(
        load(expression=expression, clinical=save("c.csv", CLINICAL.set_axis(names)))
    )


def test_annotation_and_totals_are_not_read_as_values(load, save):
    table = GENES.assign(description="a gene", Total=GENES.sum(axis=1))
    table.loc["Total"] = table.sum(numeric_only=True)
    cohort = load(expression=save("e.csv", table), clinical=save("c.csv", CLINICAL))
    assert_expected_cohort(cohort)
    assert get_log_step(cohort, "annotation").detail == "3: description, Total, Total"


def test_clinical_columns_are_dropped_from_expression(load, save):
    clinical = CLINICAL.assign(**{"OS days": CLINICAL["time"] * 30})
    expression = save("e.csv", EXPRESSION.join(clinical))
    assert_expected_cohort(load(expression=expression, clinical=save("c.csv", clinical)))


def test_repeated_genes_are_averaged(load, save):
    table = pd.concat([GENES[:2] + 1, GENES[2:], GENES[1::-1] - 1])
    cohort = load(expression=save("e.csv", table), clinical=save("c.csv", CLINICAL))
    assert_expected_cohort(cohort)
    assert get_log_step(cohort, "repeat of a gene").change == -2


@pytest.mark.parametrize("missing_marker", ["", "NA", "n/a", "null", "#DIV/0!", "-", "inf"])
def test_missing_markers_become_nan_and_sparse_samples_and_genes_are_dropped(
    missing_marker, load, save
):
    table = GENES.astype(object)
    table.iloc[0, 3] = table.iloc[1, :12] = table.iloc[:7, 20] = missing_marker
    cohort = load(expression=save("e.csv", table), clinical=save("c.csv", CLINICAL))
    expected = EXPRESSION.drop(index=EXPRESSION.index[20], columns="GENE2")
    expected.iloc[3, 0] = np.nan
    np.testing.assert_allclose(cohort.expression, expected)
    assert get_log_step(cohort, "most values missing").detail == EXPRESSION.index[20]
    assert get_log_step(cohort, "missing in more than 20%").detail == "GENE2"


def test_several_files_add_samples_and_columns(load, save):
    expression = [save("a.csv", GENES.iloc[:, :10]), save("b.tsv", EXPRESSION.iloc[10:, ::-1])]
    clinical = [save("c.csv", CLINICAL.iloc[:, :2]), save("d.xlsx", CLINICAL.iloc[::-1, 2:])]
    assert_expected_cohort(load(expression=expression, clinical=clinical))


def negate_second_column(table, formatter):
    """The table with one column below zero, and that column as text."""
    table = table.assign(**{table.columns[1]: -table.iloc[:, 1]})
    return table, table.assign(**{table.columns[1]: (-table.iloc[:, 1]).map(formatter)})


@pytest.mark.parametrize("minus", ["\N{MINUS SIGN}", "\N{EN DASH}"])
@pytest.mark.parametrize("table", [GENES, EXPRESSION], ids=["genes in rows", "genes in columns"])
def test_unicode_minus_is_parsed_as_a_sign(table, minus, load, save):
    def load_table(table):
        return load(expression=save("e.csv", table), clinical=clinical, scale="log")

    clinical = save("c.csv", CLINICAL.assign(age=minus + CLINICAL["age"].astype(str)))
    clean, typeset = map(load_table, negate_second_column(table, (minus + "{}").format))
    pd.testing.assert_frame_equal(typeset.expression, clean.expression)
    assert list(typeset.covariates["age"]) == list(-CLINICAL["age"])


@pytest.mark.parametrize("template", ["({})", "{}-"])
def test_accounting_style_negatives_are_rejected_not_read_as_annotation(template, load, save):
    _, table = negate_second_column(GENES, template.format)
    with pytest.raises(InputError, match=f"column '{GENES.columns[1]}'.*is not a number"):
        load(expression=save("e.csv", table), clinical=save("c.csv", CLINICAL))


@pytest.mark.parametrize(
    ("encoding", "sites"),
    [
        ("cp1252", ["Zürich", "Malmö"]),
        ("cp1252", ["côlon droit", "rectum"]),
        ("gbk", ["北京", "上海"]),
        ("gbk", ["左半结肠", "直肠"]),
        ("utf-16", ["Zürich", "北京"]),
        ("utf-8", ["Zürich", "\N{MINUS SIGN}\N{DEGREE SIGN}"]),
    ],
)
@pytest.mark.parametrize("name", ["c.csv", "c.csv.gz"])
def test_excel_text_encodings_are_detected(name, encoding, sites, load, save):
    clinical = save(name, CLINICAL.assign(location=sites * 12), encoding=encoding)
    cohort = load(expression=save("e.csv", GENES), clinical=clinical)
    assert list(cohort.covariates["location"]) == sites * 12


@pytest.mark.parametrize("name", ["e.tsv", "e.xlsx"])
@pytest.mark.parametrize(
    ("corner", "measure"),
    [
        ("gene_id", "normalized_count"),
        ("Composite Element REF", "log2 lowess normalized (cy5/cy3)"),
    ],
)
def test_firehose_second_header_row_is_skipped(name, corner, measure, load, save):
    table = pd.concat([pd.DataFrame(measure, [corner], GENES.columns), GENES])
    expression = save(name, table.rename_axis("Hybridization REF"))
    assert_expected_cohort(load(expression=expression, clinical=save("c.csv", CLINICAL)))
