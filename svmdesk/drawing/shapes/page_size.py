"""The physical size of an exported figure, and how to parse it."""

import re
from dataclasses import dataclass

from svmdesk.model.errors import InputError

_PIXELS_PER_CM = 96 / 2.54
_MIN_SIDE, _MAX_SIDE = 7, 60  # cm
_REFERENCE_WIDTH = 17  # cm; the width at which the zoom is 1
_SIZE = re.compile(r"(\d+(?:[.,]\d+)?) *(?:cm)? *(?:[x×*]|by) *(\d+(?:[.,]\d+)?) *(?:cm)?")


@dataclass(frozen=True)
class PageSize:
    """A width and a height in centimetres."""

    width: float
    height: float

    @property
    def pixels(self) -> tuple[float, float]:
        return round(self.width * _PIXELS_PER_CM), round(self.height * _PIXELS_PER_CM)

    @property
    def zoom(self) -> float:
        """The scale of text and markers.

        It changes more slowly than the page's size, so that a small page stays legible.
        """
        return round(float((min(self.width, 1.5 * self.height) / _REFERENCE_WIDTH) ** 0.4), 2)

    def __str__(self) -> str:
        return f"{self.width:g} × {self.height:g} cm"


NAMED_SIZES = {"column": PageSize(8.5, 9), "page": PageSize(17, 14), "slide": PageSize(32, 18)}


def parse_size(text: str) -> PageSize:
    """Parse a name from `NAMED_SIZES`, or a width and a height in centimetres such as 12x9."""
    typed = text.strip().casefold()
    if typed in NAMED_SIZES:
        return NAMED_SIZES[typed]
    if (found := _SIZE.fullmatch(typed)) is None:
        raise InputError(
            f"“{text.strip()}” is no size. Give the width and the height in centimetres, such as "
            f"12x9, or one of: {', '.join(NAMED_SIZES)}."
        )
    width, height = (float(side.replace(",", ".")) for side in found.groups())
    if not _MIN_SIDE <= min(width, height) <= max(width, height) <= _MAX_SIDE:
        raise InputError(f"A figure's sides must be from {_MIN_SIDE} to {_MAX_SIDE} cm long.")
    return PageSize(width, height)
