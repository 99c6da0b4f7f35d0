"""`render_icon.py SVG FOLDER SIZE...` writes FOLDER/SIZE.png. Runs in the build environment."""

import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer


def render(svg: str, size: int, png: Path) -> None:
    renderer = QSvgRenderer(svg)
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter)
    if not (renderer.isValid() and image.save(str(png))):
        sys.exit(f"{svg} could not be drawn to {png}.")


if __name__ == "__main__":
    for side in sys.argv[3:]:
        render(sys.argv[1], int(side), Path(sys.argv[2], f"{side}.png"))
