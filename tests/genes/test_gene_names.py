"""Gene names that spreadsheets, pipelines and other species have changed."""

import numpy as np
import pandas as pd
import pytest

from rrsf._utils.errors import InputError
from rrsf.genes.identifiers import detect_id_type, normalize_identifiers
from rrsf.genes.matching import translate_identifiers
from rrsf.study.common_names import harmonise_gene_names
from tests import simulated_cohorts
from tests.cohort.builders import EXPRESSION, GENES, get_log_step

DATES = ["1-Mar", "01-Mrz", "Mar-01", "2021-03-01 00:00:00", "3/1/2021", "44256", "3月1日"]


def rename_first_genes(*names):
    return GENES.set_axis(pd.Index([*names, *GENES.index[len(names) :]], name="symbol"))


@pytest.mark.parametrize("name", [*DATES, "GENE1"])
@pytest.mark.parametrize(
    ("column", "ids"),
    [
        ("Entrez_Gene_Id", [str(number) for number in range(101, 109)]),
        ("gene_id", [f"ENSG{number:011}" for number in range(1, 9)]),
    ],
)
def test_rows_with_one_name_and_different_ids_are_not_merged(name, column, ids, load_tables):
    table = rename_first_genes(name, name)
    table.insert(0, column, ids)
    expression = load_tables(table).expression
    np.testing.assert_allclose(expression[[*ids[:2], *GENES.index[2:]]], EXPRESSION)


def test_rows_with_one_name_and_one_id_are_averaged(load_tables):
    table = rename_first_genes("GENE1", "GENE1")
    table.insert(0, "Entrez_Gene_Id", [101, 101, *range(103, 109)])
    expected = EXPRESSION.iloc[:, :2].mean(axis=1)
    np.testing.assert_allclose(load_tables(table).expression["GENE1"], expected)


@pytest.mark.parametrize("date", DATES)
def test_dates_without_ids_are_never_averaged(date, load_tables):
    cohort = load_tables(rename_first_genes(date, date))
    assert list(cohort.expression) == list(GENES.index[2:])
    assert get_log_step(cohort, "symbols turned into the same date").change == -2


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        *(
            (pattern, "ENSG00000012048")
            for pattern in (
                "{}.10_2",
                "{}.10_BRCA1",
                "{}|BRCA1",
                "BRCA1_{}.3",
                "BRCA1 ({})",
                "gene:{}",
            )
        ),
        *((pattern, "672") for pattern in ("BRCA1|{}", "?|{}", "BRCA1 ({})", "X{}", "{}.0")),
    ],
)
def test_decorated_identifiers_normalize_to_their_ids(pattern, expected):
    name = pattern.format(expected)
    assert normalize_identifiers([name]).equals(normalize_identifiers([expected]))
    assert detect_id_type([name]) == detect_id_type([expected]) != "symbol"


@pytest.mark.parametrize(
    "name", ["ENSG00000002586.20_PAR_Y", "ENSG00000002586+ENSG00000012048", "1053_at", "XRCC1"]
)
def test_other_names_are_classified_as_symbols(name):
    assert detect_id_type([name]) == "symbol"


@pytest.mark.parametrize("pattern", ["Gene{}", "ENSMUSG{:011}"])
def test_mouse_genes_are_logged_and_never_matched_to_human_ones(pattern, load_tables):
    mouse = load_tables(rename_first_genes(*map(pattern.format, range(1, 9))))
    assert get_log_step(mouse, "named as mouse or rat genes").change == 0
    assert len(harmonise_gene_names([mouse, mouse], "auto", load_index=None)) == 2
    with pytest.raises(InputError, match="Cohort mine has mouse or rat genes"):
        harmonise_gene_names(
            [simulated_cohorts.simulate_cohort("a"), mouse], "auto", load_index=None
        )
    with pytest.raises(InputError, match="mouse or rat genes"):
        translate_identifiers(list(GENES.index), mouse.genes, load_index=None)
