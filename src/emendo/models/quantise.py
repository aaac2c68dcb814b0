"""Turn a linear layer into 8 bits, with input scales that are fixed in advance.

Scales taken from the batch would make a sentence's result depend on its neighbours.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Int8Layer:
    """`inputs @ W.T` is about `round(inputs * input_gain) @ weight * output_scale`."""

    input_gain: NDArray[np.float32]
    input_zero: NDArray[np.uint8]
    weight: NDArray[np.int8]
    output_scale: NDArray[np.float32]


def quantise(weight: NDArray[np.float32], input_range: NDArray[np.float32]) -> Int8Layer:
    """Quantise a weight, given the lowest and the highest value seen in each input channel."""
    # A few channels are far larger than the rest and would use up the 8 bits. As in SmoothQuant,
    # they are damped and the weight makes up for it.
    reach = np.abs(input_range).max(axis=0).clip(1e-6)
    damping = reach.clip(np.median(reach)) ** -0.75
    low, high = min((input_range * damping).min(), 0), max((input_range * damping).max(), 1e-6)
    gain = damping * np.float32(255 / (high - low))
    scaled = weight / gain
    scale = np.abs(scaled).max(axis=1).clip(1e-20) / 127
    return Int8Layer(
        input_gain=gain,
        input_zero=np.array(round(255 * -low / (high - low)), np.uint8),
        weight=np.rint(scaled / scale[:, None]).astype(np.int8).T,
        output_scale=scale,
    )
