"""What to know about a cross-validation."""

from svmdesk.data.wording import counted
from svmdesk.model.judging.sweep import Sweep
from svmdesk.phrasing.notation import number


def score_name(sweep: Sweep) -> str:
    return "balanced accuracy" if sweep.balanced else "accuracy"


def sweep_notes(sweep: Sweep) -> list[str]:
    notes = []
    if sweep.folds < sweep.folds_wanted:
        sizes = sweep.trials[0].training.sizes
        outcome = "none is held out"
        if sweep.folds:
            outcome = f"{sweep.folds} folds are used, not {sweep.folds_wanted}"
        smallest = "smaller" if len(sizes) == 2 else "smallest"
        notes.append(f"The {smallest} class has only {counted(min(sizes), 'point')}, so {outcome}.")
    if sweep.unproved:
        values = ", ".join(number(C) for C in sweep.unproved)
        notes.append(f"Left out, as no answer could be proved optimal: C = {values}.")
    return notes
