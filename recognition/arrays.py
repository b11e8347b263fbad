"""Names for the kinds of array that pass between the stages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Depth = NDArray[np.uint16]
"""What a sensor gives: millimetres along its axis, 0 where it measured nothing."""

Rgb = NDArray[np.uint8]
"""What a colour camera gives: red, green and blue along the last axis."""

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
