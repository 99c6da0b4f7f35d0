"""The first kernel principal component, estimated from a sample of the points."""

from dataclasses import dataclass

import numpy as np

from svmdesk.drawing.picture.projection_axes import oriented
from svmdesk.model.arrays import Floats, Matrix, are_equal
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.expansion import Expansion
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.points import Points

_MAX_LANDMARKS = 200


@dataclass(frozen=True, eq=False)
class KernelComponent:
    """A unit vector in the kernel's feature space, as an expansion over landmark points."""

    expansion: Expansion

    def values(self, X: Matrix) -> Floats:
        """The component's value at each row of X, which is in the solver's units."""
        return self.expansion.scores(X)


def kernel_component(
    kernel: Kernel, encoder: Encoder, data: Points, earlier: KernelComponent | None
) -> KernelComponent:
    """The first kernel principal component of the data, oriented like `earlier`.

    If neither the kernel nor the landmarks have changed, `earlier` itself is returned.
    """
    landmarks = encoder.standardise(data.X[:: 1 + data.count // _MAX_LANDMARKS])
    before = None if earlier is None else earlier.expansion
    if earlier and before and before.kernel == kernel and are_equal(before.vectors, landmarks):
        return earlier
    K = kernel.matrix(landmarks, landmarks)
    means = K.mean(axis=0)
    variances, vectors = np.linalg.eigh(K - means - means[:, None] + means.mean())
    is_comparable = before is not None and len(before.coefficients) == len(K)
    weights = oriented(vectors[:, -1], before.coefficients if before and is_comparable else None)
    weights = (weights - weights.mean()) / (np.sqrt(variances[-1]) if variances[-1] > 0 else np.inf)
    return KernelComponent(Expansion(kernel, landmarks, weights, -float(means @ weights)))
