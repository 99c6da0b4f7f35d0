"""The rule as a spreadsheet formula for the file's first row of data."""

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import gap_words
from svmdesk.export.rule.terms import Feature, digits, features_of
from svmdesk.model.errors import InputError
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.linear_machine import LinearMachine

_MOST_CHARACTERS = 8192
_MOST_NAMES = 126  # in LET


def as_formula(analysis: Analysis) -> str:
    """Raises InputError if no spreadsheet could take it."""
    classifier = analysis.required_classifier()
    if analysis.table.transposed:
        raise InputError("A formula needs a row for each point, and this table was transposed.")
    factors = [f"*{_feature(analysis, f)}" for f in features_of(classifier.encoder)]
    scores = [_score(machine, factors) for machine in classifier.linear_machines]
    if analysis.has_several_classes:
        formula = _vote(classifier, scores)
    else:
        negative, positive = map(_string, classifier.classes)
        threshold = digits(classifier.threshold).upper()
        formula = f"=IF({scores[0]}>={threshold},{positive},{negative})"
    if len(formula) > _MOST_CHARACTERS:
        raise InputError(
            f"The formula would have {len(formula):,} characters, and Excel takes at most "
            f"{_MOST_CHARACTERS:,}. Copy the rule as Python, or use Predict."
        )
    if len(scores) + len(classifier.classes) > _MOST_NAMES:
        raise InputError(
            f"Excel cannot hold the {len(scores)} pairs in one formula. "
            "Copy the rule as Python, or use Predict."
        )
    return formula


def cell_of(analysis: Analysis, place: int) -> str:
    """Where the first row of data has the column that is at this place among those in use."""
    index = analysis.document.choices.features[place]
    position = analysis.table.columns[index].position
    return f"{_letters(index if position is None else position)}{analysis.dataset.lines[0] or 2}"


def _score(machine: LinearMachine, factors: list[str]) -> str:
    terms = zip([*machine.w.tolist(), machine.b], [*factors, ""], strict=True)
    signed = (f"{'-' if w < 0 else '+'}{digits(abs(w)).upper()}{factor}" for w, factor in terms)
    return "".join(signed).removeprefix("+")


def _feature(analysis: Analysis, feature: Feature) -> str:
    cell, choices = cell_of(analysis, feature.place), analysis.document.choices
    index = choices.features[feature.place]
    if feature.value:
        return f"(TRIM({cell})={_string(feature.value)})"  # = ignores letter case, as classes do
    if feature.value is not None:
        words = ["", *gap_words(analysis.table.columns[index])]
        return f"OR({','.join(f'TRIM({cell})={_string(word)}' for word in words)})"
    median = None if feature.median is None else digits(feature.median).upper()
    if unit := dict(choices.units).get(index):
        value = f'VALUE(SUBSTITUTE({cell},{_string(unit)},""))'
        return value if median is None else f"IFERROR({value},{median})"
    return cell if median is None else f"IF(ISNUMBER({cell}),{cell},{median})"


def _vote(classifier: Classifier, scores: list[str]) -> str:
    """A class's standing is its votes, plus less than a half for the sum that breaks a tie."""
    names = [f"pair_{number},{score}" for number, score in enumerate(scores, 1)]
    standings = [f"class_{place + 1}" for place in range(len(classifier.classes))]
    for place, standing in enumerate(standings):
        votes, total = [], ""
        for number, machine in enumerate(classifier.machines, 1):
            if place in machine.pair:
                is_positive = place == machine.pair[1]
                votes.append(f"(pair_{number}{'>=' if is_positive else '<'}0)")
                total += f"{'+' if is_positive else '-'}pair_{number}"
        names.append(f"{standing},{'+'.join(votes)}+ATAN({total.removeprefix('+')})/4")
    pairs = zip(standings, classifier.classes, strict=True)
    cases = ",".join(f"{standing},{_string(name)}" for standing, name in pairs)
    return f"=LET({','.join(names)},SWITCH(MAX({','.join(standings)}),{cases}))"


def _string(text: str) -> str:
    return '"' + " ".join(text.split()).replace('"', '""') + '"'


def _letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
