import numpy as np
import pandas as pd
import pytest

from rrsf._utils.errors import InputError
from rrsf.preprocessing.combat import BatchAdjustment
from tests.cohort.builders import apply_combat
from tests.preprocessing.oracles import read_oracle


@pytest.fixture
def batches():
    values = read_oracle("batches")
    return {"a": values[:6].copy(), "b": values[6:].copy()}


def test_generated_batches_match_sva(batches):
    adjusted = apply_combat(batches, "a")
    assert adjusted["a"].equals(batches["a"])
    # sva stops iterating at a relative change of 1e-4.
    np.testing.assert_allclose(pd.concat(adjusted.values()), read_oracle("batches_sva"), atol=1e-4)


def test_real_cohorts_match_sva(shared):
    expected = pd.read_table(shared / "reference/combat.tsv.gz", index_col=0)
    batches = {
        name: pd.read_table(shared / "cohorts" / name / "expression.tsv.gz", index_col=0)
        .loc[expected.index]
        .T
        for name in ("gse14333", "gse24549", "gse33113")
    }
    adjusted = pd.concat(apply_combat(batches, "gse14333").values())
    np.testing.assert_allclose(adjusted.T[expected.columns], expected, rtol=0, atol=1e-6)


def test_fitted_parameters_apply_to_unseen_samples():
    rng = np.random.default_rng(0)
    reference, truth = (pd.DataFrame(rng.normal(8, 1, (2000, 20))) for _ in range(2))
    batch = truth * rng.uniform(1, 3, 20) + rng.normal(2, 1, 20)
    adjustment = BatchAdjustment.fit(batch[:1990], reference)
    np.testing.assert_allclose(adjustment.apply(batch[1990:]), truth[1990:], atol=0.3)
    single_sample = batch.iloc[[-1], ::-1]
    assert adjustment.apply(single_sample).equals(adjustment.apply(batch).iloc[[-1], ::-1])


def test_constant_genes_are_shifted_and_missing_values_are_kept(batches):
    batches["b"]["g0"] = 0.1
    batches["a"]["g1"] = 0.3
    batches["b"].iloc[0, 2] = np.nan
    adjusted = apply_combat(batches, "a")["b"]
    assert adjusted.isna().equals(batches["b"].isna())
    np.testing.assert_allclose(adjusted.mean()[:2], batches["a"].mean()[:2])


def test_a_constant_shift_is_removed(batches):
    standardised = (batches["a"] - batches["a"].mean()) / batches["a"].std()
    adjusted = apply_combat({"a": standardised, "b": standardised + 3}, "a")["b"]
    np.testing.assert_allclose(adjusted, standardised * np.sqrt(5 / 6), atol=1e-9)


def test_a_single_sample_or_a_gene_absent_from_the_reference_is_rejected(batches):
    with pytest.raises(InputError, match="at least 2 samples"):
        BatchAdjustment.fit(batches["b"][:1], batches["a"])
    with pytest.raises(InputError, match="such as g3"):
        BatchAdjustment.fit(batches["b"], batches["a"].drop(columns="g3"))
