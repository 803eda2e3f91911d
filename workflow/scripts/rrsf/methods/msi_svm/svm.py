"""An RBF support vector machine on the first features of a ReliefF ranking."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.decomposition import KernelPCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import euclidean_distances
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from rrsf.classification.incremental import CrossValidation, find_plateau
from rrsf.classification.ranking import DECIMALS, Ranking
from rrsf.classification.relief import rank_by_relieff
from rrsf.model.scorers.svm import FittedSvm

EXPLAINED_VARIANCE = 0.95
MAX_KERNEL_EXPONENT = 60
"""Above it, exp(-gamma * distance) is far below the rounding error of a kernel's diagonal of 1."""


class GridSearch(NamedTuple):
    """Cross-validation over a grid of C and gamma."""

    table: pd.DataFrame
    c: float
    gamma: float
    scores: np.ndarray
    """The patients' cross-validated scores at `c` and `gamma`."""

    @classmethod
    def from_cross_validation(
        cls,
        cross_validation: CrossValidation,
        log2_c: Sequence[int],
        log2_gamma: Sequence[int],
    ) -> Self:
        """Select by highest accuracy, then highest AUC, then smallest gamma and C."""
        c_values, gammas = (2.0 ** np.arange(low, high + 1) for low, high in (log2_c, log2_gamma))
        scores = cross_validation.predict(partial(score_on_grid, c_values=c_values, gammas=gammas))
        table = pd.DataFrame(product(gammas, c_values), columns=["gamma", "c"])
        table["accuracy"] = ((scores > 0) == cross_validation.classes).mean(axis=1)
        table["auc"] = cross_validation.compute_aucs(scores).round(DECIMALS)
        best = np.lexsort((-table["auc"], -table["accuracy"]))[0]
        table["chosen"] = table.index == best
        return cls(table, table["c"][best], table["gamma"][best], scores[best])


class SvmSelection(NamedTuple):
    svm: FittedSvm
    ranking: Ranking
    """The ranking of all features. The SVM uses the first `size`."""
    size: int
    curve: np.ndarray
    """Cross-validated AUC with 1, 2, ... features."""
    n_components: int
    component_search: GridSearch
    gene_search: GridSearch
    cross_validation: CrossValidation
    """The folds of the forward selection, each with its ranking of all features."""


@dataclass(frozen=True)
class SvmSelector:
    """The settings of the same names in `MsiSvmStudy`."""

    log2_c: Sequence[int]
    log2_gamma: Sequence[int]
    folds: int
    relief_neighbours: int
    ranked_genes: int
    plateau: float

    def select_genes(
        self,
        X: np.ndarray,
        classes: np.ndarray,
        nested: bool,
        rng: np.random.Generator,
        strata: np.ndarray | None = None,
    ) -> SvmSelection:
        """Tune on principal components, run forward selection, and tune on the selected features.

        The second search is needed because the best gamma depends on the number of features.
        """
        scaler = MinMaxScaler().fit(X)
        X = scaler.transform(X)
        components = fit_leading_components(X)
        cross_validation = CrossValidation.from_data(components, classes, self.folds, rng, strata)
        component_search = GridSearch.from_cross_validation(
            cross_validation, self.log2_c, self.log2_gamma
        )

        rank = partial(rank_by_relieff, neighbours=self.relief_neighbours, strata=strata)
        cross_validation = CrossValidation.from_data(X, classes, self.folds, rng, strata)
        ranking, cross_validation = cross_validation.rank_features(rank, nested)
        score_prefixes = partial(
            score_by_gene_count, c=component_search.c, gamma=component_search.gamma
        )
        curve = cross_validation.compute_aucs(
            cross_validation.select_first_columns(self.ranked_genes).predict(score_prefixes)
        )
        n_features = find_plateau(curve, self.plateau) + 1
        gene_search = GridSearch.from_cross_validation(
            cross_validation.select_first_columns(n_features),
            self.log2_c,
            self.log2_gamma,
        )

        columns = ranking.order[:n_features]
        svm = SVC(C=gene_search.c, gamma=gene_search.gamma).fit(X[:, columns], classes)
        fitted_svm = FittedSvm(
            scale=scaler.scale_[columns],
            shift=scaler.min_[columns],
            vectors=svm.support_vectors_,
            weights=svm.dual_coef_[0],
            intercept=float(svm.intercept_[0]),
            gamma=float(gene_search.gamma),
            platt=fit_platt_curve(gene_search.scores, classes),
        )
        return SvmSelection(
            fitted_svm,
            ranking,
            n_features,
            curve,
            components.shape[1],
            component_search,
            gene_search,
            cross_validation,
        )


