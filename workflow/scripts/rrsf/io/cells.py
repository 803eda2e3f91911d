"""Parsing of table cells: missing values, numbers and codes."""

import re
from collections.abc import Iterable
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rrsf._utils.errors import InputError

MISSING_MARKERS = frozenset(
    {"", "-", "--", "---", "'--", "\N{EN DASH}", "\N{EM DASH}", ".", "?", "na", "n/a", "n.a."}
    | {"nan", "<na>", "null", "nd", "missing", "unknown", "not available", "not reported"}
    | {"#n/a", "#na", "#value!", "#div/0!", "#num!", "#null!", "#ref!"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[unknown]", "[discrepancy]"}
    | {"[pending]", "[completed]"}
)
THREE_DIGIT_INTEGER = r"^\d{3}$"
_DATE = (
    r"x?\d{1,2}[-./ ]+[^\d\s./_-]{3,9}\.?([-./ ]\d{2,4})?"  # 1-Mar, in any language
    r"|(feb|mar|apr|sep|oct|nov|dec)[-./ ]\d{1,2}"
    r"|\d{1,4}[-./]\d{1,2}[-./]\d{1,4}([ t][\d:.]+)?"
    r"|(\d+年)?\d+月\d+日"
)
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0*")
_BOOLEAN_TEXTS = {"true": "yes", "false": "no"}
_SERIAL_DATE = r"(3[6-9]|4\d)\d{3}"  # days since 1900
_MINUS = frozenset({"-", "\N{EN DASH}"})
_TYPESET_MINUS = "[\N{MINUS SIGN}\N{EN DASH}]"
_GROUP_MARKS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_OTHER_MARK = {".": ",", ",": "."}


def _build_number_pattern(decimal: str) -> str:
    integer_pattern = rf"(\d+|[1-9]\d{{0,2}}([{_OTHER_MARK[decimal]}{_GROUP_MARKS}]\d{{3}})+)"
    return rf"(?i)^[-+]?(({integer_pattern}([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?|inf)$"


_NUMBER = {decimal: _build_number_pattern(decimal) for decimal in ".,"}


class NumberParseError(InputError):
    """A non-numeric or ambiguous cell. The caller maps `position` to a row and column."""

    def __init__(self, position: int, problem: str) -> None:
        super().__init__(problem)
        self.position = position


def is_number(text: str) -> bool:
    """Whether the text is a number with either decimal mark."""
    text = re.sub(_TYPESET_MINUS, "-", text.strip())
    return any(re.match(pattern, text) for pattern in _NUMBER.values())


def normalize_text(text: str) -> str:
    """The canonical form of a code or column name: `Dead ` is `dead`, and `1.0` is `1`."""
    text = " ".join(normalize("NFKC", text).casefold().split())
    match = _WHOLE_NUMBER.fullmatch(text)
    return match[1] if match else _BOOLEAN_TEXTS.get(text, text)


def strip_punctuation(name: str) -> str:
    """The letters and digits of `name` in lower case: `HG-U133A` is `hgu133a`."""
    return re.sub(r"[\W_]", "", name.casefold())


def format_truncated_list(names: Iterable[object], limit: int = 5) -> str:
    """Join the first `limit` of `names` and count the rest, for a message."""
    texts = [str(name) for name in names]
    suffix = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + suffix


def find_dates(names: pd.Series | pd.Index) -> np.ndarray:
    """A mask of the names that a spreadsheet has turned into dates, such as 1-Mar for MARCH1."""
    text = pd.Series(names, dtype="str")
    is_date = text.str.fullmatch(_DATE, case=False, na=False)
    if text.str.fullmatch(r"\d+", na=False).mean() < 0.5:  # among Entrez IDs, a number is an ID
        is_date |= text.str.fullmatch(_SERIAL_DATE, na=False)
    return is_date.to_numpy(bool)


def mask_missing(cells: pd.Series) -> pd.Series:
    """Replace missing-value markers by NaN. A minus is a value if `cells` also has a plus."""
    text = cells.astype("string").str.casefold()
    marks = MISSING_MARKERS - _MINUS if text.isin(["+", "++", "+++"]).any() else MISSING_MARKERS
    return cells.mask(text.isin(marks) | cells.isna())


def parse_numbers(
    cells: pa.Array | pa.ChunkedArray, decimal: str | None = None, semicolons: bool = False
) -> np.ndarray:
    """Parse `cells` as floats. Without `decimal`, one decimal mark is detected for all.

    `semicolons` is true for a semicolon-separated file, where decimal commas are the default.
    """
    cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(cells), _TYPESET_MINUS, "-")
    is_missing = pc.is_in(pc.utf8_lower(cells), pa.array(sorted(MISSING_MARKERS)))
    cells = pc.if_else(is_missing, None, cells)
    decimal = decimal or _detect_decimal_mark(cells, semicolons)
    if (
        position := _find_first_true(pc.invert(pc.match_substring_regex(cells, _NUMBER[decimal])))
    ) >= 0:
        text = cells[position].as_py()
        if is_number(text):
            raise NumberParseError(
                position, f"{text!r} lacks the decimal mark {decimal!r}. Use one mark"
            )
        raise NumberParseError(position, f"{text!r} is not a number. Correct it or leave it empty")
    cells = pc.replace_substring_regex(cells, f"[{_OTHER_MARK[decimal]}{_GROUP_MARKS}]", "")
    return np.asarray(pc.replace_substring(cells, decimal, ".").cast(pa.float64()))


def _detect_decimal_mark(cells: pa.Array | pa.ChunkedArray, semicolons: bool) -> str:
    point, comma = (pc.match_substring_regex(cells, _NUMBER[mark]) for mark in ".,")
    point_only_count, comma_only_count = (
        pc.sum(pc.and_not(a, b)).as_py() or 0 for a, b in [(point, comma), (comma, point)]
    )
    if point_only_count or comma_only_count:
        return "." if point_only_count >= comma_only_count else ","
    # Every mark could now be a thousands separator. `default_mark` is ambiguous only if there are
    # also three-digit integers, such as 301.
    default_mark = "," if semicolons else "."
    ambiguous_marks = _OTHER_MARK[default_mark] + default_mark * (
        _find_first_true(pc.match_substring_regex(cells, THREE_DIGIT_INTEGER)) >= 0
    )
    if (
        position := _find_first_true(
            pc.and_(point, pc.match_substring_regex(cells, f"[{ambiguous_marks}]"))
        )
    ) >= 0:
        raise NumberParseError(
            position,
            f"{cells[position].as_py()!r} could have a decimal mark or a thousands separator. "
            "Save the table as xlsx with numeric cells, or give a cohort's file as "
            '`{path: ..., decimal: ","}` or with `decimal: "."`',
        )
    return default_mark


def _find_first_true(flags: pa.Array | pa.ChunkedArray) -> int:
    return pc.index(flags, True).as_py()
