"""Ridge regression on matrices too large to square, for many targets at once."""

from collections.abc import Callable

import numpy as np

from sakuin.arrays import Floats


def solve_ridge(
    gram: Callable[[Floats], Floats], right: Floats, penalty: float, steps: int
) -> Floats:
    """Solve (G + penalty·I)·x = right by conjugate gradients, where gram(v) is G·v.

    SciPy's solver takes one column at a time and adds through BLAS, whose last bits differ from
    one machine to the next. Workers that fit the same keyword must agree.
    """
    solution = np.zeros_like(right)
    residual, direction = right.copy(), right.copy()
    error = np.square(residual).sum(axis=0)
    tiny = np.float32(1e-20)
    for _ in range(steps):
        image = gram(direction) + np.float32(penalty) * direction
        step = error / ((direction * image).sum(axis=0) + tiny)
        solution += step * direction
        residual -= step * image
        previous, error = error, np.square(residual).sum(axis=0)
        direction *= error / (previous + tiny)
        direction += residual
    return solution
