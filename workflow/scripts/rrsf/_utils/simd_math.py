"""The exponential and the logarithm of float64 lanes. Numba calls the C library for each number."""

from math import factorial, log, sqrt
from typing import Any

import numpy as np

from rrsf._utils.jit import inlined
from rrsf._utils.simd import multiply_add, reinterpret_lanes, where

MANTISSA_BITS = 52
EXPONENT_BIAS = 1023
MAX_EXP_ARGUMENT = 708.0
MIN_NORMAL = 2.0 ** (1 - EXPONENT_BIAS)
LOG_2 = log(2)
LOG_2_REMAINDER = 2.3190468138462996e-17
"""The part of log(2) that `LOG_2` loses to rounding."""
ROUNDING_SHIFT = 1.5 * 2**MANTISSA_BITS
"""Adding this rounds a number to an integer, which is then in the lowest bits of the sum."""
ROUNDING_SHIFT_BITS = int(np.float64(ROUNDING_SHIFT).view(np.int64))
ROOT_HALF_BITS = int(np.float64(sqrt(0.5)).view(np.int64))
EXP_SERIES = tuple(1 / factorial(power) for power in reversed(range(13)))
ARTANH_SERIES = tuple(1 / (2 * power + 1) for power in reversed(range(10)))


@inlined
def compute_exp(x: Any) -> Any:
    """The relative error is below 1e-15. Beyond `MAX_EXP_ARGUMENT`, the result is 0 or infinite."""
    shifted = x * (1 / LOG_2) + ROUNDING_SHIFT
    exponent = shifted - ROUNDING_SHIFT
    remainder = multiply_add(exponent, -LOG_2, x) - exponent * LOG_2_REMAINDER
    power_bits = (reinterpret_lanes(shifted, np.int64) + EXPONENT_BIAS) << MANTISSA_BITS
    result = _evaluate_polynomial(EXP_SERIES, remainder) * reinterpret_lanes(power_bits, np.float64)
    return where(x > MAX_EXP_ARGUMENT, np.inf, where(x < -MAX_EXP_ARGUMENT, 0.0, result))


@inlined
def compute_log(x: Any) -> Any:
    """The relative error is below 1e-15. Infinity, 0 and subnormal numbers give NaN."""
    bits = reinterpret_lanes(x, np.int64)
    exponent_bits = (bits - ROOT_HALF_BITS) >> MANTISSA_BITS
    mantissa = reinterpret_lanes(bits - (exponent_bits << MANTISSA_BITS), np.float64)
    exponent = reinterpret_lanes(exponent_bits + ROUNDING_SHIFT_BITS, np.float64) - ROUNDING_SHIFT
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    result = exponent * LOG_2 + 2.0 * ratio * _evaluate_polynomial(ARTANH_SERIES, ratio * ratio)
    return where((x >= MIN_NORMAL) & (x < np.inf), result, np.nan)


@inlined
def _evaluate_polynomial(coefficients: tuple[float, ...], x: Any) -> Any:
    """By Horner's method, with the coefficient of the highest power first."""
    value = multiply_add(coefficients[0], x, coefficients[1])
    for index in range(2, len(coefficients)):
        value = multiply_add(value, x, coefficients[index])
    return value
