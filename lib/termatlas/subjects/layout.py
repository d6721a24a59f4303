"""The map: t-SNE (van der Maaten and Hinton 2008) of a ready graph of neighbours.

Points repel each other through a grid and an FFT, as in Linderman et al. 2019. The grid is coarse
and fixed, which makes this ten times as quick as scikit-learn's t-SNE. A point is x + iy.
"""

import numpy as np
from scipy import fft
from scipy.sparse import csr_array

STEPS = 300
MOMENTUM = 0.8
START_RADIUS = 5.0
# The repulsion starts weak, so that groups can gather, and is whole from halfway on.
FIRST_REPULSION, REPULSION = 0.003, 0.03
CELL = 0.7
# The map's width grows as the root of the points. The grid wraps around, so it is wider still.
CELLS_PER_ROOT, MARGIN_CELLS = 1.6, 32


def lay_out(graph: csr_array, start: np.ndarray) -> np.ndarray:
    """`graph` is symmetric, and no two points of `start` coincide."""
    count = len(start)
    if count < 2:
        return np.zeros(count, np.complex64)
    points = (START_RADIUS * (start - start.mean()) / start.std()).astype(np.complex64)
    pulls = (graph * (count / graph.sum())).astype(np.complex64)
    weights, rows = pulls.data.real.copy(), np.arange(count).repeat(np.diff(pulls.indptr))
    field = repulsion_field(fft.next_fast_len(int(CELLS_PER_ROOT * count**0.5) + MARGIN_CELLS))
    speed = np.zeros_like(points)
    for strength in np.linspace(FIRST_REPULSION, 2 * REPULSION, STEPS).clip(max=REPULSION):
        offsets = points[pulls.indices] - points[rows]
        pulls.data = offsets * (weights * closeness(offsets))
        speed *= MOMENTUM
        speed += pulls.sum(axis=1) + strength * repulsion(points, field)
        points += speed
    return points


def closeness(offsets: np.ndarray) -> np.ndarray:
    return 1 / (1 + offsets.real**2 + offsets.imag**2)


def repulsion_field(cells: int) -> np.ndarray:
    """The Fourier transform of the push that one point gives at each node of the grid."""
    axis = fft.fftfreq(cells) * cells * CELL
    offsets = (axis[:, None] + 1j * axis).astype(np.complex64)
    return fft.fft2(offsets * closeness(offsets) ** 2)


def repulsion(points: np.ndarray, field: np.ndarray) -> np.ndarray:
    """Each point is shared among the four nodes around it, and feels the push at those."""
    cells = len(field)
    (left, x), (bottom, y) = (np.divmod(axis / CELL, 1) for axis in (points.real, points.imag))
    columns, rows = (np.stack([low, low + 1]).astype(int) % cells for low in (left, bottom))
    nodes = columns[:, None] * cells + rows
    shares = np.stack([1 - x, x])[:, None] * np.stack([1 - y, y])
    density = np.bincount(nodes.ravel(), shares.ravel(), field.size).astype(np.float32)
    pushes = fft.ifft2(fft.fft2(density.reshape(field.shape)) * field).ravel()
    return (pushes[nodes] * shares).sum(axis=(0, 1))


def among(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A place for each new point, from a row of its neighbours' `points`.

    It is near the weightiest, as a plain mean could fall in the void between two groups.
    """
    best = np.take_along_axis(points, weights.argmax(axis=1)[:, None], axis=1)
    weights = weights * closeness(points - best)
    return (points * weights).sum(axis=1) / weights.sum(axis=1)


def aside(points: np.ndarray) -> complex:
    """The corner of the map, for a paper that has no words and so no neighbours."""
    return complex(points.real.min(), points.imag.min())
