import unicodedata
from pathlib import PureWindowsPath

import pytest

from beamcore import snapshots
from beamcore.errors import InputError
from beamcore.files import locate, path_parts, read_bytes, replacing
from tests.paths import symlink


def test_a_name_is_found_as_windows_or_macos_would_find_it(tmp_path):
    path = tmp_path / "Art" / unicodedata.normalize("NFD", "Héroe.png")
    path.parent.mkdir()
    path.touch()
    assert locate(tmp_path, "art\\HÉROE.PNG ") == path


def test_a_file_past_its_limit_is_refused(tmp_path):
    (tmp_path / "a").write_bytes(b"1234")
    assert read_bytes(tmp_path / "a", 4) == b"1234"
    with pytest.raises(InputError, match="4 bytes, and the limit is 3"):
        read_bytes(tmp_path / "a", 3)


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    mode = file.stat().st_mode
    symlink(link, file)
    with replacing(link) as scratch:
        scratch.write_text("new")
    assert (file.read_text(), file.stat().st_mode, link.is_symlink()) == ("new", mode, True)


def test_a_snapshot_past_its_limit_is_refused(monkeypatch):
    data = snapshots.pack("GBA", {"a": [0] * 1000})
    size = 8000 + 12 + 8 + 3 * 128  # three arrays, each with a header
    monkeypatch.setattr(snapshots, "MAX_BYTES", size)
    assert len(snapshots.unpack("GBA", data)["a"]) == 1000
    monkeypatch.setattr(snapshots, "MAX_BYTES", size - 1)
    with pytest.raises(InputError, match="snapshot"):
        snapshots.unpack("GBA", data)


@pytest.mark.parametrize("written", [r"C:\venv\a.toml", "C:/venv/a.toml", r"\\nas\art\a.toml"])
def test_a_windows_path_keeps_its_root(monkeypatch, written):
    monkeypatch.setattr("beamcore.files.PurePath", PureWindowsPath)
    path = PureWindowsPath("D:/games")
    for part in path_parts(written):
        path /= part
    assert path == PureWindowsPath(written)
