"""Simulated datasets with one gene, `G`, and configurable covariates and hazards."""

import numpy as np
import pandas as pd

from rrsf.learners.fitted import FittedModel, LinearScore
from rrsf.study.dataset import Dataset
from tests.simulate import simulate_outcomes


def build_dataset(name, y, gene, role="validation", origin=None, **covariates):
    samples = pd.Index([f"{name}-{index}" for index in range(len(y))], name="sample")
    origin = pd.Series(name if origin is None else origin, samples)
    genes = pd.DataFrame({"symbol": "G", "kind": None, "measured_as": "G"}, ["G"])
    outcome = pd.DataFrame({"time": y["time"], "event": y["event"].astype(float)}, samples)
    return Dataset(
        expression=pd.DataFrame({"G": gene}, samples),
        genes=genes,
        covariates=pd.DataFrame(covariates, samples),
        origin=origin,
        mean=pd.DataFrame(0.0, origin.unique(), genes.index),
        std=pd.DataFrame(1.0, origin.unique(), genes.index),
        name=name,
        role=role,
        outcome=outcome,
        endpoint="os",
        endpoints={"os": outcome},
        labels=pd.DataFrame(index=samples),
        independent=role != "train",
    )


def simulate_dataset(rng, name, log_ratio, patient_count=150, censoring=0.5, role="validation"):
    """Simulate log hazard ratios of `log_ratio` for `G` and 0.03 per year for `age`."""
    gene = rng.normal(size=patient_count)
    age = rng.normal(60, 10, patient_count)
    y = simulate_outcomes(rng, log_ratio * gene + 0.03 * (age - 60), censoring)
    return build_dataset(name, y, gene, role, age=age)


def build_model(training, coefficient=1.0, name="signature", **fields):
    scorer = LinearScore(np.array(["G"]), np.array([coefficient]))
    return FittedModel.from_scorer(name, name.capitalize(), scorer, training, **fields)
