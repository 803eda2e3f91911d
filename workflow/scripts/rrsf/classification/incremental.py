"""Incremental feature selection under cross-validation, and metrics of its predictions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from rrsf._utils.threads import map_concurrently
from rrsf.classification.ranking import DECIMALS, Rank, Ranking
from rrsf.learners.folds import combine_strata, split_folds
from rrsf.survival.concordance import compute_concordances
from rrsf.survival.outcome import make_outcome, split_strata

Predict = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""Maps training features, training classes and test features to shape (n_models, n_test)."""


class Fold(NamedTuple):
    train_rows: np.ndarray
    test_rows: np.ndarray
    columns: np.ndarray


@dataclass(frozen=True)
class CrossValidation:
    """Cross-validation folds, each with the feature columns of its models in rank order."""

    X: np.ndarray
    classes: np.ndarray
    folds: list[Fold]
    strata: np.ndarray | None = None

    @classmethod
    def from_data(
        cls,
        X: np.ndarray,
        classes: np.ndarray,
        n_folds: int,
        rng: np.random.Generator,
        strata: np.ndarray | None = None,
    ) -> Self:
        # With more folds than the largest class has patients, no fold need have two classes.
        n_folds = min(n_folds, int(np.bincount(classes).max()))
        columns = np.arange(X.shape[1])
        splits = split_folds(combine_strata(classes, strata), n_folds, rng)
        return cls(X, classes, [Fold(*rows, columns) for rows in splits], strata)

    def rank_features(self, rank: Rank, nested: bool) -> tuple[Ranking, Self]:
        """Return the ranking on all patients, and the folds with their columns ranked.

        With `nested`, each fold is ranked on its training rows. Otherwise all folds use the overall
        ranking, whose test rows leak, so that even noise appears predictive.
        """
        samples = [np.arange(len(self.X)), *(fold.train_rows for fold in self.folds if nested)]
        overall, *fold_rankings = rank(self.X, self.classes, samples)
        fold_rankings = fold_rankings or [overall] * len(self.folds)
        folds = [
            fold._replace(columns=ranking.order)
            for fold, ranking in zip(self.folds, fold_rankings, strict=True)
        ]
        return overall, replace(self, folds=folds)

    def select_first_columns(self, size: int) -> Self:
        """Keep the first `size` columns of each fold."""
        return replace(
            self, folds=[fold._replace(columns=fold.columns[:size]) for fold in self.folds]
        )

    def predict(self, predict: Predict) -> np.ndarray:
        """Compute out-of-fold predictions, with shape (n_models, n_patients)."""

        def predict_fold(fold: Fold) -> np.ndarray:
            X_train, X_test = (
                self.X[np.ix_(rows, fold.columns)] for rows in (fold.train_rows, fold.test_rows)
            )
            return predict(X_train, self.classes[fold.train_rows], X_test)

        blocks = map_concurrently(predict_fold, self.folds)
        test_rows = np.concatenate([fold.test_rows for fold in self.folds])
        return np.hstack(blocks)[:, np.argsort(test_rows)]

    def compute_aucs(self, scores: np.ndarray) -> np.ndarray:
        """Compute the AUC of each row of `scores`, over the pairs within a fold and a stratum.

        Scores from different fits are not comparable.
        """
        areas = []
        pairs = []
        for fold in self.folds:
            for rows in split_strata(fold.test_rows, self.strata):
                positive = self.classes[rows] == 1
                if count := positive.sum() * (~positive).sum():
                    areas.append(compute_class_aucs(scores[:, rows], positive)[:, 0])
                    pairs.append(count)
        return np.average(areas, axis=0, weights=pairs) if pairs else np.full(len(scores), 0.5)


def find_plateau(curve: np.ndarray, tolerance: float = 0) -> int:
    """Find the first index at which `curve` is within `tolerance` of its maximum."""
    return int(np.argmax((curve.max() - curve).round(DECIMALS) <= tolerance))


def compute_class_aucs(
    scores: np.ndarray,
    positive: np.ndarray,
    counts: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> np.ndarray:
    """The area under the ROC curve of each row of scores, under each row of bootstrap counts."""
    return compute_concordances(to_outcome(positive), scores, counts, counts, strata)


def to_outcome(positive: np.ndarray) -> np.ndarray:
    """Events at time 0 and censorings at 1, so that survival statistics apply to two classes."""
    return make_outcome(~positive, positive)


def compute_majority_accuracy(classes: np.ndarray, strata: np.ndarray) -> float:
    """The accuracy of always predicting the largest class of the patient's stratum."""
    stratum_rows = split_strata(np.arange(len(classes)), strata)
    return sum(np.bincount(classes[rows]).max() for rows in stratum_rows) / len(classes)


class Agreement(NamedTuple):
    """How predicted classes agree with true ones, for each of several models."""

    accuracy: np.ndarray
    mcc: np.ndarray
    """Matthews' correlation within strata; 0 when either side has one class in each."""
    recall: np.ndarray
    """Shape (n_models, n_classes); NaN for a class without patients."""

    @classmethod
    def from_predictions(
        cls,
        predicted: np.ndarray,
        classes: np.ndarray,
        n_classes: int,
        strata: np.ndarray | None = None,
    ) -> Self:
        is_predicted, is_true = (
            labels[..., None] == np.arange(n_classes) for labels in (predicted, classes)
        )
        n_correct = (is_predicted & is_true).sum(1)
        accuracy = n_correct.sum(1) / len(classes)
        expected, predicted_variance, true_variance = np.zeros((3, len(predicted)))
        for rows in split_strata(np.arange(len(classes)), strata):
            weight = len(rows) / len(classes)
            predicted_fractions = is_predicted[:, rows].mean(1)
            true_fractions = is_true[rows].mean(0)
            expected += weight * (predicted_fractions @ true_fractions)
            predicted_variance += weight * (1 - (predicted_fractions**2).sum(1))
            true_variance += weight * (1 - true_fractions @ true_fractions)
        denominator = np.sqrt(predicted_variance * true_variance)
        mcc = (accuracy - expected) / np.where(denominator > 0, denominator, np.inf)
        return cls(accuracy, mcc, n_correct / np.where(is_true.any(0), is_true.sum(0), np.nan))

    def build_table(self, names: Sequence[str]) -> pd.DataFrame:
        """Tabulate one row per model. `recall_NAME` is the recall of each class in `names`."""
        recalls = {f"recall_{name}": self.recall[:, k] for k, name in enumerate(names)}
        return pd.DataFrame({"accuracy": self.accuracy, "mcc": self.mcc} | recalls)
