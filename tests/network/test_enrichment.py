from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rrsf.network.enrichment import compute_enrichment

gene_set = st.frozensets(st.integers(0, 30).map(str))


@given(gene_set, st.dictionaries(st.text("abc", max_size=3), gene_set), gene_set)
def test_enrichment_matches_the_combinatorial_definition(genes, sets, background):
    table = compute_enrichment(genes, sets, background)
    assert set(table["term"]) == {term for term in sets if sets[term] & background}
    assert table["p"].is_monotonic_increasing
    n = len(background)
    query_size = len(genes & background)
    for rank, row in enumerate(table.itertuples()):
        members = sets[row.term] & background
        hits = sorted(members & genes)
        size = len(members)
        combination_count = sum(
            comb(size, k) * comb(n - size, query_size - k) for k in range(len(hits), query_size + 1)
        )
        assert (row.size, row.overlap, row.genes) == (size, len(hits), ", ".join(hits))
        assert row.p == pytest.approx(combination_count / comb(n, query_size))
        assert row.q == pytest.approx((table["p"] * len(table) / (table.index + 1))[rank:].min())


def test_numbers_match_text_and_repeats_count_once():
    table = compute_enrichment([1, "1", 2], {"set": {"1", "2"}}, [1, 2, 3, 4, 4])
    assert list(table) == ["term", "size", "overlap", "p", "q", "genes"]
    assert table["p"].item() == pytest.approx(1 / 6)
