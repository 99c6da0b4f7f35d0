"""Upgrades the manifest of an older project, one format version at a time."""

from typing import Any

from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.lesson import DIRECTION
from svmdesk.data.view_state import ViewState
from svmdesk.formats.saved.json_checks import of_type, require


def upgrade(manifest: Any) -> None:
    """Change the manifest in place, so that it has the keys of the newest format."""
    for version, step in enumerate((_from_format_1, _from_format_2), 1):
        if manifest["version"] <= version:
            step(manifest)


def _from_format_1(manifest: Any) -> None:
    """Format 1 had only two classes, numeric features and linear models. It skipped gaps."""
    choices = manifest["choices"]
    classes = [choices["positive"], choices["negative"]]
    choices["classes"] = classes[:1] if choices["negative"] is None else classes
    choices |= {"text": [], "units": [], "fill": False}
    manifest["table"] |= {"encoding": None, "is_encoding_assumed": False, "transposed": False}
    for column in (*manifest["table"]["columns"], *of_type(dict, manifest["patches"]).values()):
        column |= {"position": None, "role": None}
    manifest["settings"] |= {"kernel": "linear", "gamma": None, "degree": 2, "coef0": 1.0}
    manifest["settings"]["threshold"] = 0.0
    manifest["view"] |= {"pair": None, "extra_layers": [], "answer_hidden": False, "pin": None}
    manifest["view"] |= {"beside": None, "turn": ViewState().turn}
    manifest |= {"tables": [], "scenes": [], "scene": None, "search": None}
    manifest["validation"] = {"folds": 5, "group": None, "groups_copies": False}


def _from_format_2(manifest: Any) -> None:
    """Format 2 recorded only finished searches, and scored them in another way than today."""
    tables = [manifest["table"], *manifest["tables"]]
    for table in tables:  # of the cells above the data, only the header's were saved
        headers = (of_type(str, column["header"]) for column in table["columns"])
        table["record_offset"] = 0 if table["sheet"] else "".join(headers).count("\n")
    _add_kinds(manifest["choices"], tables[0])
    for scene in of_type(list, manifest["scenes"]):
        _add_kinds(scene["choices"], tables[scene["table"]])
        # A caption was one line of plain text, in which no dollar sign began a formula,
        # and no > a direction.
        caption = " ".join(of_type(str, scene["caption"]).split()).replace("$", r"\$")
        scene["caption"] = "\\" * caption.lstrip("\\").startswith(DIRECTION) + caption
    for work in (manifest, *manifest["scenes"]):
        work["settings"] |= {"epsilon": None, "log_target": False, "nu": 0.1}
        work["settings"]["weigh_columns"] = False
        if work["search"] is not None:
            work["search"] |= {"label": work["choices"]["label"], "chosen": work["settings"]}
            work["search"] |= {"chooser": "search", "is_finished": True, "is_current": False}
        _add_plan(work)


def _add_plan(work: Any) -> None:
    """Add the plan. Format 2 stored the folds separately, with no time column and no reasons."""
    validation = work["validation"]
    has_copies = of_type(bool, validation["groups_copies"]) and validation["group"] is None
    work["plan"] = work["choices"] | {
        "task": "classify",
        "task_reason": None,
        "at_least": None,
        "folds": validation["folds"],
        "group": validation["group"],
        "time": None,
        "select": None,
        "copies": "equal" if has_copies else "none",
        "role_reasons": [],
        "kind_reasons": [],
        "validation_reason": None,
    }


def _add_kinds(choices: Any, table: Any) -> None:
    """Add the kinds. Format 2 listed text features and units, and read <0.5 as missing."""
    units, text = dict(choices["units"]), set(choices["text"])
    require(text | units.keys() <= set(choices["features"]))
    kinds = {
        index: CategoryKind()
        if index in text or index == choices["label"]
        else NumberKind(unit=units.get(index, ""), reads_limits=False)
        for index in (choices["label"], *choices["features"])
    }
    choices["kinds"] = [
        kinds[index].to_json() if index in kinds else None for index in range(len(table["columns"]))
    ]
