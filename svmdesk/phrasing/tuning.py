"""Sentences about folds, grids of models and the search for the best model."""

from typing import TYPE_CHECKING

from svmdesk.data.wording import counted, listed
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.settings import Settings
from svmdesk.model.tuning.standings import Candidate, Standings
from svmdesk.phrasing.kernels import KERNEL_TITLES
from svmdesk.phrasing.notation import number, percent

if TYPE_CHECKING:  # the window starts sooner without it
    from svmdesk.model.tuning.sweep import Sweep

_MOST_LISTED = 12


def score_name(balanced: bool) -> str:
    return "balanced accuracy" if balanced else "accuracy"


def grid_point_name(C: float, gamma: float | None) -> str:
    return f"C = {number(C)}" + ("" if gamma is None else f", γ = {number(gamma)}")


def model_name(settings: Settings) -> str:
    """For example, “RBF, C = 3, γ = 0.1”."""
    parts = [KERNEL_TITLES[settings.kernel] + " on weighed columns" * settings.weigh_columns]
    if settings.uses("degree"):
        parts.append(f"degree {settings.degree}")
    parts.append("hard margin" if settings.hard else f"C = {number(settings.given_cost)}")
    if settings.gamma is not None and not settings.is_linear:
        parts.append(f"γ = {number(settings.gamma)}")
    return ", ".join(parts)


def split_notes(split: Split | None) -> list[str]:
    if split is None:
        return ["A class has only 1 point, so none is held out."]
    if split.wanted is None or split.count == split.wanted:
        return []
    sizes, outcome = (
        sorted(split.dataset.classification.sizes),
        f"{split.count} {'fold is' if split.count == 1 else 'folds are'} used, not {split.wanted}",
    )
    if split.method == "time":
        return [f"There are too few different times, so {outcome}."]
    if split.count < sizes[-2]:
        return [f"There are too few groups, so {outcome}."]
    which = "smaller" if len(sizes) == 2 else "second largest"
    return [f"The {which} class has only {counted(sizes[-2], 'point')}, so {outcome}."]


def sweep_notes(sweep: "Sweep") -> list[str]:
    notes = split_notes(sweep.split)
    if sweep.unproved:
        names = [f"({grid_point_name(*point)})" for point in sweep.unproved[:_MOST_LISTED]]
        listing = listed(names, len(sweep.unproved))
        if not sweep.gammas:
            listing = "C = " + ", ".join(number(C) for C, _ in sweep.unproved)
        notes.append(f"Left out, as no answer could be proved optimal: {listing}.")
    return notes


def comparison_rows(search: Standings) -> list[tuple[str, str, str]]:
    """Rows of name, score and remark: the baseline, each kernel's top scorer and the choice."""
    rows = [("Always the majority class", percent(search.baseline), "the baseline")]
    kernels = dict.fromkeys(each.settings.kernel for each in search.candidates)
    highest = [search.highest(kernel) for kernel in kernels]
    for each in (each for each in search.candidates if each in highest or each == search.best):
        remarks = ["highest of its kind"] if each in highest else []
        if each == search.best:
            remarks = ["chosen" if search.is_finished else "best so far"]
        if each.folds < search.folds:
            remarks.append(f"on {each.folds} of {search.folds} folds")
        rows.append((model_name(each.settings), percent(each.score), ", ".join(remarks)))
    return rows


def choice_sentence(search: Standings) -> str:
    best, top, linear = search.best, search.highest(), search.highest("linear")
    assert top is not None
    name, models = model_name(best.settings), counted(len(search.candidates), "model")
    measure = score_name(best.settings.balanced)
    if search.chooser == "user":
        return (
            f"{name} was picked from a grid of {models}, whose highest {measure} is "
            f"{percent(top.score)}."
        )
    rivals = sum(each.folds == top.folds for each in search.candidates)
    if best.score >= top.score and rivals < len(search.candidates):
        reason = (
            f"it has the highest {measure} on {counted(top.folds, 'fold')}, which {rivals:,} of "
            f"the {models} tried completed"
        )
    elif best.score >= top.score:
        reason = f"none of the {models} tried has a higher {measure}"
    elif search.chooser == "search" and best == linear:
        reason = (
            f"it is the best linear model of the {models} tried, and too close to the highest "
            f"{measure}, {percent(top.score)}, to be told from it"
        )
    else:
        merit = "the simplest" if _is_simpler(best, top) else "the one with the widest margin"
        reason = (
            f"of the {models} tried, it is {merit} within one standard error "
            f"({_percentage_points(search.error)}) of the highest {measure}, {percent(top.score)}"
        )
    if linear is not None and not best.settings.is_linear:
        reason += f", and the best linear model reaches only {percent(linear.score)}"
    return f"{name} was chosen{'' if search.is_finished else ' part-way'}: {reason}."


def outdated_choice_sentence(search: Standings) -> str:
    """Replaces `choice_sentence` when the search's scores may not match the present evaluation."""
    return (
        f"{model_name(search.best.settings)} was chosen among "
        f"{counted(len(search.candidates), 'model')}. Their scores are not shown, as the data, "
        "the settings or the folds may have changed since."
    )


def _is_simpler(best: Candidate, top: Candidate) -> bool:
    return best.settings.is_linear and not top.settings.is_linear


def _percentage_points(share: float) -> str:
    return f"{100 * share:.1f} points"
