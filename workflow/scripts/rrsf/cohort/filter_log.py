"""The log of filter steps applied to a cohort's samples, genes and clinical columns."""

from collections.abc import Collection

import pandas as pd

from rrsf.cohort.cohort import FILTER_LOG_COLUMNS
from rrsf.io.cells import format_truncated_list


class FilterLog:
    """Filter steps in order. For each unit, the changes sum to the remaining count."""

    def __init__(self) -> None:
        self._rows: list[tuple[str, str, int, int, str]] = []
        self._remaining: dict[str, int] = {}

    def record(self, unit: str, step: str, change: int = 0, detail: str = "") -> None:
        """Append a step. A step with `change` 0 is a note."""
        self._remaining[unit] = self._remaining.get(unit, 0) + change
        self._rows.append((unit, step, change, self._remaining[unit], detail))

    def drop(self, unit: str, reason: str, names: Collection[str]) -> None:
        """Record that `names` were dropped for `reason`, unless `names` is empty."""
        if len(names):
            self.record(unit, reason, -len(names), format_truncated_list(names))

    def add_note(self, unit: str, note: str, names: Collection[str]) -> None:
        """Record `note` about `names`, which are kept, unless `names` is empty."""
        if len(names):
            self.record(unit, note, 0, f"{len(names):,}: {format_truncated_list(names)}")

    def to_frame(self) -> pd.DataFrame:
        """The steps, grouped by unit."""
        rank = {"samples": 0, "genes": 1}
        rows = sorted(self._rows, key=lambda row: rank.get(row[0], len(rank)))
        return pd.DataFrame(rows, columns=FILTER_LOG_COLUMNS)
