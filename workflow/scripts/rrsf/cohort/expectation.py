"""Checking a cohort against the counts that its entry expects."""

import pandas as pd

from rrsf._utils.errors import InputError
from rrsf.cohort.filter_log import FilterLog
from rrsf.cohort.outcomes import read_endpoint
from rrsf.cohort.variables import read_variables
from rrsf.config.cohort import CohortEntry
from rrsf.io.cells import normalize_text
from rrsf.sources.clinical import ClinicalData


def check_counts(name: str, entry: CohortEntry, clinical: ClinicalData) -> None:
    """Raise if the count of patients, events or a class differs from `entry.expect`."""
    if entry.expect is None:
        return
    expect = entry.expect
    discarded_log = FilterLog()
    counts = {"patients": (len(clinical.samples), expect.patients)}
    if entry.outcomes:
        outcome = read_endpoint(
            entry.endpoint, entry.outcomes[entry.endpoint], clinical, discarded_log
        )
        counts["patients"] = (outcome["event"].count(), expect.patients)
        counts["events"] = (int(outcome["event"].sum()), expect.events)
    labels = read_variables(entry.labels, clinical, discarded_log, as_classes=True)
    for label in expect.labels.keys() & labels.columns:
        class_counts = pd.Series(
            [normalize_text(value) for value in labels[label].dropna()]
        ).value_counts()
        for value, count in expect.labels[label].items():
            class_count = class_counts.get(normalize_text(value), 0)
            counts[f"patients with {label} {value}"] = (class_count, count)
    mismatches = [
        f"{observed} {quantity} where {expected} are expected"
        for quantity, (observed, expected) in sorted(counts.items())
        if expected is not None and abs(observed - expected) > expect.tolerance * expected
    ]
    if mismatches:
        override = f"{name}: {{catalogue: {entry.catalogue or name}, expect: null}}"
        raise InputError(
            f"Cohort {name} has {' and '.join(mismatches)}. Usually the source has changed a "
            "field, or a coding is reversed: compare the entry with the data. To accept the "
            f"counts, set `expect: null` in the entry; for a catalogue cohort, add `{override}` to "
            "`cohorts`."
        )
