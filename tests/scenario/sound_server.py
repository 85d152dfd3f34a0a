"""A private PulseAudio server with a null output, and a recording of what it plays."""

import contextlib
import subprocess
import time
from pathlib import Path

import numpy as np

FORMAT = ["format=s16le", "rate=48000", "channels=2"]


@contextlib.contextmanager
def _running(command, environment, **streams):
    with subprocess.Popen(command, env=environment, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def sound_server(environment):
    """Serve on the environment's PULSE_SERVER. Yields the process, and a reader of its output."""
    socket = Path(environment["PULSE_SERVER"].removeprefix("unix:"))
    folder, nowhere = socket.parent, f"unix:path={socket.parent / 'no-bus'}"
    homes = ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH"]
    environment = {**environment, **dict.fromkeys(homes, str(folder)), "DISPLAY": ""}
    environment |= {"DBUS_SESSION_BUS_ADDRESS": nowhere, "DBUS_SYSTEM_BUS_ADDRESS": nowhere}
    serve = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no"]
    serve += ["--high-priority=no", "-L", f"module-null-sink norewinds=1 {' '.join(FORMAT)}"]
    serve += ["--resample-method=trivial"]  # any other filters pyglet's variable-rate stream
    serve += ["-L", f"module-native-protocol-unix auth-anonymous=1 socket={socket}"]
    record = ["parec", "--device=null.monitor", "--latency-msec=10", *(f"--{f}" for f in FORMAT)]
    path = folder / "played.raw"

    def played():
        data = path.read_bytes()
        return np.frombuffer(data, np.int16, len(data) // 4 * 2).reshape(-1, 2)

    with _running(serve, environment, stderr=subprocess.DEVNULL) as server:
        while not socket.exists():
            assert server.poll() is None, "PulseAudio did not start"
            time.sleep(0.02)
        with path.open("wb") as file, _running(record, environment, stdout=file) as recorder:
            while not path.stat().st_size:
                assert recorder.poll() is None, "parec did not start"
                time.sleep(0.02)
            yield server, played
