import os
import subprocess
import sys

from tests.paths import ROOT


def test_nothing_takes_a_kernel_out_of_bounds_or_hangs():
    """Numba reads its setting as it is imported, so this needs a process of its own."""
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/cpc/bounds.py"],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "5 passed" in result.stdout
