"""A head start for the soft margin. From zero, the active-set method takes a round for every row inside the margin."""

from __future__ import annotations

import numpy as np

ROUNDS = 80
CLOSE_ENOUGH = 1e-10


def approximate_multipliers(points: np.ndarray, signs: np.ndarray, C: float) -> np.ndarray:
    """Follows the central path in O(k·n²) a step, then snaps the multipliers that are near a bound onto it."""
    count, dimension = points.shape
    rows = np.column_stack([points, np.ones(count)]) * signs[:, None]
    penalised = np.append(np.ones(dimension), 0)  # the plane is (w, b), and b costs nothing
    plane = np.zeros(dimension + 1)
    state = np.array([[C / 2], [C / 2], [1.0], [1.0]]).repeat(count, axis=1)
    alpha, room, surplus, slack = state  # room is C − α; surplus and slack are the two signs of t(w·x + b) − 1
    for _ in range(ROUNDS):
        gap = alpha @ surplus + room @ slack
        if gap <= CLOSE_ENOUGH * alpha.sum():
            break
        aim = 0.1 * gap / count
        stiffness = surplus / alpha + slack / room
        pull = (1 - rows @ plane + aim / alpha - aim / room) / stiffness
        hessian = np.diag(penalised) + rows.T @ (rows / stiffness[:, None])
        try:
            turn = np.linalg.solve(hessian, (alpha + pull) @ rows - penalised * plane)
        except np.linalg.LinAlgError:
            break
        change = pull - rows @ turn / stiffness
        move = np.array(
            [change, -change, (aim - surplus * change) / alpha - surplus, (aim + slack * change) / room - slack]
        )
        step = 0.99 / max(0.99, (-move / state).max())
        state += step * move
        plane += step * turn
    return np.where(room < C * slack, C, np.where(alpha < alpha.max() * surplus, 0, np.minimum(alpha, C)))
