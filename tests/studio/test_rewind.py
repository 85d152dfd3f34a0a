"""Going back from a checkpoint must be the same as running again from frame 0."""

import functools
import gc
import random
from pathlib import Path

import numpy as np
import pytest

import scenarios
from beamcore import copying
from scenarios.debugger.choice import open_debugger
from scenarios.inputs import Event
from scenarios.runtime import checkpoints, history
from scenarios.runtime.loading import start
from scenarios.runtime.runner import Runner
from scenarios.studio import session as session_module
from scenarios.studio.debugging import Debugging
from scenarios.studio.session import Session
from tests.studio.helpers import WALK, save, settle

EXAMPLES = Path(scenarios.__file__).parent / "examples"
ROM = EXAMPLES / "cartridge" / "cartridge.gba"
# It flashes the border and counts on the screen for ever, in machine code.
CODE = "21,00,C0,34,7E,E6,1F,F6,40,01,10,7F,ED,49,ED,79,2C,18,F0"
POKES = f'10 FOR i=0 TO 18:READ a$:POKE &8000+i,VAL("&"+a$):NEXT:CALL &8000\n20 DATA {CODE}\n'
LISTINGS = {
    "BASIC": "10 EVERY 3 GOSUB 30\n20 PLOT RND*640,RND*400:PRINT INKEY$;:GOTO 20\n"
    "30 n=n+1:BORDER n MOD 27:SOUND 1,n,2:RETURN\n",
    "INPUT": '10 FOR i=1 TO 150:PLOT i,i:NEXT:INPUT a$:PRINT a$;"!":GOTO 10\n',
    "machine code": POKES,
}
DRIVERS = ["cartridge", "brawler", "island", "island on the CPC", "salvage", "pearls", "raster"]
DRIVERS += LISTINGS
KEYS = ["right", "down", "a", "enter"]
MOVES = {"seek": range(46), "step": range(-2, 3), "beam": range(228)}
MOVES |= dict.fromkeys(("press", "release", "type"), KEYS)


def starter(name, folder):
    if name in LISTINGS:
        (folder / "game.bas").write_text(LISTINGS[name])
        return functools.partial(start, folder / "game.bas")
    example, _, machine = name.partition(" on the ")
    path = EXAMPLES / example / f"{example}.toml"
    return functools.partial(start, path, machine=machine.lower() or None)


def catch_up(session):
    session.update()
    while session.busy:
        session.update()
    assert not session.problem
    return session


def show(session, frame):
    session.seek(frame)
    return catch_up(session)


def state_of(run):
    machine = run.machine
    if run.backend.name == "CPC":
        memory = machine.memory.tobytes(), machine.line, machine.pens
    else:
        memory = machine.snapshot()
    programs = [script.program_state() for script in run.scripts]
    actors = {name: actor.at for name, actor in run.actors.items()}
    shown = run.backend.monitor().tobytes(), run.text, list(run.notices)
    return run.frame, machine.cycle, memory, programs, actors, shown, run.context.keys.held


def replay(begin, log, frames):
    run = begin()
    run.log.frames = {frame: list(events) for frame, events in log.frames.items()}
    run.step(frames)
    return run


def assert_same_as_a_replay(session, begin):
    playback = session.playback
    run = replay(begin, playback.run.log, playback.shown_from)
    budget = run.open_budget()
    while run.frame <= session.frame:
        run.step()
        reading = budget.measure()
    assert state_of(playback.run) == state_of(run)
    assert np.array_equal(session.monitor, run.backend.monitor())
    assert np.array_equal(playback.reading.load, reading.load)
    assert (playback.reading.findings, playback.budget.peaks) == (reading.findings, budget.peaks)
    assert playback.budget.profiles() == budget.profiles()
    if session.offset is not None:
        run = replay(begin, playback.run.log, session.frame)
        run.advance(session.cycle)
        assert state_of(session.inspected_run) == state_of(run)


@pytest.fixture
def often(monkeypatch):
    """Checkpoints are made every few frames, and thinned out soon."""
    monkeypatch.setattr(history, "INTERVAL", 7)
    monkeypatch.setattr(history, "ROM_INTERVAL", 7)
    monkeypatch.setattr(checkpoints, "MAX_CHECKPOINTS", 4)
    monkeypatch.setattr(session_module, "FAR_FRAMES", 10)


@pytest.mark.parametrize("name", DRIVERS)
def test_random_seeks_and_input_show_what_a_replay_does(name, tmp_path, often):
    begin = starter(name, tmp_path)
    choices = random.Random(name)
    last = choices.randrange(11, 45)
    session, given_at = show(Session(begin, metered=True), 45), {}
    for kind in choices.sample([*MOVES] * 2, 2 * len(MOVES)):
        value = choices.choice(MOVES[kind])
        if kind == "seek":
            session.seek(value)
        elif kind == "step":
            session.step_frames(value)
        elif kind == "beam":
            session.seek_beam(value, 5)
        else:
            session.send_input(Event(kind, value))
            given_at = {at: it for at, it in given_at.items() if at <= session.frame + 1}
            given_at[session.frame + 1] = Event(kind, value)
        catch_up(session)
    log = session.playback.run.log
    assert {frame: events[-1] for frame, events in log.frames.items()} == given_at
    assert_same_as_a_replay(session, begin)
    assert_same_as_a_replay(show(show(session, 50), last), begin)
    assert state_of(session.run_before(last - 3)) == state_of(replay(begin, log, last - 3))
    assert any(session.playback.history.checkpoints.frames) == (name != "raster")


