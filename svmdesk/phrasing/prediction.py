"""What became of a table that was scored."""

import numpy as np

from svmdesk.analysis.prediction import Prediction
from svmdesk.data.wording import counted
from svmdesk.phrasing.notation import percent


def prediction_summary(prediction: Prediction) -> str:
    missing = int(np.isnan(prediction.scores).sum())
    text = f"{prediction.table.name}: {counted(len(prediction.scores) - missing, 'row')} scored"
    text += f", and {missing:,} left empty for a missing value." if missing else "."
    if prediction.confusion is not None:
        labelled = counted(sum(prediction.confusion.cells), "labelled row")
        text += f" Accuracy on its {labelled}: {percent(prediction.confusion.accuracy)}."
    return text
