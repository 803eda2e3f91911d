"""A status and a time are read only where their meaning is certain."""

import numpy as np
import pytest

from rrsf._utils.errors import InputError
from tests.cohort.builders import CLINICAL, DAY


def encode_status(censored, event, column="event"):
    clinical = CLINICAL.assign(event=CLINICAL["event"].map({0: censored, 1: event}))
    return clinical.rename(columns={"event": column})


def assert_events_match(cohort):
    assert list(cohort.endpoints["os"]["event"]) == list(CLINICAL["event"])


@pytest.mark.parametrize("codes", [(1, 0), ("yes", "no"), (True, False)])
@pytest.mark.parametrize(
    "column",
    ["CNSR", "censored", "DFS_Cens", "Alive", "recurrence-free", "Event-free survival", "status",
     "vital status", "OS_STATUS", "no event", "Zensiert", "death (0 = yes)", "x"],
)  # fmt: skip
def test_a_binary_status_needs_values_under_any_unclear_name(column, codes, load_tables):
    clinical = encode_status(*codes, column)
    with pytest.raises(InputError, match="either value may mean the event"):
        load_tables(clinical=clinical, event=column)
    assert_events_match(
        load_tables(clinical=clinical, event={"column": column, "values": codes[1]})
    )


@pytest.mark.parametrize(
    "column",
    ["Dead", "os_event", "e.dmfs", "OS", "PFI", "Death from any cause", "event indicator",
     "relapse-free survival event", "isDeceased"],
)  # fmt: skip
def test_a_binary_status_is_read_under_a_name_that_means_the_event(column, load_tables):
    assert_events_match(load_tables(clinical=encode_status(0, 1, column), event=column))


def test_configured_value_1_matches_true(load_tables):
    assert_events_match(load_tables(clinical=encode_status(False, True), event={"values": 1}))


@pytest.mark.parametrize(
    "codes",
    [("0:ALIVE OR DEAD TUMOR FREE", "1:DEAD WITH TUMOR"), ("0:Not Recurred", "1:Recurred"),
     ("0: free", "1: 2nd primary")],
)  # fmt: skip
@pytest.mark.parametrize("configured", ["nothing", "whole", "prefix", "text"])
def test_cbioportal_prefixes_determine_the_event(codes, configured, load_tables):
    values = {"nothing": [], "whole": codes[1], "prefix": 1, "text": codes[1][2:].strip()}[
        configured
    ]
    event = {"column": "DSS_STATUS", "values": values}
    assert_events_match(load_tables(clinical=encode_status(*codes, "DSS_STATUS"), event=event))


def test_a_prefix_that_its_word_contradicts_is_refused(load_tables):
    with pytest.raises(InputError, match="the prefix 1 means the event"):
        load_tables(clinical=encode_status("0:Dead", "1:Alive"))


@pytest.mark.parametrize("code", [1, "Dead"])
@pytest.mark.parametrize("blank", ["", "NA"])
def test_blanks_with_a_single_code_require_explicit_coding(blank, code, load_tables):
    clinical = encode_status(blank, code)
    for event in ({}, {"values": code}):
        with pytest.raises(InputError, match=rf"`censored: \['{blank.lower()}'\]`"):
            load_tables(clinical=clinical, event=event)
    for event in ({"censored": blank}, {"values": code, "censored": blank}):
        assert_events_match(load_tables(clinical=clinical, event=event))
    outcome = load_tables(clinical=clinical, event={"unknown": blank}).endpoints["os"]
    assert outcome["event"].value_counts().to_dict() == {1: 15}


@pytest.mark.parametrize(
    ("column", "unit"),
    [("OS days", "days"), ("days_to_death", "days"), ("survivalDays", "days"), ("osdays", "days"),
     ("OS (d)", "days"), ("FU_yrs", "years"), ("Survival (weeks)", "weeks")],
)  # fmt: skip
def test_a_unit_that_the_columns_name_contradicts_is_refused(column, unit, load_tables):
    clinical = CLINICAL.rename(columns={"time": column})
    with pytest.raises(InputError, match=f"its name says {unit}, but `unit` is months"):
        load_tables(clinical=clinical, time={"column": column, "unit": "months"})


@pytest.mark.parametrize("column", ["5-year OS (months)", "10 year follow-up", "OS_MONTHS"])
def test_horizon_in_column_name_is_not_parsed_as_unit(column, load_tables):
    clinical = CLINICAL.rename(columns={"time": column})
    cohort = load_tables(clinical=clinical, time={"column": column, "unit": "months"})
    np.testing.assert_allclose(cohort.endpoints["os"]["time"], CLINICAL["time"])


@pytest.mark.parametrize(
    ("factor", "unit"), [(1, "days"), (1 / 12, "months"), (1 / DAY, "months"), (1, "years")]
)
def test_an_implausible_follow_up_is_refused(factor, unit, load_tables):
    clinical = CLINICAL.assign(time=np.linspace(2, 60, 24) * factor)
    with pytest.raises(InputError, match="`unit`"):
        load_tables(clinical=clinical, time={"unit": unit})


def test_a_name_that_states_the_unit_allows_a_short_follow_up(load_tables):
    clinical = CLINICAL.assign(time_days=np.arange(1, 25))
    cohort = load_tables(clinical=clinical, time={"column": "time_days", "unit": "days"})
    np.testing.assert_allclose(cohort.endpoints["os"]["time"], np.arange(1, 25) * DAY)