@pytest.fixture
def frames_run(monkeypatch):
    """Has an item for each frame that any run begins."""
    frames, advance = [], Runner.advance

    def counted(run, until):
        if not run.in_frame:
            frames.append(run.frame)
        advance(run, until)

    monkeypatch.setattr(Runner, "advance", counted)
    return frames


def test_a_step_back_at_frame_10_000_of_a_rom_runs_few_frames(frames_run):
    session = show(Session(functools.partial(start, ROM), metered=True), 10_000)
    most = history.ROM_INTERVAL + session_module.METERED_FRAMES
    for frame in range(9_999, 9_960, -1):
        frames_run.clear()
        assert show(session, frame).frame == frame and len(frames_run) < most
    frames_run.clear()
    session.seek_beam(50)
    assert catch_up(session).inspected_run.machine.line == 50 and len(frames_run) < most
    frames_run.clear()
    assert session.run_before(5_000).frame == 5_000 and len(frames_run) < most


@pytest.mark.parametrize("name", ["walk", "machine code"])
def test_frames_that_were_played_one_by_one_have_checkpoints(name, tmp_path, often, frames_run):
    session = Session(starter(name, tmp_path), metered=True)
    for frame in range(70):
        show(session, frame)
    while session.playback.history.follow(69):
        pass
    frames_run.clear()
    show(session, 68)
    assert frames_run == list(range(63, 69))


@pytest.mark.parametrize("name", ["cartridge", "island", "BASIC", "machine code"])
def test_a_debugger_traces_a_rewound_run_as_a_straight_one(name, tmp_path, often, frames_run):
    begin = starter(name, tmp_path)
    session = show(Session(begin, metered=True), 45)
    debugging, log = Debugging(session), session.playback.run.log
    session.send_input(Event("press", "right"))
    for frame in 70, 69, 62, 66:
        show(session, frame)
        frames_run.clear()
        trace = debugging.trace
        assert 0 < len(frames_run) <= history.INTERVAL + history.RETRY_FRAMES
        assert trace == open_debugger(replay(begin, log, frame)).trace_frame()
    straight = open_debugger(replay(begin, log, 63))
    steps = [step for _ in range(63, 67) for step in straight.trace_steps()]
    debugging.step(-1)
    assert catch_up(session).cycle == max(step for step in steps if step < trace.ended)
    assert_same_as_a_replay(session, begin)


def test_checkpoints_thin_out_with_distance_within_their_memory(monkeypatch):
    kept, run = checkpoints.Checkpoints(), start(ROM)
    run.step(10)
    kept.add(run)
    monkeypatch.setattr(checkpoints, "MAX_BYTES", limit := 16 * kept.size)
    for _ in range(100):
        run.step(2)
        kept.add(run)
        assert kept.size <= limit
    gaps = np.diff([0, *kept.frames])
    assert kept.frames[-3:] == [206, 208, 210] and gaps[0] > 10 and gaps.max() < 100


def test_a_changed_file_outdates_the_checkpoints(studio, folder, often):
    state = studio()
    show(state.scene, 40)
    save(folder / "scene.toml", WALK.replace("[40, 12]", "[90, 12]"))
    settle(state)
    assert show(state.scene, 30).playback.run.actors["hero"].x == 98


def test_a_long_seek_stops_at_the_frame_that_fails(studio, often):
    state = studio('script = "logic.bas"', logic_bas="10 FOR i=1 TO 600:NEXT\n20 GOTO 99\n")
    state.scene.seek(200)
    scene = settle(state).scene
    assert "20" in scene.problem and 20 < scene.frame < 60
    assert scene.playback.reading.frame == scene.frame and not scene.busy


def arrays_and_numbers(root):
    """The writable arrays that a run's own objects hold, and the whole numbers."""
    seen, found, waiting = set(), [], [root]
    while waiting:
        value = waiting.pop()
        if id(value) not in seen and not isinstance(value, checkpoints.SHARED):
            seen.add(id(value))
            if isinstance(value, int) or (isinstance(value, np.ndarray) and value.flags.writeable):
                found.append(value)
            elif not callable(value):
                waiting += gc.get_referents(value)
    return found, seen


@pytest.mark.parametrize("name", ["cartridge", "island", "island on the CPC", "machine code"])
def test_a_copy_holds_no_address_or_id_from_the_original(name, tmp_path):
    (run := starter(name, tmp_path)()).step(20)
    copy = copying.Frozen(run, checkpoints.SHARED).copy()
    (old, old_ids), (new, new_ids) = arrays_and_numbers(run), arrays_and_numbers(copy)
    numbers = [np.array([it for it in new if isinstance(it, int) and 0 < it < 1 << 62])]
    for records in (it for it in new if isinstance(it, np.ndarray) and it.dtype.names):
        fields = [records[field].ravel() for field in records.dtype.names]
        numbers += [field for field in fields if field.dtype == np.int64]
    numbers = np.concatenate(numbers)
    shared = {id(it) for it in new}
    for array in (it for it in old if isinstance(it, np.ndarray) and id(it) not in shared):
        low, high = np.lib.array_utils.byte_bounds(array)
        assert not ((low <= numbers) & (numbers < high)).any()
    assert not (old_ids - new_ids) & set(numbers.tolist())
