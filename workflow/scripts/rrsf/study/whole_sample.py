"""Rejoining the training and test split, for the steps that a paper applied to all patients."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from rrsf.study.dataset import Dataset


def add_test_split(
    training: Dataset, held_out: Sequence[Dataset]
) -> tuple[Dataset, frozenset[str]]:
    """Append the test split of `held_out`, if any, to `training`. Also return the split's name."""
    datasets = [training, *(dataset for dataset in held_out if dataset.role == "test")]
    if len(datasets) == 1:
        return training, frozenset()
    tables = {
        field: pd.concat([getattr(dataset, field) for dataset in datasets])
        for field in ("expression", "covariates", "origin", "outcome", "labels")
    }
    endpoints = {
        endpoint_type: pd.concat(dataset.endpoints[endpoint_type] for dataset in datasets)
        for endpoint_type in training.endpoints
    }
    return replace(training, **tables, endpoints=endpoints), frozenset(
        dataset.name for dataset in datasets[1:]
    )
