import pytest

from tests.studio.helpers import WALK, figure, open_studio, save, sheet


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with six 32x32 images in hero.png."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("scenarios.runtime.reload.POLL_SECONDS", 0)
    save(tmp_path / "hero.png", sheet([figure(seed) for seed in range(6)]))
    return tmp_path


@pytest.fixture
def studio(folder):
    """Opens a scenario of this text, and of these other files."""

    def studio(text=WALK, **files):
        for name, content in {"scene_toml": text, **files}.items():
            save(folder / name.replace("_", "."), content)
        return open_studio("scene.toml")

    return studio


@pytest.fixture(params=["gba", "cpc"])
def machine(request):
    return request.param
