"""Names the columns and words that account for one row's prediction."""

import numpy as np

from svmdesk.data.wording import quoted
from svmdesk.model.arrays import Floats
from svmdesk.model.learning.column_effects import column_effects, shares_of_distance
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.outliers import Flag
from svmdesk.model.tasks.regression import Estimate
from svmdesk.phrasing.notation import number

_COLUMNS_NAMED = 3
_LEAST_SHARE = 0.05


def reasons(predictor: Predictor, means: Floats, x: Floats, joint: str = "; ") -> str:
    """What moved a row's score most, as in “Sex +1.3; Age −0.21; Fare +0.08”.

    On a log scale each is a factor: “Area ×1.3”. For an unusual or lone row it is the share of its
    distance from the usual rows, “Income 71%”, and any other row has none.
    """
    if isinstance(predictor.rule, Flag):
        shares = shares_of_distance(predictor, x)
        named = _largest(predictor, shares * (shares >= min(_LEAST_SHARE, shares.max())))
        return joint.join(f"{name} {share:.0%}" for name, share in named)
    named = _largest(predictor, np.nan_to_num(column_effects(predictor, means, x)))
    if predictor.rule == Estimate(log_target=True):
        with np.errstate(over="ignore"):
            return joint.join(f"{name} ×{number(np.exp(effect))}" for name, effect in named)
    return joint.join(f"{name} {'+' * (effect > 0)}{number(effect, 3)}" for name, effect in named)


def _largest(predictor: Predictor, effects: Floats) -> list[tuple[str, float]]:
    order = np.argsort(-np.abs(effects), kind="stable")[:_COLUMNS_NAMED].tolist()
    return [
        (_name(predictor.encoder, term), float(effects[term])) for term in order if effects[term]
    ]


def _name(encoder: Encoder, term: int) -> str:
    """A word is quoted, or it could be taken for a column or a number."""
    name = encoder.term_names[term]
    return quoted(name) if encoder.is_word[encoder.terms.searchsorted(term)] else name
