"""Degree-preserving random networks: the control for the contribution of the edges."""

import numpy as np

from rrsf._utils.jit import inlined, kernel
from rrsf.network.graph import Network

SWAP_ATTEMPTS_PER_EDGE = 10
EMPTY = -1


def rewire_network(network: Network, seed: int) -> Network:
    """Shuffle the edges, keeping every node's degree: both in and out, if the network is directed.

    Two edges a-b and c-d become a-d and c-b, unless that would add a loop or repeat an edge.
    Existing loops are kept.
    """
    edges = np.column_stack(network.get_edge_indices())
    is_loop = edges[:, 0] == edges[:, 1]
    movable = edges[~is_loop].astype(np.int32)
    hash_table = np.full(1 << (3 * len(movable)).bit_length(), EMPTY, dtype=np.int64)
    _index_edges(movable, hash_table, network.directed)
    rng = np.random.default_rng(seed)
    for _ in range(SWAP_ATTEMPTS_PER_EDGE):
        ends = rng.integers(movable.size, size=movable.shape, dtype=np.int32)
        _swap_edges(movable, hash_table, ends, network.directed)
    source, target = np.concatenate([movable, edges[is_loop]]).T
    return Network.from_indices(network.nodes, source, target, network.directed)


@kernel
def _index_edges(edges: np.ndarray, hash_table: np.ndarray, directed: bool) -> None:
    """Add `edges` (n_edges, 2) to `hash_table` (n_slots,)."""
    for edge in range(len(edges)):
        _add_key(hash_table, _encode_edge(edges[edge, 0], edges[edge, 1], directed))


@kernel
def _swap_edges(
    edges: np.ndarray, hash_table: np.ndarray, ends: np.ndarray, directed: bool
) -> None:
    """Attempt one swap for each row of `ends`, updating `edges` and `hash_table` in place.

    `edges` is (n_edges, 2), `hash_table` (n_slots,), and `ends` (n_attempts, 2), with indices into
    the flattened `edges`.
    """
    for row in range(len(ends)):
        first = ends[row, 0] >> 1
        second = ends[row, 1] >> 1
        side = 1 if directed else ends[row, 1] & 1
        a, b = edges[first, 0], edges[first, 1]
        c, d = edges[second, 1 - side], edges[second, side]
        ad = _encode_edge(a, d, directed)
        cb = _encode_edge(c, b, directed)
        if (
            a == d
            or c == b
            or hash_table[_find_slot(hash_table, ad)] == ad
            or hash_table[_find_slot(hash_table, cb)] == cb
        ):
            continue
        _remove_key(hash_table, _encode_edge(a, b, directed))
        _remove_key(hash_table, _encode_edge(c, d, directed))
        _add_key(hash_table, ad)
        _add_key(hash_table, cb)
        edges[first, 1], edges[second, side] = d, b


# `hash_table` is the set of edges, hashed with linear probing. Its size is a power of two.


@inlined
def _encode_edge(source: int, target: int, directed: bool) -> np.int64:
    if not directed and source > target:
        source, target = target, source
    return np.int64(source) << 32 | target


@inlined
def _hash_key(hash_table: np.ndarray, key: int) -> np.int64:
    return np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> 32) & (len(hash_table) - 1)


@inlined
def _find_slot(hash_table: np.ndarray, key: int) -> int:
    """The slot that holds `key`, or else the empty slot where it would be inserted."""
    slot = _hash_key(hash_table, key)
    while hash_table[slot] != EMPTY and hash_table[slot] != key:
        slot = (slot + 1) & (len(hash_table) - 1)
    return slot


@inlined
def _add_key(hash_table: np.ndarray, key: int) -> None:
    hash_table[_find_slot(hash_table, key)] = key


@inlined
def _remove_key(hash_table: np.ndarray, key: int) -> None:
    """Delete `key`, shifting back any later key whose probe sequence would stop at the gap."""
    mask = len(hash_table) - 1
    gap = _find_slot(hash_table, key)
    slot = (gap + 1) & mask
    while hash_table[slot] != EMPTY:
        if (slot - _hash_key(hash_table, hash_table[slot])) & mask >= (slot - gap) & mask:
            hash_table[gap] = hash_table[slot]
            gap = slot
        slot = (slot + 1) & mask
    hash_table[gap] = EMPTY
