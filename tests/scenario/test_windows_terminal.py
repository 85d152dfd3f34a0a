"""What the command prints is of use on Windows: in a pipe, and pasted at the prompt."""

import io
import sys

import pytest

from scenarios.cli import main


def piped(monkeypatch, *arguments):
    """The command's output, to streams opened as Windows opens a pipe."""
    streams = {name: io.TextIOWrapper(io.BytesIO(), "cp1252") for name in ("stdout", "stderr")}
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        for name, stream in streams.items():
            patch.setattr(sys, name, stream)
        main(arguments)
    return b"".join(stream.detach().getvalue() for stream in streams.values()).decode("utf-8")


@pytest.mark.parametrize("name", ["ゲーム", "żółw"])
def test_piped_output_is_utf_8(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert f"Made {name}." in piped(monkeypatch, "new", name)
    assert f"PASS  {name}" in piped(monkeypatch, "check", name)
    assert f"Wrote to {name}2" in piped(monkeypatch, "export", name, "--out", f"{name}2")
    assert f"{name}.toml" in piped(monkeypatch, "run", f"{name}.toml")


@pytest.mark.parametrize(
    ("platform", "folder", "word"),
    [
        ("win32", "game", "game/scene.toml"),
        ("win32", "cat & dog", '"cat & dog/scene.toml"'),
        ("linux", "cat & dog", "'cat & dog/scene.toml'"),
    ],
)
def test_the_suggested_command_is_quoted_for_the_shell(
    beamstep, monkeypatch, platform, folder, word
):
    beamstep("new", folder)  # so that no library is first imported under the wrong platform
    monkeypatch.setattr(sys, "platform", platform)
    assert beamstep("new", folder)[1].endswith(f"beamstep run {word}\n")
