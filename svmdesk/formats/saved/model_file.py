"""Saves and loads a model file: JSON that is enough to score a table, without the training data."""

import json
import math
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from svmdesk.analysis.trained import TableSchema, TrainedModel
from svmdesk.data.classes import class_key
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.kinds.registry import kind_from_json
from svmdesk.data.limits import MAX_FEATURES
from svmdesk.data.plan.class_choice import MOST_CLASSES
from svmdesk.data.plan.plan import Plan
from svmdesk.data.wording import counted, first_few
from svmdesk.formats.atomic import write_bytes
from svmdesk.formats.files import read_bytes
from svmdesk.formats.saved.json_checks import finite_numbers, of_type, optional, require
from svmdesk.formats.saved.stored_kernel import kernel_as_json, kernel_from_json
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.calibration import Calibration
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums, PairSum
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.voting import Vote, pairs_of

FORMAT = "svmdesk-model"
VERSION = 1

_HEAD_BYTES = 200  # a saved model names its format within this many bytes of its start
_MAX_NAMED_COLUMNS = 20
_DAMAGED_FILE_ERRORS = (LookupError, TypeError, ValueError, OverflowError, RecursionError)


def refuse_model_file(path: Path) -> None:
    """Raises InputError if the file is a model file. Call it where a table or project is needed."""
    try:
        if not path.is_file():  # reading from a pipe would consume its content
            return
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return
    if f'"{FORMAT}"'.encode() in head:
        raise InputError(
            f"{path.name}: it is a model file, which has no table to train on or to draw. "
            f"Open its project, or score a table with “svmdesk predict {path.name} FILE”."
        )


def privacy_note(predictor: Predictor) -> str:
    """Tells the user which training data a model file reveals."""
    text, encoder = "It holds no training rows.", predictor.encoder
    if isinstance(predictor.boundaries, KernelSums):
        rows = counted(len(predictor.boundaries.vectors), "training row")
        text = f"It holds the features of {rows}: the kernel's support vectors."
    # A text column's values may be private, such as people's names.
    if texts := list(compress(encoder.columns, encoder.values)):
        text += f" It lists every value of {first_few(texts, _MAX_NAMED_COLUMNS)}."
    return text


