"""More examples without more filming: an aligned calm face, bent as its owner's skin would move.

A bent face shows no teeth, and no lid that slides over an eye. Sensors draw those least reliably, so a model that
learns from these too must read the skin.
"""

import numpy as np
from scipy.spatial import KDTree

from recognition.arrays import Floats
from recognition.faces.alignment import Target
from recognition.faces.frontal import as_surface, frontal_view
from recognition.faces.pose import Pose
from recognition.simulation.mesh import Material
from recognition.simulation.people import Person

FACE_DEPTH_MM = 100
NEIGHBOURS = 4


class Bendable:
    def __init__(self, person: Person, resting: Target) -> None:
        self._person, self._resting = person, resting
        head_mm, model = person.at_rest.vertices_mm, person.model.mean
        skin = np.flatnonzero(np.bincount(model.triangles[model.materials == Material.SKIN].ravel()))
        skin = skin[head_mm[skin, 2] > -FACE_DEPTH_MM]
        pixels_mm = as_surface(np.nan_to_num(resting.face_mm, nan=-FACE_DEPTH_MM / 2))
        self._nearest = skin[KDTree(head_mm[skin]).query(pixels_mm, NEIGHBOURS)[1]]

    def bend(self, face_mm: Floats, action_weights: Floats) -> Floats:
        """Aligned again, since an expression also moves what alignment goes by."""
        moved_mm = self._person.head(action_weights).vertices_mm - self._person.at_rest.vertices_mm
        surface_mm = as_surface(face_mm) + moved_mm[self._nearest].mean(axis=2)
        return frontal_view(surface_mm, self._resting.fit(surface_mm, Pose(np.eye(3), np.zeros(3))))
