"""What became of a table that was scored."""

from svmdesk.analysis.prediction import Prediction
from svmdesk.data.wording import counted, first_few, quoted
from svmdesk.phrasing.notation import percent

_MOST_NAMED = 6


def prediction_summary(prediction: Prediction) -> str:
    scored = len(prediction.scored)
    text = f"{prediction.table.name}: {counted(scored, 'row')} scored"
    if missing := len(prediction.table.lines) - scored:
        text += f", and {missing:,} left empty for a missing value"
    elif prediction.filled_rows:
        text += f", {prediction.filled_rows:,} of them with gaps filled"
    sentences = [text + "."]
    if prediction.unknown_labels:
        names = first_few([quoted(name) for name in prediction.unknown_labels], _MOST_NAMED)
        sentences.append(f"No accuracy is given, as training had no label {names}.")
    elif prediction.confusion is not None:
        labelled = counted(prediction.confusion.total, "labelled row")
        sentences.append(f"Accuracy on its {labelled}: {percent(prediction.confusion.accuracy)}.")
        if prediction.other_classes:
            others = counted(prediction.other_classes, "row")
            sentences.append(f"That leaves out {others} of other classes.")
    for column, values in prediction.unseen[:_MOST_NAMED]:
        names = first_few([quoted(value) if value else "a gap" for value in values], _MOST_NAMED)
        sentences.append(f"Not seen in training, so counted as 0: {names} in {column}.")
    if (more := len(prediction.unseen) - _MOST_NAMED) > 0:
        sentences.append(f"The same goes for values in {counted(more, 'more column')}.")
    return " ".join(sentences)
