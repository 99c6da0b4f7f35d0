"""Sentences about weighed columns."""

import numpy as np

from svmdesk.data.wording import listed
from svmdesk.model.learning.encoder import Encoder

_MOST_NAMED = 5
_SLIGHT = 0.05  # of the highest weight; lower ones are summed up, and not named


def weights_by_column(encoder: Encoder) -> list[tuple[str, float]]:
    """Each column's weight, from the highest down. One of several features has their highest."""
    if encoder.weights is None:
        return []
    weights = np.zeros(len(encoder.columns))
    np.maximum.at(weights, encoder.sources, encoder.weights)
    return sorted(zip(encoder.columns, weights.tolist(), strict=True), key=lambda each: -each[1])


def weights_sentence(encoder: Encoder, most_named: int = _MOST_NAMED) -> str:
    """Names the highest weights and the tamed features. Empty if the columns are not weighed."""
    if not (weights := weights_by_column(encoder)):
        return ""
    count = min(most_named, sum(weight >= _SLIGHT * weights[0][1] for _, weight in weights))
    count += count + 1 == len(weights)
    names = [f"{name} {weight:.2f}" for name, weight in weights[:count]]
    if count < len(weights):
        names.append(f"at most {weights[count][1]:.2f} for the other {len(weights) - count:,}")
    text = f"The columns' learned weights are {listed(names)}."
    if encoder.taming is not None:
        tamed = [encoder.features[index] for index in encoder.taming.features]
        verb, it = ("is", "it was") if len(tamed) == 1 else ("are", "they were")
        skewed = listed(tamed[:_MOST_NAMED], len(tamed))
        text += f" As {skewed} {verb} skewed, {it} first put on a logarithmic scale (asinh)."
    return text
