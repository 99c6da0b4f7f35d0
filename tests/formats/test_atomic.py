"""Writing on file systems that lack things, and clearing up after writes that were killed."""

import errno
import os

import pytest

from svmdesk.formats.atomic import write_bytes


@pytest.mark.parametrize("call", ["os.chmod", "os.fsync"])
def test_a_share_that_refuses_a_call_is_written_to_twice(tmp_path, monkeypatch, call):
    def refuse(*arguments, **named):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(call, refuse)
    for content in (b"first", b"second"):
        write_bytes(tmp_path / "work", content)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"second"]


def test_only_our_own_abandoned_drafts_are_cleared(tmp_path):
    abandoned, under_way = ".svmdesk-0123456789ab.part", ".svmdesk-ba9876543210.part"
    for name in (abandoned, under_way, "film.part"):
        (tmp_path / name).touch()
        if name != under_way:
            os.utime(tmp_path / name, (0, 0))
    write_bytes(tmp_path / "work", b"")
    assert {path.name for path in tmp_path.iterdir()} == {under_way, "film.part", "work"}
