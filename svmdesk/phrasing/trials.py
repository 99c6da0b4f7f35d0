"""Words a model's errors on points that it was not trained on, beside its training errors."""

import numpy as np

from svmdesk.model.arrays import Floats, Mask
from svmdesk.phrasing.notation import number, percent

TRIAL_TITLES = {"training": "Training", "held_out": "Held out", "unseen": "Unseen", "fold": "Folds"}
TRAINING_ROWS = "The model was fitted to these rows,\nso even a useless one may look good here."


def error_count(is_wrong: Mask, *, finds_outliers: bool) -> str:
    count, total = int(np.count_nonzero(is_wrong)), len(is_wrong)
    if not total:
        return "no points"
    verb = "flagged" if finds_outliers else "wrong"
    return f"{count:,} of {total:,} {verb} ({percent(count / total)})"


def error_size(errors: Floats) -> str:
    return f"RMSE {root_mean_square(errors)}"


def root_mean_square(errors: Floats) -> str:
    largest = float(np.abs(errors).max()) or 1.0  # divided by, so that no square overflows
    return number(largest * float(np.sqrt(np.mean(np.square(errors / largest)))), 3)


def compared(name: str, tested: str, training: str) -> str:
    return f"{name}: {tested}.\nTraining: {training}."
