"""Names for the array types that the project passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Codes = NDArray[np.int16]  # indices into a short list, such as that of the classes
Mask = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)
