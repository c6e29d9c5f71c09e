import errno
import os

import pytest

from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.system.files import write_file


def failing(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path = tmp_path / "maze"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    with pytest.raises(MineError, match="No space left"):
        write_file(path, b"new", overwrite=True)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_file_that_appears_meanwhile_is_kept(tmp_path, monkeypatch):
    path = tmp_path / "maze"
    monkeypatch.setattr(os, "fsync", lambda _: path.write_text("theirs"))
    with pytest.raises(BadInput, match="already exists"):
        write_file(path, b"new", overwrite=False)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("theirs", [path])


def test_a_disk_without_links(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "link", failing(errno.EPERM))
    write_file(tmp_path / "maze", b"new", overwrite=False)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


def test_replacing_keeps_a_link_and_the_permissions(tmp_path):
    path, link = tmp_path / "secret", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write_file(link, b"new", overwrite=True)
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as end:
        write_file(pipe, b"new", overwrite=False)
        assert end.read() == b"new"
