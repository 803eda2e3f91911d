"""Scoring a study's patients with outside signatures, on all the genes that each cohort has."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rrsf._utils.arrays import compute_weighted_sums
from rrsf.cohort.cohort import Cohort
from rrsf.comparison.signature import OutsideSignature
from rrsf.config.cancers import TCGA_PROJECTS
from rrsf.learners.fitted import FittedModel
from rrsf.preprocessing.standardise import GeneScaler
from rrsf.prior.barcodes import get_barcode_project
from rrsf.study.dataset import Dataset, Patients
from rrsf.survival.cox import cox_screen


@dataclass(frozen=True)
class FixedRisks:
    """The risks of a study's own patients, from genes that its datasets may not hold."""

    genes: np.ndarray
    risks: pd.Series
    """By origin and sample."""

    def predict_risk(self, patients: Patients) -> np.ndarray:
        return self.risks.reindex(_index_patients(patients)).to_numpy()


@dataclass(frozen=True)
class OutsideExpression:
    """A study's datasets, the training one first, with the genes of outside signatures."""

    datasets: Sequence[Dataset]
    z_scores: Mapping[str, pd.DataFrame]
    """By dataset: samples by gene names, NaN where a sample's cohort lacks the gene."""
    identifiers: Mapping[str, set[str]]
    """By dataset: the words that `OutsideSignature.trained_on` may know its cohorts by."""

    @classmethod
    def from_cohorts(
        cls,
        cohorts: Sequence[Cohort],
        datasets: Sequence[Dataset],
        columns: Mapping[str, Mapping[str, str]],
    ) -> Self:
        """`columns` has, by cohort, the column of each gene name."""
        by_name = {cohort.name: cohort for cohort in cohorts}
        z_scores = {}
        identifiers = {}
        for dataset in datasets:
            groups = dataset.origin.groupby(dataset.origin, sort=False).groups
            tables = [_standardise(by_name[name], groups[name], columns[name]) for name in groups]
            z_scores[dataset.name] = pd.concat(tables).reindex(dataset.origin.index)
            identifiers[dataset.name] = {
                word for name in groups for word in _list_identifiers(by_name[name])
            }
        return cls(datasets, z_scores, identifiers)

    def list_missing_genes(self, signature: OutsideSignature, dataset: Dataset) -> pd.Series:
        """The symbols of the genes that no patient of `dataset` has."""
        values = self.z_scores[dataset.name].reindex(columns=signature.genes.index)
        return signature.genes["symbol"][values.isna().all()]

    def build_model(self, signature: OutsideSignature) -> FittedModel:
        """The weighted sum of z-scores. A gene that a cohort lacks is taken as average."""
        coefficients = self._get_coefficients(signature)
        risks = []
        for dataset in self.datasets:
            values = self.z_scores[dataset.name].reindex(columns=coefficients.index)
            sums = compute_weighted_sums(values.fillna(0).to_numpy(), coefficients.to_numpy())
            risk = pd.Series(sums, _index_patients(dataset))
            risks.append(risk.where(values.notna().any(axis=1).to_numpy()))
        scorer = FixedRisks(signature.genes["symbol"].to_numpy(str), pd.concat(risks))
        return FittedModel.from_scorer(
            signature.name,
            signature.name,
            scorer,
            self.datasets[0],
            cutoff=0.0,  # the mean of each cohort
            leaked_datasets=frozenset(
                name for name, words in self.identifiers.items() if words & signature.trained_on
            ),
        )

    def _get_coefficients(self, signature: OutsideSignature) -> pd.Series:
        """A plain list's genes get the sign of their association in the training patients."""
        if not signature.is_plain_list:
            return signature.genes["coefficient"]
        training = self.datasets[0]
        values = self.z_scores[training.name].reindex(columns=signature.genes.index)
        values = values.dropna(axis=1, how="all").fillna(0)
        observed = training.drop_unknown_outcomes()
        if values.empty or not observed.y["event"].any():
            return pd.Series(dtype=float)
        screen = cox_screen(values.loc[observed.origin.index], observed.y, observed.strata)
        return np.sign(screen["z"]).fillna(0)


def _index_patients(patients: Patients) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([patients.origin, patients.origin.index])


def _standardise(cohort: Cohort, samples: pd.Index, columns: Mapping[str, str]) -> pd.DataFrame:
    """A dataset prefixes its `samples` with their cohort if two cohorts use one name."""
    rows = samples
    if not samples.isin(cohort.expression.index).all():
        rows = samples.str.removeprefix(f"{cohort.name}:")
    values = cohort.expression[list(columns.values())].loc[rows]
    values = values.set_axis(list(columns), axis=1).set_axis(samples)
    if values.empty:
        return values
    scaler = GeneScaler.fit(values)
    return scaler.standardise(values).loc[:, scaler.std > 0]


def _list_identifiers(cohort: Cohort) -> set[str]:
    """Its name, the words of that and of its files' names, and its TCGA projects."""
    file_names = (source["source"].rpartition("/")[2] for source in cohort.sources)
    words = re.findall(r"[^\W_]+", " ".join([cohort.name, *file_names]).upper())
    barcode_projects = filter(None, map(get_barcode_project, cohort.expression.index))
    # A file such as gbm.csv is no evidence of TCGA's project GBM.
    identifiers = {cohort.name, *words}.difference(TCGA_PROJECTS)
    return set(map(str.lower, {*identifiers, *cohort.tcga_projects, *barcode_projects}))
