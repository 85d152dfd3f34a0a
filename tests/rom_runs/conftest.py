import shutil
from pathlib import Path

import pytest

from tests.checks.conftest import beamstep, checked, hero, report, write
from tests.roms.building import build_rom

__all__ = ["beamstep", "checked", "hero", "report", "write"]

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    """The game, and a later build of it whose hero is quicker."""
    source = (HERE / "game.c").read_text()
    return [
        build_rom(tmp_path_factory.mktemp("game"), source, flags=["-g", f"-DSTEP={step}"])
        for step in (2, 3)
    ]


@pytest.fixture
def game(builds, tmp_path):
    """game.gba and game.elf, in the test's folder."""
    shutil.copy(builds[0].with_suffix(".elf"), tmp_path / "game.elf")
    return Path(shutil.copy(builds[0], tmp_path / "game.gba"))
