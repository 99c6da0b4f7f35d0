"""Sentences that summarise the prediction of a table."""

from svmdesk.analysis.prediction import MAX_NAMED, Prediction
from svmdesk.data.formulas import formula_warning
from svmdesk.data.wording import counted, first_few, listed, quoted
from svmdesk.phrasing.notation import percent


def prediction_summary(prediction: Prediction) -> str:
    scored = len(prediction.scored)
    text = f"{prediction.table.name}: {counted(scored, 'row')} scored"
    if missing := len(prediction.table.lines) - scored:
        text += f", and {missing:,} left empty for a missing value"
    elif prediction.filled_rows:
        text += f", {prediction.filled_rows:,} of them with gaps filled"
    sentences = [text + "."]
    if prediction.unknown_labels:
        names = first_few([quoted(name) for name in prediction.unknown_labels], MAX_NAMED)
        sentences.append(f"No accuracy is given, as training had no label {names}.")
    elif prediction.confusion is not None:
        labelled = counted(prediction.confusion.total, "labelled row")
        sentences.append(f"Accuracy on its {labelled}: {percent(prediction.confusion.accuracy)}.")
        if prediction.other_classes:
            others = counted(prediction.other_classes, "row")
            sentences.append(f"That leaves out {others} of other classes.")
    return " ".join(sentences + prediction_caveats(prediction))


def prediction_caveats(prediction: Prediction) -> list[str]:
    """Warnings about mistyped numbers, uncalculated formulas and values unseen in training."""
    sentences = [_mistyped(prediction)] if prediction.mistyped else []
    if warning := formula_warning(prediction.columns):
        sentences.append(warning)
    for column, values in prediction.unseen[:MAX_NAMED]:
        names = first_few([quoted(value) if value else "a gap" for value in values], MAX_NAMED)
        sentences.append(f"Not seen in training, so counted as 0: {names} in {column}.")
    if (more := len(prediction.unseen) - MAX_NAMED) > 0:
        sentences.append(f"The same goes for values in {counted(more, 'more column')}.")
    return sentences


def _mistyped(prediction: Prediction) -> str:
    cells = [
        f"{quoted(column.text(row))} in {column.name} (line {prediction.table.lines[row]})"
        for column, rows in prediction.mistyped
        for row in rows[:MAX_NAMED].tolist()
    ]
    count = sum(len(rows) for _, rows in prediction.mistyped)
    return f"Not a number, so taken as a gap: {listed(cells[:MAX_NAMED], count)}."
