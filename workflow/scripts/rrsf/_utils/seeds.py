"""Random streams determined by a seed and a purpose, independently of execution order."""

from zlib import crc32

import numpy as np


def derive_seed(seed: int, *purpose: str | int) -> np.random.SeedSequence:
    return np.random.SeedSequence(seed, spawn_key=[crc32(str(key).encode()) for key in purpose])


def create_rng(seed: int, *purpose: str | int) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *purpose))
