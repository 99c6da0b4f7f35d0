"""Names the columns and words that account for one row's prediction."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from svmdesk.data.wording import quoted
from svmdesk.model.arrays import Floats, Indices, Matrix, dense_row
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.explanation import Explanation, explain, explanations, is_lone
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
    return next(reasons_of_rows(predictor, means, x[None], joint))


def reasons_of_rows(
    predictor: Predictor, means: Floats, X: Matrix, joint: str = "; "
) -> Iterator[str]:
    """`reasons` for each row, which for a linear model is much quicker than one at a time."""
    if isinstance(predictor.rule, Flag):
        for row in range(X.shape[0]):
            shares = _shares(predictor, means, dense_row(X, row))
            yield joint.join(f"{name} {share:.0%}" for name, share in shares)
        return
    name_of = cache(partial(term_name, predictor.encoder))
    spelled = _factor if predictor.rule == Estimate(log_target=True) else _addend
    for found in explanations(predictor, means, X):
        named = _leading_parts(predictor, found, name_of)
        yield joint.join([f"{name} {spelled(part)}" for name, part in named])


def _addend(part: float) -> str:
    return "+" * (part > 0) + number(part, 3)


def _factor(part: float) -> str:
    with np.errstate(over="ignore"):
        return f"×{number(np.exp(part))}"


def term_name(encoder: Encoder, term: int) -> str:
    """A word is quoted, or it could be taken for a column or a number."""
    name = encoder.term_names[term]
    return quoted(name) if encoder.is_word[encoder.terms.searchsorted(term)] else name


def _leading_parts(
    predictor: Predictor, found: Explanation, name_of: Callable[[int], str]
) -> list[tuple[str, float]]:
    """The largest parts. If they speak against the prediction, what speaks for it comes first.

    That may be the average row's own distance from the threshold, as it is for a common class.
    """

    def named(places: slice | Indices) -> list[tuple[str, float]]:
        names = map(name_of, found.terms[places].tolist())
        return list(zip(names, found.parts[places].tolist(), strict=True))

    if found.is_flat:
        return []
    largest, rule, threshold = named(slice(_COLUMNS_NAMED)), predictor.rule, found.typical
    if isinstance(rule, Vote):
        threshold = rule.threshold if len(rule.classes) == 2 else 0.0
    is_winners = len(rule.classes) > 2  # its score always counts in the predicted class's favour
    side = 1 if is_winners or found.score >= lowest_positive_score(threshold) else -1
    if side * sum(part for _, part in largest) > 0:
        return largest
    candidates = [("average row", found.typical - threshold), ("absent columns", found.rest)]
    candidates += named(np.flatnonzero(side * found.parts > 0)[:1])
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
