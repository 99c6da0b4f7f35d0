"""Sentences about folds, grids of models and the search for the best model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from svmdesk.data.wording import counted, listed
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tuning.standings import Candidate, Standings, family_of
from svmdesk.phrasing.kernels import KERNEL_TITLES
from svmdesk.phrasing.notation import number, percent, r_squared_text

if TYPE_CHECKING:  # the window starts sooner without it
    from svmdesk.model.tuning.sweep import Sweep

_MOST_LISTED = 12


def score_name(balanced: bool, task: str = "classify") -> str:
    return "R²" if task == "regress" else "balanced accuracy" if balanced else "accuracy"


def score_text(score: float, task: str) -> str:
    return r_squared_text(score) if task == "regress" else percent(score)


def grid_point_name(C: float, gamma: float | None) -> str:
    return f"C = {number(C)}" + ("" if gamma is None else f", γ = {number(gamma)}")


def model_name(settings: Settings) -> str:
    """For example, “RBF, C = 3, γ = 0.1”."""
    parts = [KERNEL_TITLES[settings.kernel] + " on weighed columns" * settings.weigh_columns]
    if settings.uses("degree"):
        parts.append(f"degree {settings.degree}")
    if settings.hard or settings.C is not None:
        parts.append("hard margin" if settings.hard else f"C = {number(settings.given_cost)}")
    if settings.gamma is not None and not settings.is_linear:
        parts.append(f"γ = {number(settings.gamma)}")
    if settings.epsilon is not None:
        parts.append(f"ε = {number(settings.epsilon)}")
    return ", ".join(parts + ["log of the label"] * settings.log_target)


def split_notes(split: Split | None) -> list[str]:
    if split is None or split.wanted is None or split.count == split.wanted:
        return []
    task, verb = split.dataset.task, "fold is" if split.count == 1 else "folds are"
    outcome = f"{split.count} {verb} used, not {split.wanted}"
    if split.method == "time":
        return [f"There are too few different times, so {outcome}."]
    if split.count < task.most_folds:
        return [f"There are too few groups, so {outcome}."]
    if not isinstance(task, Classification):
        return [f"There are only {task.most_folds} rows, so {outcome}."]
    which = "smaller" if len(task.classes) == 2 else "second largest"
    return [f"The {which} class has only {counted(task.most_folds, 'point')}, so {outcome}."]


def sweep_notes(sweep: "Sweep") -> list[str]:
    notes = split_notes(sweep.split)
    if sweep.split is None:
        whose = "A class has" if sweep.task == Classification.NAME else "There is"
        notes.append(f"{whose} only 1 point, so none is held out.")
    if sweep.unproved:
        names = [f"({grid_point_name(*point)})" for point in sweep.unproved[:_MOST_LISTED]]
        listing = listed(names, len(sweep.unproved))
        if not sweep.gammas:
            listing = "C = " + ", ".join(number(C) for C, _ in sweep.unproved)
        notes.append(f"Left out, as no answer could be proved optimal: {listing}.")
    return notes


def comparison_header(search: Standings) -> tuple[str, str, str]:
    return "model", f"uncorrected {_measure(search)}", ""


def comparison_rows(search: Standings, *, is_brief: bool = False) -> list[tuple[str, str, str]]:
    """Rows of name, score and remark: the baseline, each family's top scorer and the choice."""
    guess = "Always the mean" if search.task == "regress" else "Always the majority class"
    rows = [(guess, score_text(search.baseline, search.task), "the baseline")]
    leaders = search.leaders
    for each in (each for each in search.candidates if each in leaders or each == search.best):
        remarks = [] if is_brief else ["highest of its kind"]
        if each == search.best:
            remarks = ["chosen" if search.is_finished else "best so far"]
        rows.append(candidate_row(search, each, *remarks))
    return rows


def candidate_row(search: Standings, candidate: Candidate, *remarks: str) -> tuple[str, str, str]:
    if candidate.folds < search.folds:
        remarks += (f"on {candidate.folds} of {search.folds} folds",)
    score = score_text(candidate.score, search.task)
    return model_name(candidate.settings), score, ", ".join(remarks)


def best_so_far(search: Standings) -> str:
    best = search.best
    return f"{model_name(best.settings)}, with {score_text(best.score, search.task)}"


