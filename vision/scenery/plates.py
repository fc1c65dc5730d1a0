"""Where the baseplates plainly show in a plan, and their colours where they don't. Maps are by stud."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from vision.scenery.plan import Map, filled

PLATE_STEP = 0.16  # of colour from one square to the next: glare and soft shadows change more slowly
LEAST_PLATE_STUDS = 150  # a smaller field of studs in another colour is a brick's top
WEIGHTS = (1, 2, 2)  # of brightness and the two tints, since light changes brightness most
LEAST_SEAM_STUDS = 5  # in a line, with another plate's colour on each side
USUAL_PLATE_STUDS = 32  # from the board's corner, there may be a seam this often
SEAM_STEP = 2 * PLATE_STEP


@dataclass(frozen=True, eq=False)
class PlateLooks:
    near: Map  # the look of the nearest bare stud of the same plate, with its glare or shade
    plain: Map  # the look of most of that plate


def bare_plates(looks: Map, in_place: Map, repeating: Map) -> Map:
    """The studded squares that join up into wide fields with no step in colour.

    Real plates curl, so a field may run on into squares whose studs repeat but have drifted out of place.
    """
    studded = in_place | repeating
    index = np.arange(studded.size).reshape(studded.shape)
    ends = []
    for one, other in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        joined = studded[one] & studded[other] & (_apart(looks[one], looks[other]) < PLATE_STEP)
        ends.append(np.stack([index[one][joined], index[other][joined]]))
    pairs = np.hstack(ends)
    graph = coo_matrix((np.ones(pairs.shape[1]), (pairs[0], pairs[1])), (studded.size, studded.size))
    fields = connected_components(graph, directed=False)[1]
    sizes = np.bincount(fields, in_place.ravel())
    is_wide = sizes >= min(LEAST_PLATE_STUDS, sizes.max() / 2 + 1)
    plates: Map = studded & is_wide[fields].reshape(studded.shape)
    return plates


def plate_looks(looks: Map, bare: Map, corner: tuple[int, int]) -> PlateLooks:
    """Plates are rectangles, so a seam runs straight on under a castle and across its yard.

    `corner` is the row and column of the board at which the maps begin.
    """
    near = filled(looks, bare)
    plain = near.copy()
    rows, columns = _seams(looks, bare, corner[0]), _seams(looks.swapaxes(0, 1), bare.T, corner[1])
    for (top, bottom), (left, right) in product(pairwise(rows), pairwise(columns)):
        plate = np.s_[top:bottom, left:right]
        if bare[plate].any():
            near[plate] = filled(looks[plate], bare[plate])
            plain[plate] = np.median(looks[plate][bare[plate]], 0)
    return PlateLooks(near, plain)


def _seams(looks: Map, bare: Map, first_row: int) -> list[int]:
    """The rows at which a plate may begin: where the colour changes, and at each usual plate's width."""
    # The squares on a seam match neither plate's pattern, so the next ones out vouch for them.
    between_plates = bare[:-3] & bare[3:] & (_apart(looks[:-3], looks[3:]) > SEAM_STEP)
    votes = (between_plates & (_apart(looks[1:-2], looks[2:-1]) > SEAM_STEP)).sum(1)
    seen = np.flatnonzero(votes >= LEAST_SEAM_STUDS) + 2
    usual = range(-first_row % USUAL_PLATE_STUDS, len(looks), USUAL_PLATE_STUDS)
    return sorted({0, *seen.tolist(), *usual, len(looks)})


def _apart(looks: Map, others: Map) -> Map:
    return np.asarray(np.linalg.norm((looks - others) * WEIGHTS, axis=-1))
