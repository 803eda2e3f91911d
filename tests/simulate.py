"""Generated survival data."""

import numpy as np
from hypothesis import strategies as st

from rrsf.survival.outcome import make_outcome

seeds = st.integers(0, 2**32 - 1)


def simulate_outcomes(rng, log_hazard, censoring=0.5, distinct_times=None):
    event_time = rng.exponential(np.exp(-log_hazard))
    censoring_time = rng.exponential(1 / censoring, len(event_time))
    time = np.minimum(event_time, censoring_time)
    event = event_time <= censoring_time
    event[time.argmin()] = True
    if distinct_times:
        time = np.ceil(time.argsort().argsort() * distinct_times / len(time))
    return make_outcome(time, event)


def simulate_patients(seed=0, n=120, p=6, effect=1.0, **options):
    """Simulate `n` patients with `p` normal features; the first two determine the hazard."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    return X, simulate_outcomes(rng, effect * X[:, :2].sum(axis=1), **options)
