"""Samples whose identifiers show that they come from one patient."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import prod

import numpy as np
import pandas as pd

from rrsf.study.duplicates.records import exceeds_expected

# Globally unique: a TCGA patient, a sample in GEO or a read archive, a UUID.
ACCESSION = re.compile(
    r"(?<![a-z])(tcga-[a-z0-9]{2}-[a-z0-9]{4}|gsm\d+|[sed]r[rsx]\d{6,}|sam[ned]a?\d{6,}"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
)
STUDY_PREFIX = re.compile(r"^[a-z]+-(?=.*\d)|^x(?=\d)")  # R puts an X before a digit

Code = tuple[str | int, ...]  # alternating text and numbers: 104B91 is ("", 104, "b", 91, "")


def match_accessions(first: pd.Index, second: pd.Index) -> np.ndarray:
    """A mask (len(first), len(second)) of the name pairs that contain the same accession."""
    matches = (ACCESSION.search(_normalize_name(name)) for name in [*first, *second])
    return _compare_keys([match and match[1] for match in matches], len(first))


def match_local_codes(first: pd.Index, second: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the name pairs equal up to a study prefix: all, and the significant ones.

    Any two cohorts may number their patients 1, 2, 3. Such numbers would agree just as often if one
    cohort's were all shifted by one, whereas codes from a common register would not.
    """
    codes = [_parse_code(name) for name in [*first, *second]]
    first_codes = _group_by_text_lengths(codes[: len(first)])
    second_codes = _group_by_text_lengths(codes[len(first) :])
    significant_formats = {
        code_format
        for code_format in first_codes
        if _is_overlap_significant(first_codes[code_format], second_codes[code_format])
    }
    is_equal = _compare_keys(codes, len(first))
    is_significant = [
        _get_text_lengths(code) in significant_formats for code in codes[: len(first)]
    ]
    return is_equal, is_equal & np.array(is_significant)[:, None]


def _normalize_name(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.casefold())


def _parse_code(name: str) -> Code:
    tokens = re.split(r"(\d{1,18})", STUDY_PREFIX.sub("", _normalize_name(name)))
    return tuple(int(token) if index % 2 else token for index, token in enumerate(tokens))


def _get_text_lengths(code: Code) -> tuple[int, ...]:
    return tuple(len(str(text)) for text in code[::2])


def _group_by_text_lengths(codes: Iterable[Code]) -> defaultdict[tuple[int, ...], set[Code]]:
    groups = defaultdict(set)
    for code in codes:
        groups[_get_text_lengths(code)].add(code)
    return groups


def _is_overlap_significant(first_codes: set[Code], second_codes: set[Code]) -> bool:
    shared = first_codes & second_codes
    if not shared:
        return False
    number_indices = range(1, len(min(shared)), 2)
    numbers = {
        index: sorted({int(code[index]) for code in first_codes | second_codes})
        for index in number_indices
    }
    possible_code_count = prod(values[-1] - values[0] + 1 for values in numbers.values())
    expected_overlaps = [len(first_codes) * len(second_codes) / possible_code_count]
    for index, values in numbers.items():
        for step, _ in Counter(b - a for a, b in pairwise(values)).most_common(1):
            shifted_codes = {
                (*code[:index], int(code[index]) + step, *code[index + 1 :]) for code in first_codes
            }
            expected_overlaps.append(len(shifted_codes & second_codes))
    return bool(exceeds_expected(len(shared), max(expected_overlaps)))


def _compare_keys(keys: list, split: int) -> np.ndarray:
    """Compare the keys before `split` with those from it on. None equals nothing."""
    numbers = pd.factorize(pd.Series(keys, dtype=object))[0]
    first = numbers[:split, None]
    second = numbers[split:]
    return (first == second) & (first >= 0)
