"""Names the columns and words that account for one row's prediction."""

import numpy as np

from svmdesk.data.wording import quoted
from svmdesk.model.arrays import Floats
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.explanation import Explanation, explain, is_lone
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.outliers import Flag
from svmdesk.model.tasks.regression import Estimate
from svmdesk.model.tasks.voting import Vote, lowest_positive_score
from svmdesk.phrasing.notation import number

_COLUMNS_NAMED = 3
_LEAST_SHARE = 0.05


def reasons(predictor: Predictor, means: Floats, x: Floats, joint: str = "; ") -> str:
    """The largest parts of a row's explanation, as in “Sex +1.3; Age −0.21; Fare +0.08”.

    On a log scale each is a factor: “Area ×1.3”. For an unusual or lone row it is the share of all
    that lowers its score, “Income 71%”, and any other row has none.
    """
    if isinstance(predictor.rule, Flag):
        return joint.join(f"{name} {share:.0%}" for name, share in _shares(predictor, means, x))
    named = _leading_parts(predictor, explain(predictor, means, x))
    if predictor.rule == Estimate(log_target=True):
        with np.errstate(over="ignore"):
            return joint.join(f"{name} ×{number(np.exp(part))}" for name, part in named)
    return joint.join(f"{name} {'+' * (part > 0)}{number(part, 3)}" for name, part in named)


def term_name(encoder: Encoder, term: int) -> str:
    """A word is quoted, or it could be taken for a column or a number."""
    name = encoder.term_names[term]
    return quoted(name) if encoder.is_word[encoder.terms.searchsorted(term)] else name


def _leading_parts(predictor: Predictor, found: Explanation) -> list[tuple[str, float]]:
    """The largest parts. If they speak against the prediction, what speaks for it comes first.

    That may be the average row's own distance from the threshold, as it is for a common class.
    """
    encoder, rule = predictor.encoder, predictor.rule

    def named(index: int) -> tuple[str, float]:
        return term_name(encoder, int(found.terms[index])), float(found.parts[index])

    if found.is_flat:
        return []
    largest = [named(index) for index in range(min(_COLUMNS_NAMED, len(found.terms)))]
    threshold = found.typical
    if isinstance(rule, Vote):
        threshold = rule.threshold if len(rule.classes) == 2 else 0.0
    is_winners = len(rule.classes) > 2  # its score always counts in the predicted class's favour
    side = 1 if is_winners or found.score >= lowest_positive_score(threshold) else -1
    if side * sum(part for _, part in largest) > 0:
        return largest
    candidates = [("average row", found.typical - threshold), ("absent columns", found.rest)]
    candidates += map(named, np.flatnonzero(side * found.parts > 0)[:1].tolist())
    strongest = max(candidates, key=lambda each: side * each[1])
    if not side * strongest[1] > 0:
        return largest
    return [strongest, *(each for each in largest if each != strongest)][:_COLUMNS_NAMED]


def _shares(predictor: Predictor, means: Floats, x: Floats) -> list[tuple[str, float]]:
    score = predictor.decide(x[None]).scores[0]
    if not (score < 0 or (score == 0 and is_lone(predictor, x))):
        return []
    found = explain(predictor, means, x)
    lowers = found.parts < 0
    shares = found.parts[lowers] / (found.parts[lowers].sum() + min(found.rest, 0.0))
    largest = zip(found.terms[lowers][:_COLUMNS_NAMED].tolist(), shares.tolist(), strict=False)
    return [
        (term_name(predictor.encoder, term), share)
        for term, share in largest
        if share >= min(_LEAST_SHARE, shares[0])
    ]