def choice_sentence(search: Standings) -> str:
    """Says why the chosen model won."""
    name = model_name(search.best.settings)
    if search.chooser == "user":
        top = score_text(max(each.score for each in search.candidates), search.task)
        return (
            f"{name} was picked from a grid of {counted(len(search.candidates), 'model')}, "
            f"whose highest {_measure(search)} is {top}."
        )
    best, reason = search.best, _reason(search)
    equals = sum((each.folds, each.score) == (best.folds, best.score) for each in search.candidates)
    breaks_ties = search.chooser == "search" and search.task == Classification.NAME
    if breaks_ties and equals > 1 and not best.settings.is_linear:
        reason += ", and among those that tie it is the surest of the right class"
    if rivals := list(_simpler_rivals(search)):
        reason += f", while {listed(rivals)}"
    return f"{name} was chosen{'' if search.is_finished else ' part-way'}: {reason}."


def star_sentence(search: Standings) -> str:
    """Says why a grid's star stands where it does."""
    best, top = search.best, max(each.score for each in search.candidates)
    highest = f"the highest {_measure(search)}, {score_text(top, search.task)}"
    if best.score >= top:
        return f"The star has {highest}."
    return (
        f"The star ({score_text(best.score, search.task)}) is the {_plainest(search)} within one "
        f"standard error ({_error_text(search)}) of {highest}: a smaller lead may be luck."
    )


def _reason(search: Standings) -> str:
    best, top, measure = search.best, search.highest(), _measure(search)
    assert top is not None
    models, highest = counted(len(search.candidates), "model"), score_text(top.score, search.task)
    rivals = sum(each.folds == top.folds for each in search.candidates)
    if search.chooser == "search" and best.score == 1 and best.settings.is_linear:
        return "it is linear and makes no held-out error, so no other model could do better"
    if best.score >= top.score and rivals < len(search.candidates):
        scores = [
            score_text(c.score, search.task) for c in search.candidates if c.folds == top.folds
        ]
        stands = "ties for" if scores.count(highest) > 1 else "is"
        return (
            f"its {measure}, {highest}, {stands} the highest of the {counted(rivals, 'model')} "
            f"that completed {counted(top.folds, 'fold')} ({len(search.candidates):,} were tried)"
        )
    if best.score >= top.score:
        return f"none of the {models} tried has a higher {measure}"
    if search.chooser == "search" and best == search.highest("linear"):
        return (
            f"of the {models} tried, it is {_best_linear(search, best)}. Another model has the "
            f"highest {measure}, {highest}, but so small a lead may be luck"
        )
    is_simpler = best.settings.is_linear and not top.settings.is_linear
    merit = "the simplest" if is_simpler else f"the {_plainest(search)}"
    return (
        f"of the {models} tried, it is {merit} within one standard error "
        f"({_error_text(search)}) of the highest {measure}, {highest}"
    )


def _simpler_rivals(search: Standings) -> Iterator[str]:
    """For each thing that the chosen model adds, the best score on the same rows without it."""
    own, linear = search.best.settings, search.highest("linear")
    if linear is not None and not own.is_linear:
        yield f"{_best_linear(search, linear)} reaches only {score_text(linear.score, search.task)}"
    kernel, log = KERNEL_TITLES[own.kernel], " with the log" * own.log_target
    weighed = " on weighed columns" * own.weigh_columns
    simpler = {
        f"{kernel} on unweighed columns{log} reaches": (own.kernel, False, own.log_target),
        f"{kernel}{weighed} without the log reaches": (own.kernel, own.weigh_columns, False),
    }
    rivals = {family_of(each.settings): each for each in search.leaders}
    del rivals[family_of(own)]
    for words, family in simpler.items():
        if (rival := rivals.get(family)) is not None and rival.folds == search.best.folds:
            yield f"{words} {score_text(rival.score, search.task)}"


def _best_linear(search: Standings, linear: Candidate) -> str:
    """A linear model that was dropped early has a score from other rows, which may be higher."""
    if any(each.settings.is_linear and each.score > linear.score for each in search.leaders):
        return f"the best linear model that completed {counted(linear.folds, 'fold')}"
    return "the best linear model"


def outdated_choice_sentence(search: Standings) -> str:
    """Replaces `choice_sentence` when the search's scores may not match the present evaluation."""
    return (
        f"{model_name(search.best.settings)} was chosen among "
        f"{counted(len(search.candidates), 'model')}. Their scores are not shown, as the data, "
        "the settings or the folds may have changed since."
    )


def _measure(search: Standings) -> str:
    return score_name(search.best.settings.balanced, search.task)


def _plainest(search: Standings) -> str:
    return "flattest function" if search.task == "regress" else "one with the widest margin"


def _error_text(search: Standings) -> str:
    if search.task == "regress":
        return r_squared_text(search.error)
    return f"{100 * search.error:.1f} points"
