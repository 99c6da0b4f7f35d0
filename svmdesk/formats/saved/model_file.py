"""Saves and loads a model file: JSON that is enough to score a table, without the training data."""

import json
import math
from collections.abc import Callable
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from svmdesk.analysis.trained import TableSchema, TrainedModel
from svmdesk.data.classes import class_key
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.kinds.registry import kind_from_json
from svmdesk.data.plan.plan import Plan
from svmdesk.data.wording import counted, first_few
from svmdesk.formats.atomic import write_bytes
from svmdesk.formats.files import read_bytes
from svmdesk.formats.saved.json_checks import (
    finite_numbers,
    of_type,
    optional,
    optional_number,
    require,
)
from svmdesk.formats.saved.model_columns import (
    columns_as_json,
    columns_from_json,
    range_from_json,
    upgrade_format_1,
)
from svmdesk.formats.saved.project_plan import check_target
from svmdesk.formats.saved.stored_kernel import kernel_as_json, kernel_from_json
from svmdesk.formats.saved.stored_taming import taming_as_json, taming_from_json
from svmdesk.formats.saved.stored_vectors import vectors_as_json, vectors_from_json
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.calibration import Calibration
from svmdesk.model.learning.boundaries import Hyperplanes, KernelSums, PairSum
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.parts import Encoding, WordEncoding
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import Flag, Outliers
from svmdesk.model.tasks.regression import Estimate, Regression
from svmdesk.model.tasks.task import DecisionRule, Task
from svmdesk.model.tasks.voting import Vote, pairs_of

FORMAT = "svmdesk-model"
VERSION = 2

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
        rows = counted(predictor.boundaries.vectors.shape[0], "training row")
        text = f"It holds the features of {rows}: the kernel's support vectors."
    # A text column's values may be private, such as people's names.
    for noun, kind in (("value", Encoding), ("word", WordEncoding)):
        is_text = (type(p) is kind and p.values and not p.aspect for p, *_ in encoder.parts)
        if texts := list(compress(encoder.columns, is_text)):
            text += f" It lists every {noun} of {first_few(texts, _MAX_NAMED_COLUMNS)}."
    return text


def save_model(path: Path, model: TrainedModel, source: Model) -> None:
    """Writes the file atomically. `source` only supplies the facts listed under “training”."""
    heading, plan, predictor = model.schema, model.plan, model.predictor
    encoder, settings, rule = predictor.encoder, source.settings, predictor.rule
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "contents": privacy_note(predictor),
        "task": plan.task,
        "training": {
            "rows": source.points.count,
            "C": None if settings.hard else source.machines[0].cost,
            "balanced": settings.balanced,
            "duality_gap": source.duality_gap,
        },
        "table": {
            "names": heading.names,
            "headers": heading.headers,
            "has_header": heading.has_header,
            "sparse": heading.sparse,
        },
        "label": plan.label,
        "label_kind": None if plan.label is None else plan.kinds[plan.label].to_json(),
        "labels": model.labels,
        "classes": rule.classes if isinstance(rule, Vote) else plan.classes[::-1],
        "at_least": plan.at_least,
        "against_the_rest": len(plan.classes) == 1,
        "columns": list(columns_as_json(model)),
        "fill": plan.fill,
        "means": model.means.tolist(),
        "offset": encoder.offset.tolist(),
        "scale": encoder.scale.tolist(),
        "taming": taming_as_json(encoder.taming),
        "weights": None if encoder.weights is None else encoder.weights.tolist(),
        "threshold": rule.threshold if isinstance(rule, Vote) else 0.0,
        "log_target": isinstance(rule, Estimate) and rule.log_target,
        "half_width": model.half_width,
        "probability": [{"slope": each.slope, "offset": each.offset} for each in model.calibration],
        **_boundaries_as_json(predictor.boundaries),
    }
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    write_bytes(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def load_model(path: Path) -> TrainedModel:
    """Read a model file. Raises InputError if it is unreadable, damaged or too new."""
    try:
        stored = json.loads(read_bytes(path))
        require(stored["format"] == FORMAT and of_type(int, stored["version"]) >= 1)
        if stored["version"] > VERSION:
            raise InputError(
                f"it was saved by a newer svmdesk (model format {stored['version']}; this one "
                f"reads up to {VERSION}). Update svmdesk to use it."
            )
        if stored["version"] == 1:
            upgrade_format_1(stored)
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
        "support_vectors": vectors_as_json(boundaries.vectors),
    }


