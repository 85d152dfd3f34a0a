"""Where the tests' data is, and what they need of the file system."""

import contextlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
# Other people's frames, art and maps may not be copied into the project.
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no ../shared folder")


def symlink(link, target):
    """Makes a symbolic link, or skips the test. Windows needs a privilege, and Wine makes none."""
    with contextlib.suppress(OSError):
        link.symlink_to(target)
    if not link.is_symlink():
        pytest.skip("needs symbolic links")
