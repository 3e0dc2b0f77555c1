"""The loops over frames for normal distributions, several frames at a time, by SIMD.

`values` has a row for each channel, which all normals share, or such rows for each normal in turn.
A deviation is a value less its entry in `origins`, (normals, channels). Every table of frames comes
from `simd.padded`, and the padding's weights are 0.
"""

from hmm_tui.compute.jit import Kernel, helper
from hmm_tui.compute.simd import Vector, chunks, exp, larger, load, spread, store, total
from hmm_tui.support.arrays import Floats


def work_of(rows: int, width: int) -> int:
    """Interpreted, a row of frames costs a few calls of numpy, and little for each frame."""
    return rows * (20 + width // 50)


@helper
def _deviation(values: Floats, origins: Floats, normal: int, channel: int, at: int) -> Vector:
    channels = origins.shape[1]
    row = channel if values.shape[0] == channels else normal * channels + channel
    return load(values, row, at, values.shape[1]) - spread(origins[normal, channel])


@Kernel
def exponents(values: Floats, origins: Floats, whiteners: Floats, logs: Floats) -> None:
    """Minus half the squared distance from each normal, into `logs`, (normals, frames).

    `whiteners` is (normals, channels, channels), lower triangular; or (normals, channels, 1).
    """
    normals, channels, columns = whiteners.shape
    width = values.shape[1]
    for normal in range(normals):
        for at in chunks(width):
            squares = spread(0.0)
            for channel in range(channels):
                own = whiteners[normal, channel, channel if columns > 1 else 0]
                white = _deviation(values, origins, normal, channel, at) * spread(own)
                for other in range(channel if columns > 1 else 0):
                    factor = spread(whiteners[normal, channel, other])
                    white = white + _deviation(values, origins, normal, other, at) * factor
                squares = squares + white * white
            store(logs, normal, at, width, squares * spread(-0.5))


@Kernel
def add_moments(
    values: Floats, origins: Floats, weights: Floats, first: Floats, second: Floats
) -> None:
    """Adds up the weighted deviations, and their products. `second` is shaped like whiteners."""
    normals, channels, columns = second.shape
    width = values.shape[1]
    for normal in range(normals):
        for channel in range(channels):
            sums = squares = spread(0.0)
            for at in chunks(width):
                deviation = _deviation(values, origins, normal, channel, at)
                weighted = deviation * load(weights, normal, at, width)
                sums, squares = sums + weighted, squares + weighted * deviation
            first[normal, channel] += total(sums)
            second[normal, channel, channel if columns > 1 else 0] += total(squares)
            for other in range(channel if columns > 1 else 0):
                products = spread(0.0)
                for at in chunks(width):
                    deviation = _deviation(values, origins, normal, channel, at)
                    weighted = deviation * load(weights, normal, at, width)
                    products = products + weighted * _deviation(values, origins, normal, other, at)
                second[normal, channel, other] += total(products)
                second[normal, other, channel] += total(products)


@Kernel
def mix(logs: Floats, log_units: Floats, totals: Floats) -> None:
    """Takes each state's rows of `logs` out of logs, in units of the largest, and adds them up."""
    states, width = totals.shape
    components = logs.shape[0] // states
    for state in range(states):
        base = state * components
        for at in chunks(width):
            peak = load(logs, base, at, width)
            for row in range(base + 1, base + components):
                peak = larger(peak, load(logs, row, at, width))
            store(log_units, state, at, width, peak)
            summed = spread(0.0)
            for row in range(base, base + components):
                density = exp(load(logs, row, at, width) - load(log_units, state, at, width))
                store(logs, row, at, width, density)
                summed = summed + density
            store(totals, state, at, width, summed)
