"""Rankings of features by how well they discriminate classes.

Classes are numbered from 0. Ties are broken by column index.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

DECIMALS = 12  # scores that differ by less are equal but for rounding


class Ranking(NamedTuple):
    order: np.ndarray
    """Columns, the best first."""
    scores: np.ndarray
    """The score of each column in `order`."""


Rank = Callable[[np.ndarray, np.ndarray, Sequence[np.ndarray]], list[Ranking]]
"""Maps features, classes and several sets of row indices to one ranking per set."""


def rank_by_score(scores: np.ndarray, length: int | None = None) -> Ranking:
    order = np.argsort(-scores.round(DECIMALS), kind="stable")[:length]
    return Ranking(order, scores[order])