def _model(stored: Any) -> TrainedModel:
    table, classes = stored["table"], _texts(stored["classes"])
    flags = (of_type(bool, table[key]) for key in ("has_header", "sparse"))
    heading = TableSchema(_texts(table["names"]), _texts(table["headers"]), *flags)
    require(len(set(heading.names)) == len(heading.names) == len(heading.headers))
    kinds, parts = zip(
        *columns_from_json(stored["columns"], fills_gaps=stored["fill"]), strict=True
    )
    plan = _plan(stored, classes, len(heading.names), kinds)
    encoder = _encoder(stored, tuple(heading.names[index] for index in plan.features), parts)
    rule = _RULES[plan.task_type](stored, plan)
    width = len(encoder.sources)
    curves = ([each["slope"], each["offset"]] for each in of_type(list, stored["probability"]))
    calibration = tuple(Calibration(*finite_numbers(curve, 2)) for curve in curves)
    require(len(calibration) in (0, len(stored["pairs"]) * isinstance(rule, Vote)))
    require(all(curve.slope >= 0 for curve in calibration))
    half_width = optional_number(stored["half_width"])
    require(half_width is None or half_width >= 0)
    boundaries = _boundaries(stored, len(pairs_of(len(rule.classes))) or 1, width)
    labels, means = _texts(stored["labels"]), _array(stored["means"], width)
    ranges = np.array([range_from_json(column["range"]) for column in stored["columns"]])
    predictor = Predictor(rule, encoder, boundaries)
    return TrainedModel(heading, plan, labels, predictor, means, ranges, calibration, half_width)


def _vote(stored: Any, plan: Plan) -> Vote:
    classes, (threshold,) = _texts(stored["classes"]), finite_numbers([stored["threshold"]], 1)
    require(1 < len({class_key(name, plan.keeps_case) for name in classes}) == len(classes))
    require(len(classes) == 2 or not (threshold or stored["against_the_rest"]))
    return Vote(classes, threshold)


def _flag(stored: Any, plan: Plan) -> Flag:
    require(kernel_from_json(stored["kernel"]).name in Outliers.KERNELS)
    require(min(stored["pairs"][0]["coefficients"]) > 0)
    return Flag()


_RULES: dict[type[Task], Callable[[Any, Plan], DecisionRule]] = {
    Classification: _vote,
    Regression: lambda stored, _: Estimate(of_type(bool, stored["log_target"])),
    Outliers: _flag,
}


def _plan(
    stored: Any, classes: tuple[str, ...], width: int, feature_kinds: tuple[ColumnKind, ...]
) -> Plan:
    columns, label = of_type(list, stored["columns"]), optional(int, stored["label"])
    features = tuple(of_type(int, column["index"]) for column in columns)
    require(features and len({label, *features}) == len(features) + 1)
    require(all(0 <= index < width for index in (label or 0, *features)))
    spare = NumberKind() if label is None else kind_from_json(stored["label_kind"])
    kinds = [spare] * width  # an unused column is never read
    for index, kind in zip(features, feature_kinds, strict=True):
        kinds[index] = kind
    chosen = classes[::-1] if len(classes) == 2 else classes  # Plan lists the +1 class first
    if of_type(bool, stored["against_the_rest"]):
        chosen = chosen[:1]
    fill, at_least = of_type(bool, stored["fill"]), optional_number(stored["at_least"])
    plan = Plan(label, chosen, features, tuple(kinds), fill, task=stored["task"], at_least=at_least)
    check_target(plan)
    return plan


def _encoder(
    stored: Any, columns: tuple[str, ...], parts: tuple[tuple[Encoding, ...], ...]
) -> Encoder:
    width = sum(part.width for own in parts for part in own)
    offset, scale = (_array(stored[key], width) for key in ("offset", "scale"))
    require((scale > 0).all())
    taming = taming_from_json(stored.get("taming"), width)
    require(taming is None or stored["kernel"] is not None)
    weights = None if stored.get("weights") is None else _array(stored["weights"], width)
    return Encoder(columns, parts, offset, scale, taming, weights)


def _boundaries(stored: Any, count: int, width: int) -> Hyperplanes | KernelSums:
    pairs, kernel = of_type(list, stored["pairs"]), stored["kernel"]
    biases = _array([pair["b"] for pair in pairs], count)
    if kernel is None:
        return Hyperplanes(np.column_stack([_array(pair["w"], width) for pair in pairs]), biases)
    vectors = vectors_from_json(stored["support_vectors"], width)
    sums = []
    for pair, b in zip(pairs, biases.tolist(), strict=True):
        support = np.array([of_type(int, index) for index in pair["support"]], np.intp)
        require(((support >= 0) & (support < vectors.shape[0])).all())
        require(len(np.unique(support)) == len(support))
        coefficients = _array(pair["coefficients"], len(support))
        require(math.isfinite(sum(np.abs(coefficients).tolist())))
        sums.append(PairSum(support, coefficients, b))
    return KernelSums(kernel_from_json(kernel), vectors, tuple(sums))


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(of_type(str, value) for value in of_type(list, values))


def _array(values: Any, count: int) -> Floats:
    return np.array(finite_numbers(values, count), np.float64)
