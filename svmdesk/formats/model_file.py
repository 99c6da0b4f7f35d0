"""A model as one JSON object: enough to score a table, without the rows that trained it."""

import json
import math
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from svmdesk.analysis.trained import Heading, TrainedModel
from svmdesk.data.choices import Choices
from svmdesk.data.classes import class_key
from svmdesk.data.label_rules import MOST_CLASSES
from svmdesk.data.limits import MAX_FEATURES
from svmdesk.data.wording import counted, first_few
from svmdesk.formats.atomic import write_bytes
from svmdesk.formats.checked import finite_numbers, of_type, optional, require
from svmdesk.formats.files import read_bytes
from svmdesk.formats.stored_kernel import described_kernel, kernel_from
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.judging.calibration import Calibration
from svmdesk.model.labelled import pairs_of
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums, PairSum
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.predictor import Predictor

FORMAT = "svmdesk-model"
VERSION = 1

_HEAD = 200  # bytes, within which a saved file names its format
_MOST_NAMED = 20  # columns
_DAMAGE = (LookupError, TypeError, ValueError, OverflowError, RecursionError)


def refuse_model(path: Path) -> None:
    """For where a table or a project is wanted."""
    try:
        if not path.is_file():  # looking into a pipe would use up its content
            return
        with path.open("rb") as file:
            head = file.read(_HEAD)
    except OSError:
        return
    if f'"{FORMAT}"'.encode() in head:
        raise InputError(
            f"{path.name}: it is a model file, which has no table to train on or to draw. "
            f"Open its project, or score a table with “svmdesk predict {path.name} FILE”."
        )


def contents(predictor: Predictor) -> str:
    """What a model file holds of the training rows."""
    text, encoder = "It holds no training rows.", predictor.encoder
    if isinstance(predictor.boundaries, KernelSums):
        rows = counted(len(predictor.boundaries.vectors), "training row")
        text = f"It holds the features of {rows}: the kernel's support vectors."
    # They may be people's names, if those were chosen as a feature.
    if texts := list(compress(encoder.columns, encoder.values)):
        text += f" It lists every value of {first_few(texts, _MOST_NAMED)}."
    return text


