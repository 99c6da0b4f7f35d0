"""How large an exported figure is."""

import re
from dataclasses import dataclass

from svmdesk.model.errors import InputError

_PIXELS_PER_CM = 96 / 2.54
_SMALLEST, _LARGEST = 7, 60  # cm
_WIDTH_FOR_PLAIN_TYPE = 17
_SIZE = re.compile(r"(\d+(?:[.,]\d+)?) *(?:cm)? *(?:[x×*]|by) *(\d+(?:[.,]\d+)?) *(?:cm)?")


@dataclass(frozen=True)
class PageSize:
    """In centimetres."""

    width: float
    height: float

    @property
    def pixels(self) -> tuple[float, float]:
        return round(self.width * _PIXELS_PER_CM), round(self.height * _PIXELS_PER_CM)

    @property
    def zoom(self) -> float:
        """Type and marks grow more slowly than the page, so that a small one stays legible."""
        return round(float((min(self.width, 1.5 * self.height) / _WIDTH_FOR_PLAIN_TYPE) ** 0.4), 2)

    def __str__(self) -> str:
        return f"{self.width:g} × {self.height:g} cm"


NAMED_SIZES = {"column": PageSize(8.5, 9), "page": PageSize(17, 14), "slide": PageSize(32, 18)}


def parse_size(text: str) -> PageSize:
    """One of the names, or a width and a height such as 12x9."""
    typed = text.strip().casefold()
    if typed in NAMED_SIZES:
        return NAMED_SIZES[typed]
    if (found := _SIZE.fullmatch(typed)) is None:
        raise InputError(
            f"“{text.strip()}” is no size. Give the width and the height in centimetres, such as "
            f"12x9, or one of: {', '.join(NAMED_SIZES)}."
        )
    width, height = (float(side.replace(",", ".")) for side in found.groups())
    if not _SMALLEST <= min(width, height) <= max(width, height) <= _LARGEST:
        raise InputError(f"A figure's sides must be from {_SMALLEST} to {_LARGEST} cm long.")
    return PageSize(width, height)