def save_model(path: Path, model: TrainedModel, classifier: Classifier) -> None:
    """Writes the file atomically. `classifier` only supplies the facts listed under “training”."""
    heading, plan, predictor = model.schema, model.plan, model.predictor
    encoder, settings = predictor.encoder, classifier.settings
    calibration = model.calibration
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "contents": privacy_note(predictor),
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
        "kinds": [kind.to_json() for kind in plan.kinds],
        "label": plan.label,
        "labels": model.labels,
        "classes": predictor.vote.classes,
        "against_the_rest": len(plan.classes) == 1,
        "columns": [
            {
                "index": index,
                "values": values,
                "unit": getattr(plan.kinds[index], "unit", "") or None,
            }
            for index, values in zip(plan.features, encoder.values, strict=True)
        ],
        "medians": None if encoder.medians is None else encoder.medians.tolist(),
        "means": model.means.tolist(),
        "offset": encoder.offset.tolist(),
        "scale": encoder.scale.tolist(),
        "threshold": predictor.vote.threshold,
        "probability": calibration and {"slope": calibration.slope, "offset": calibration.offset},
        **_boundaries_as_json(predictor.boundaries),
    }
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    write_bytes(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def load_model(path: Path) -> TrainedModel:
    """Raises InputError for a file that is unreadable, damaged or too new."""
    try:
        stored = json.loads(read_bytes(path))
        require(stored["format"] == FORMAT and of_type(int, stored["version"]) >= 1)
        if stored["version"] > VERSION:
            raise InputError(
                f"it was saved by a newer svmdesk (model format {stored['version']}; this one "
                f"reads up to {VERSION}). Update svmdesk to use it."
            )
        return _model(stored)
    except InputError as error:
        raise error.about(path.name) from None
    except _DAMAGED_FILE_ERRORS as error:
        raise InputError(
            f"{path.name}: it is not a project or a model file, or it is damaged. Make one with "
            "“svmdesk fit FILE --save PROJECT.svmdesk” or “svmdesk export FILE --as model”."
        ) from error


def _boundaries_as_json(boundaries: Hyperplanes | KernelSums) -> dict[str, Any]:
    if isinstance(boundaries, Hyperplanes):
        lines = zip(boundaries.weights.T.tolist(), boundaries.biases.tolist(), strict=True)
        return {"kernel": None, "pairs": [{"w": w, "b": b} for w, b in lines]}
    return {
        "kernel": kernel_as_json(boundaries.kernel),
        "pairs": [
            {"support": support.tolist(), "coefficients": coefficients.tolist(), "b": b}
            for support, coefficients, b in boundaries.sums
        ],
        "support_vectors": boundaries.vectors.tolist(),
    }


def _model(stored: Any) -> TrainedModel:
    table, classes = stored["table"], _texts(stored["classes"])
    require(1 < len(set(map(class_key, classes))) == len(classes) <= MOST_CLASSES)
    flags = (of_type(bool, table[key]) for key in ("has_header", "sparse"))
    heading = TableSchema(_texts(table["names"]), _texts(table["headers"]), *flags)
    require(len(set(heading.names)) == len(heading.names) == len(heading.headers))
    plan = _choices(stored, classes, len(heading.names))
    encoder = _encoder(stored, tuple(heading.names[index] for index in plan.features))
    width, calibration = len(encoder.sources), None
    (threshold,) = finite_numbers([stored["threshold"]], 1)
    require(len(classes) == 2 or not (threshold or stored["against_the_rest"]))
    if (curve := stored["probability"]) is not None:
        calibration = Calibration(*finite_numbers([curve["slope"], curve["offset"]], 2))
        require(calibration.slope >= 0 and len(classes) == 2)
    predictor = Predictor(
        Vote(classes, threshold), encoder, _boundaries(stored, len(classes), width)
    )
    labels, means = _texts(stored["labels"]), _array(stored["means"], width)
    return TrainedModel(heading, plan, labels, predictor, means, calibration)


def _choices(stored: Any, classes: tuple[str, ...], width: int) -> Plan:
    columns, label = of_type(list, stored["columns"]), of_type(int, stored["label"])
    features = tuple(of_type(int, column["index"]) for column in columns)
    require(features and len({label, *features}) == len(features) + 1)
    require(all(0 <= index < width for index in (label, *features)))
    kinds: list[ColumnKind] = [CategoryKind()] * width
    for column in columns:
        if column["values"] is None:
            unit = optional(str, column["unit"]) or ""
            kinds[column["index"]] = NumberKind(unit=unit, reads_limits=False)
    if "kinds" in stored:
        kinds = list(map(kind_from_json, stored["kinds"]))
        require(len(kinds) == width)
    chosen = classes[::-1] if len(classes) == 2 else classes  # a Plan lists the +1 class first
    if of_type(bool, stored["against_the_rest"]):
        chosen = chosen[:1]
    return Plan(label, chosen, features, tuple(kinds), stored["medians"] is not None)


def _encoder(stored: Any, names: tuple[str, ...]) -> Encoder:
    values = tuple(None if c["values"] is None else _texts(c["values"]) for c in stored["columns"])
    require(all(len(set(known)) == len(known) for known in values if known))
    widths = [1 if known is None else len(known) for known in values]
    require(
        min(widths) > 0 and max(widths) < np.iinfo(np.int16).max and sum(widths) <= MAX_FEATURES
    )
    offset, scale = (_array(stored[key], sum(widths)) for key in ("offset", "scale"))
    require((scale > 0).all())
    medians = None if stored["medians"] is None else _array(stored["medians"], len(names))
    return Encoder(names, values, medians, offset, scale)


def _boundaries(stored: Any, class_count: int, width: int) -> Hyperplanes | KernelSums:
    pairs, kernel = of_type(list, stored["pairs"]), stored["kernel"]
    biases = _array([pair["b"] for pair in pairs], len(pairs_of(class_count)))
    if kernel is None:
        return Hyperplanes(np.column_stack([_array(pair["w"], width) for pair in pairs]), biases)
    rows = [_array(vector, width) for vector in of_type(list, stored["support_vectors"])]
    sums = []
    for pair, b in zip(pairs, biases.tolist(), strict=True):
        support = np.array([of_type(int, index) for index in pair["support"]], np.intp)
        require(((support >= 0) & (support < len(rows))).all())
        require(len(np.unique(support)) == len(support))
        coefficients = _array(pair["coefficients"], len(support))
        require(math.isfinite(sum(np.abs(coefficients).tolist())))
        sums.append(PairSum(support, coefficients, b))
    return KernelSums(kernel_from_json(kernel), np.reshape(rows, (-1, width)), tuple(sums))


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(of_type(str, value) for value in of_type(list, values))


def _array(values: Any, count: int) -> Floats:
    return np.array(finite_numbers(values, count), np.float64)