def save_model(path: Path, model: TrainedModel, classifier: Classifier) -> None:
    """Atomic. The classifier gives the record of how the model was made."""
    heading, choices, predictor = model.heading, model.choices, model.predictor
    encoder, settings, units = predictor.encoder, classifier.settings, dict(choices.units)
    calibration = model.calibration
    described = {
        "format": FORMAT,
        "version": VERSION,
        "contents": contents(predictor),
        "training": {
            "rows": classifier.points.count,
            "C": None if settings.hard else settings.C,
            "balanced": settings.balanced,
            "duality_gap": classifier.duality_gap,
        },
        "table": {
            "names": heading.names,
            "headers": heading.headers,
            "has_header": heading.has_header,
            "sparse": heading.sparse,
        },
        "label": choices.label,
        "labels": model.labels,
        "classes": predictor.classes,
        "against_the_rest": len(choices.classes) == 1,
        "columns": [
            {"index": index, "values": values, "unit": units.get(index)}
            for index, values in zip(choices.features, encoder.values, strict=True)
        ],
        "medians": None if encoder.medians is None else encoder.medians.tolist(),
        "means": model.means.tolist(),
        "offset": encoder.offset.tolist(),
        "scale": encoder.scale.tolist(),
        "threshold": predictor.threshold,
        "probability": calibration and {"slope": calibration.slope, "offset": calibration.offset},
        **_described_boundaries(predictor.boundaries),
    }
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in described.items())
    write_bytes(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def load_model(path: Path) -> TrainedModel:
    """Raises InputError for a file that is unreadable, damaged or too new."""
    try:
        described = json.loads(read_bytes(path))
        require(described["format"] == FORMAT and of_type(int, described["version"]) >= 1)
        if described["version"] > VERSION:
            raise InputError(
                f"it was saved by a newer svmdesk (model format {described['version']}; this one "
                f"reads up to {VERSION}). Update svmdesk to use it."
            )
        return _model(described)
    except InputError as error:
        raise error.about(path.name) from None
    except _DAMAGE as error:
        raise InputError(
            f"{path.name}: it is not a project or a model file, or it is damaged. Make one with "
            "“svmdesk fit FILE --save PROJECT.svmdesk” or “svmdesk export FILE --as model”."
        ) from error


def _described_boundaries(boundaries: Hyperplanes | KernelSums) -> dict[str, Any]:
    if isinstance(boundaries, Hyperplanes):
        lines = zip(boundaries.weights.T.tolist(), boundaries.biases.tolist(), strict=True)
        return {"kernel": None, "pairs": [{"w": w, "b": b} for w, b in lines]}
    return {
        "kernel": described_kernel(boundaries.kernel),
        "pairs": [
            {"support": support.tolist(), "coefficients": coefficients.tolist(), "b": b}
            for support, coefficients, b in boundaries.sums
        ],
        "support_vectors": boundaries.vectors.tolist(),
    }


def _model(described: Any) -> TrainedModel:
    table, classes = described["table"], _texts(described["classes"])
    require(1 < len(set(map(class_key, classes))) == len(classes) <= MOST_CLASSES)
    flags = (of_type(bool, table[key]) for key in ("has_header", "sparse"))
    heading = Heading(_texts(table["names"]), _texts(table["headers"]), *flags)
    require(len(set(heading.names)) == len(heading.names) == len(heading.headers))
    choices = _choices(described, classes, len(heading.names))
    encoder = _encoder(described, tuple(heading.names[index] for index in choices.features))
    width, calibration = len(encoder.sources), None
    (threshold,) = finite_numbers([described["threshold"]], 1)
    require(len(classes) == 2 or not (threshold or described["against_the_rest"]))
    if (curve := described["probability"]) is not None:
        calibration = Calibration(*finite_numbers([curve["slope"], curve["offset"]], 2))
        require(calibration.slope >= 0 and len(classes) == 2)
    predictor = Predictor(classes, encoder, _boundaries(described, len(classes), width), threshold)
    labels, means = _texts(described["labels"]), _array(described["means"], width)
    return TrainedModel(heading, choices, labels, predictor, means, calibration)


def _choices(described: Any, classes: tuple[str, ...], width: int) -> Choices:
    columns, label = of_type(list, described["columns"]), of_type(int, described["label"])
    features = tuple(of_type(int, column["index"]) for column in columns)
    require(features and len({label, *features}) == len(features) + 1)
    require(all(0 <= index < width for index in (label, *features)))
    text = frozenset(column["index"] for column in columns if column["values"] is not None)
    units = tuple((c["index"], c["unit"]) for c in columns if optional(str, c["unit"]) is not None)
    chosen = classes[::-1] if len(classes) == 2 else classes  # of two, the +1 class comes first
    if of_type(bool, described["against_the_rest"]):
        chosen = chosen[:1]
    return Choices(label, chosen, features, text, units, described["medians"] is not None)


def _encoder(described: Any, names: tuple[str, ...]) -> Encoder:
    values = tuple(
        None if c["values"] is None else _texts(c["values"]) for c in described["columns"]
    )
    require(all(len(set(known)) == len(known) for known in values if known))
    widths = [1 if known is None else len(known) for known in values]
    require(
        min(widths) > 0 and max(widths) < np.iinfo(np.int16).max and sum(widths) <= MAX_FEATURES
    )
    offset, scale = (_array(described[key], sum(widths)) for key in ("offset", "scale"))
    require((scale > 0).all())
    medians = None if described["medians"] is None else _array(described["medians"], len(names))
    return Encoder(names, values, medians, offset, scale)


def _boundaries(described: Any, class_count: int, width: int) -> Hyperplanes | KernelSums:
    pairs, own = of_type(list, described["pairs"]), described["kernel"]
    biases = _array([pair["b"] for pair in pairs], len(pairs_of(class_count)))
    if own is None:
        return Hyperplanes(np.column_stack([_array(pair["w"], width) for pair in pairs]), biases)
    rows = [_array(vector, width) for vector in of_type(list, described["support_vectors"])]
    sums = []
    for pair, b in zip(pairs, biases.tolist(), strict=True):
        support = np.array([of_type(int, place) for place in pair["support"]], np.intp)
        require(((support >= 0) & (support < len(rows))).all())
        require(len(np.unique(support)) == len(support))
        coefficients = _array(pair["coefficients"], len(support))
        require(math.isfinite(sum(np.abs(coefficients).tolist())))
        sums.append(PairSum(support, coefficients, b))
    return KernelSums(kernel_from(own), class_count, np.reshape(rows, (-1, width)), tuple(sums))


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(of_type(str, value) for value in of_type(list, values))


def _array(values: Any, count: int) -> Floats:
    return np.array(finite_numbers(values, count), np.float64)
