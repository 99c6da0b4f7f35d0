"""The icon files are well formed."""

import pytest
from common.icon_files import icns, ico
from PySide6.QtCore import QBuffer, QByteArray
from PySide6.QtGui import QImage, QImageReader


@pytest.mark.parametrize(("kind", "pack"), [(b"ico", ico), (b"icns", icns)])
def test_qt_reads_the_icon_files(qapp, tmp_path, kind, pack):
    images = {}
    for size in (128, 256):
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill("orange")
        image.save(str(tmp_path / "icon.png"))
        images[size] = (tmp_path / "icon.png").read_bytes()
    buffer = QBuffer()
    buffer.setData(QByteArray(pack(images)))
    reader = QImageReader(buffer, kind)
    assert reader.imageCount() == 2
    assert [reader.jumpToImage(place) and reader.read().width() for place in (0, 1)] == [128, 256]
