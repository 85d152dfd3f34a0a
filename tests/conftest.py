import os
import shutil
import subprocess
import sys

import hypothesis
import pytest

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Compile the kernels once, on two cores, or each worker would. Failures are left to tests."""
    code = "import scenarios, sys\nfor name in sys.argv[1:]: scenarios.load(name).step(100)"
    shares = ["cartridge"], ["brawler", "island", "split", "pearls", "salvage", "sequences"]
    commands = [[sys.executable, "-c", code, *names] for names in shares]
    for process in [subprocess.Popen(it, stderr=subprocess.DEVNULL) for it in commands]:
        process.wait()


@pytest.fixture
def display(tmp_path_factory):
    """An environment whose DISPLAY is a private Xvfb, and which has no sound device."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    socket = tmp_path_factory.mktemp("pulse") / "socket"
    no_sound = {"PULSE_SERVER": f"unix:{socket}", "ALSOFT_DRIVERS": "pulse"}
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1280x800x24"]
    command += ["-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        with os.fdopen(reader) as announcement:
            number = announcement.readline().strip()
        try:
            yield {**os.environ, **no_sound, "DISPLAY": f":{int(number)}"}
        finally:
            server.terminate()
