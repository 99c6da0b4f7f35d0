"""The taming of skewed features, as projects and model files store it."""

from typing import Any

from svmdesk.formats.saved.json_checks import finite_numbers, of_type, require
from svmdesk.model.learning.taming import Taming


def taming_as_json(taming: Taming | None) -> dict[str, Any] | None:
    if taming is None:
        return None
    return {"features": taming.features, "centres": taming.centres, "widths": taming.widths}


def taming_from_json(stored: Any, feature_count: int) -> Taming | None:
    if stored is None:
        return None
    features = tuple(of_type(int, index) for index in of_type(list, stored["features"]))
    centres, widths = (finite_numbers(stored[key], len(features)) for key in ("centres", "widths"))
    require(len(set(features) & set(range(feature_count))) == len(features) and min(widths) > 0)
    return Taming(features, centres, widths)