def fit_leading_components(X: np.ndarray) -> np.ndarray:
    """Return the fewest principal components that explain more than `EXPLAINED_VARIANCE`."""
    components = KernelPCA(eigen_solver="dense").fit_transform(X)
    explained = np.cumsum(components.var(axis=0))
    return components[:, : 1 + np.argmax(explained > EXPLAINED_VARIANCE * explained[-1])]


def score_on_grid(
    X: np.ndarray, classes: np.ndarray, X_test: np.ndarray, c_values: np.ndarray, gammas: np.ndarray
) -> np.ndarray:
    """Score `X_test` at each grid point: a row for each gamma and, within it, each C, ascending."""
    distances = euclidean_distances(np.vstack([X, X_test]), X, squared=True)
    train_distances, test_distances = np.split(distances, [len(X)])
    min_distance = train_distances.min(where=~np.eye(len(X), dtype=bool), initial=np.inf)
    blocks = []
    is_identity = False
    for gamma in gammas:
        # Once the training kernel is the identity matrix, every larger gamma has the same fits.
        if not is_identity:
            fits = _fit_cost_path(np.exp(-gamma * train_distances), classes, c_values)
            is_identity = gamma * min_distance > MAX_KERNEL_EXPONENT
        blocks.append(_compute_decision_values(fits, np.exp(-gamma * test_distances)))
    return np.vstack(blocks)


def score_by_gene_count(
    X: np.ndarray, classes: np.ndarray, X_test: np.ndarray, c: float, gamma: float
) -> np.ndarray:
    """Score `X_test` with SVMs fitted on the first 1, 2, ... columns of `X`."""
    distances = np.zeros((len(X) + len(X_test), len(X)))
    buffer = np.empty_like(distances)
    blocks = []
    for column in np.vstack([X, X_test]).T.copy():
        distances += np.square(np.subtract.outer(column, column[: len(X)], out=buffer), out=buffer)
        kernel = np.exp(np.multiply(distances, -gamma, out=buffer), out=buffer)
        fits = _fit_cost_path(kernel[: len(X)], classes, [c])
        blocks.append(_compute_decision_values(fits, kernel[len(X) :]))
    return np.vstack(blocks)


def _fit_cost_path(kernel: np.ndarray, classes: np.ndarray, c_values: Iterable[float]) -> list[SVC]:
    """Fit an SVM on the square `kernel` for each of the ascending `c_values`."""
    fits: list[SVC] = []
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for c in c_values:
            # C only bounds the dual coefficients: if none reaches it, a larger C has the same fit.
            is_bound_inactive = fits and abs(fits[-1].dual_coef_).max() < fits[-1].C
            fits.append(
                fits[-1]
                if is_bound_inactive
                else SVC(C=c, kernel="precomputed").fit(kernel, classes)
            )
    return fits


def _compute_decision_values(fits: list[SVC], test_kernel: np.ndarray) -> np.ndarray:
    """`test_kernel` has shape (n_test, n_train), and the result (len(fits), n_test)."""
    return np.array(
        [test_kernel[:, svm.support_] @ svm.dual_coef_[0] + svm.intercept_[0] for svm in fits]
    )


def fit_platt_curve(scores: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Fit log odds to cross-validated `scores`; return a non-negative slope and the intercept."""
    class_sizes = np.bincount(classes)
    # Platt's smoothed targets keep the slope finite when the scores separate the classes.
    target = np.where(
        classes == 1, (class_sizes[1] + 1) / (class_sizes[1] + 2), 1 / (class_sizes[0] + 2)
    )
    mean = scores.mean()
    std = scores.std() or 1
    fit = LogisticRegression(C=np.inf).fit(
        np.tile((scores - mean) / std, 2)[:, None],
        np.repeat([1, 0], len(scores)),
        np.append(target, 1 - target),
    )
    if (slope := fit.coef_[0, 0] / std) <= 0:
        return np.array([0, np.log(class_sizes[1] / class_sizes[0])])
    return np.array([slope, fit.intercept_[0] - slope * mean])
