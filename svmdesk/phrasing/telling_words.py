"""Lists the words of free text that matter most to a model."""

from svmdesk.model.evaluation.telling_words import telling_words
from svmdesk.model.learning.model import Model
from svmdesk.model.tasks.classification import Classification

WORDS_HEADING = "The telling words"

_MOST_WORDS, _MOST_FOR_MANY_CLASSES, _MANY_CLASSES = 12, 6, 6


def words_by_side(model: Model) -> dict[str, list[str]]:
    """The words under their class, or under “raise price” and “lower price”. Empty without text."""
    task = model.points.task
    if not (model.encoder.has_words and task.NEEDS_LABEL):
        return {}
    titles = (f"lower {task.label}", f"raise {task.label}")
    sides = task.classes if isinstance(task, Classification) else titles
    found = telling_words(
        model, _MOST_WORDS if len(sides) < _MANY_CLASSES else _MOST_FOR_MANY_CLASSES
    )
    named = [(side, [word.name for word in own]) for side, own in zip(sides, found, strict=True)]
    return dict(named[::-1] if len(named) == 2 else named)


def word_rows(model: Model) -> list[tuple[str, str]]:
    """The same as the rows of a table."""
    return [(side, ", ".join(words) or "none") for side, words in words_by_side(model).items()]
