"""A force-directed layout, after Fruchterman and Reingold. It has no Qt, and runs off the window thread."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]
Edges = NDArray[np.intp]

ROUNDS, SETTLING_ROUNDS, GRAVITY, BAND = 120, 40, 0.6, 24


def lay_out(known: Points, edges: Edges) -> Points:
    """An edge comes out about 1 long. `known` has NaN for a new node; the others move little, if few are new."""
    count, is_new = len(known), np.isnan(known[:, 0])
    points = np.where(is_new[:, None], np.random.default_rng(0).normal(0, 1 + count**0.5 / 4, (count, 2)), known)
    points, is_settling = points.astype(np.float32), is_new.mean() < 0.3
    one, other = edges.T
    if is_settling:
        for ends, beside in ((one, other), (other, one)):
            joining = is_new[ends] & ~is_new[beside]
            points[ends[joining]] = points[beside[joining]] + 0.1 * points[ends[joining]]
    # An edge at a node with hundreds would otherwise crush them all together.
    degree = np.bincount(edges.ravel(), minlength=count)
    stiffness = (1 / np.sqrt(np.maximum(degree[one], degree[other]))).astype(np.float32)[:, None]
    first_step = 0.3 if is_settling else 1 + count**0.5 / 8
    for step in np.linspace(first_step, 0.02, SETTLING_ROUNDS if is_settling else ROUNDS, dtype=np.float32):
        force = _repulsion(points) - GRAVITY * points
        span = points[other] - points[one]
        pull = span * np.linalg.norm(span, axis=1, keepdims=True) * stiffness
        np.add.at(force, one, pull)
        np.add.at(force, other, -pull)
        size = np.linalg.norm(force, axis=1, keepdims=True) + 1e-6
        points += force / size * np.minimum(0.2 * size, step)
    return points


def _repulsion(points: Points) -> Points:
    """In bands of rows that fit the processor's cache, which is several times faster than all at once."""
    force = np.empty_like(points)
    (xs, ys) = np.ascontiguousarray(points.T)
    for top in range(0, len(points), BAND):
        band = slice(top, top + BAND)
        across, down = xs[band, None] - xs, ys[band, None] - ys
        weight = 1 / (across * across + down * down + 0.01)
        force[band, 0] = np.einsum("ij,ij->i", across, weight)
        force[band, 1] = np.einsum("ij,ij->i", down, weight)
    return force
