"""The library's interface, and what no trace covers."""

import numpy as np
import pytest

import cpcsim
from beamcore.errors import InputError
from cpcsim import Ref, layout
from cpcsim.assembler import Segment
from cpcsim.eightbp.kernels.routes import MAX_CONTROL_LEGS
from cpcsim.hardware import FRAME_CYCLES, SCREEN
from cpcsim.work_clock import WorkClock
from tests.cpc.projects import PROJECTS, assembled, calls, installed, screen

LABELS = assembled("mode0").labels


def test_it_assembles_a_file_and_takes_names_as_typed():
    lib = cpcsim.EightBP(cpcsim.Machine(), str(PROJECTS / "mode0" / "make_graficos.asm"))
    lib.call("|setupsp", np.uint8(3), 9, 16)
    assert lib.sprites()[3].image == LABELS["WALK_R0"]
    assert lib.machine.cycle == 144


def test_with_no_data_a_program_can_poke_its_own():
    lib = cpcsim.EightBP(cpcsim.Machine())
    lib.machine.load(40000, [1, 2, 0xAA, 0x55])
    calls(lib, ("SETUPSQ", 1, 40000, *[0] * 7), ("SETUPSP", 0, 7, 1), ("PRINTSP", 0, 7, 3))
    assert screen(lib)[7:9, 3].tolist() == [0xAA, 0x55]
    with pytest.raises(InputError, match=r"\|SETUPSP: it needs the label IMAGE_LIST"):
        lib.call("SETUPSP", 0, 9, 16)


@pytest.mark.parametrize("animall", ["ANIMALL", "ANIMAALL"])
def test_sequences_at_33500(tmp_path, animall):
    (tmp_path / "old.asm").write_text("org 33500\n_SEQUENCES_LIST dw 40000,41000,0")
    lib = cpcsim.EightBP(cpcsim.Machine(), tmp_path / "old.asm")
    calls(lib, ("SETUPSP", 0, 0, layout.ANIMATED), ("SETUPSP", 0, 7, 1), (animall,))
    assert lib.sprites()[0].image == 41000


def test_installing_again_starts_afresh_unless_the_data_is_bad(tmp_path):
    lib = calls(installed(), ("SETLIMITS", 0, 1, 0, 1), ("SETUPSP", 4, 0, 1), ("MUSIC", 0, 5))
    with pytest.raises(InputError):
        lib.install(tmp_path / "missing.asm")
    assert lib.sprites()[4].status == 1
    lib.install(cpcsim.Assembly((Segment(40000, bytes([1, 1, 9])),)))
    assert lib.sprites()[4].status == 0
    assert screen(calls(lib, ("SETUPSP", 0, 9, 40000), ("PRINTSP", 0, 50, 50)))[50, 50] == 9


SCENE = [
    ("SETUPSP", 0, 9, LABELS["GROUND0"]),
    ("SETUPSP", 1, 9, LABELS["WALK_L0"]),
    ("SETUPSP", 1, 0, layout.OVERWRITES),
    ("PRINTSP", 0, 20, 10),
    ("PRINTSP", 1, 22, 12),
    ("POKE", SCREEN, 0x1234),
    ("STARS", 0, 40, 3, 1, 1),
    ("STARS",),
    ("PRINTAT", 1, 24, 10, "HI"),
]


def test_queued_commands_see_each_other():
    stepped, queued, word = calls(installed(), *SCENE), installed(), Ref()
    for call in SCENE:
        queued.start(*call)
    assert (queued.machine.cycle, queued.clock.time) == (0, stepped.machine.cycle)
    assert not screen(queued).any()
    queued.call("PEEK", SCREEN, word)
    assert word.value == 0x1234
    assert np.array_equal(screen(queued), screen(stepped))


@pytest.mark.parametrize(
    ("keywords", "pace"), [({"instant": True}, 0), ({"interrupts": True}, 1.096)]
)
def test_the_clock_sets_the_pace(keywords, pace):
    machine = cpcsim.Machine()
    machine.out(0x7F00, 0x8C)
    lib = cpcsim.EightBP(machine, assembled("mode0"), clock=WorkClock(machine, **keywords))
    plain = calls(installed(), *SCENE)
    assert np.array_equal(screen(calls(lib, *SCENE)), screen(plain))
    assert machine.cycle == pytest.approx(pace * plain.machine.cycle, rel=0.001)


def test_a_sprite_printed_under_the_beam_tears():
    lib = installed()
    lib.machine.load(40000, [2, 100, *[255] * 200])
    lib.call("SETUPSP", 0, 9, 40000)
    lib.machine.step(FRAME_CYCLES + 32 * 64 - lib.machine.cycle)
    lib.call("PRINTSP", 0, 40, 0)  # it starts just behind the beam, and overtakes it
    lib.machine.step(lib.machine.cycles_to_frame)
    x, y = lib.machine.frame_origin
    shown = lib.machine.frame[y + 40 : y + 140, x] == lib.machine.pens[15]
    assert not shown[:20].any()
    assert shown[50:].all()


def test_sync_waits_for_the_flyback_unless_it_is_on():
    lib, flyback = installed(), cpcsim.Machine().cycles_to_frame
    lib.start("PRINTSPALL", 0, 1)
    lib.start("PRINTSPALL")
    assert lib.clock.time == flyback + FRAME_CYCLES + 1470
    lib.machine.step(flyback + 2 * FRAME_CYCLES + 1000)
    lib.call("PRINTSPALL")
    assert lib.machine.cycle == flyback + 2 * FRAME_CYCLES + 1000 + 1470


def test_the_observer_is_told_what_was_drawn_and_when():
    lib, reports = calls(installed(), ("SETUPSP", 2, 9, LABELS["WALK_L0"])), []
    lib.observer = reports.append
    calls(lib, ("printsp", 2, -5, 77), ("PRINTSP", 2, 300, 0), ("PRINTAT", 0, 0, "AB"))
    clipped, hidden, text = reports
    assert clipped[:3] == ("PRINTSP", (2, -5, 77), 111)
    assert clipped.end == hidden.start == 111 + round(clipped.cost)
    (drawn,) = clipped.drawn
    assert drawn[:8] == (2, LABELS["WALK_R0"], 77, 0, 3, 15, True, False)
    assert (drawn.start, drawn.end) == (111 + 926, clipped.end)
    assert hidden.drawn == ()
    assert [(each.sprite, each.x) for each in text.drawn] == [(None, 0), (None, 2)]


def test_the_views():
    lib = calls(installed(), ("SETUPSP", 5, 0, 0x81), ("LOCATESP", 5, -3, 9), ("SETUPSP", 5, 7, 2))
    assert lib.sprites()[5] == (
        5,
        0x81,
        ("print", "route"),
        -3,
        9,
        0,
        0,
        2,
        0,
        LABELS["WALK_L0"],
        0,
    )
    ends = {s.number: (len(s.images), s.end, s.chain) for s in lib.sequences()}
    assert len(ends) == 31
    assert [ends[n] for n in (10, 16, 22, 24)] == [
        (8, "loop", None), (3, "death", None), (3, "halt", None), (3, "chain", 25),
    ]  # fmt: skip
    assert lib.image(50)[:6] == ("WALK_L0", LABELS["WALK_R0"], 6, 20, True, False)
    assert lib.image(LABELS["BLANK"]).data == bytes(120)


def test_a_variable_may_be_an_address_and_keeps_its_high_byte():
    lib, hit = installed(), Ref(-1)
    calls(lib, ("COLSP", 0, hit), ("POKE", 5000, 0x0700), ("COLSP", 0, 5000))
    assert (hit.value, lib.machine.ram[5000:5002].tolist()) == (-224, [32, 7])


def test_rink_can_go_through_a_firmware():
    inks = {}
    lib = calls(installed(set_ink=inks.__setitem__), ("RINK", 2, 6, 9, 26), ("RINK", 0))
    assert inks == {2: 9, 3: 26, 4: 6}
    assert lib.machine.pens == cpcsim.Machine().pens


def test_a_map_shows_nothing_from_below_zero():
    assert any(sprite.status for sprite in calls(installed(), ("MAP2SP", 0, 0)).sprites())
    assert not any(sprite.status for sprite in calls(installed(), ("MAP2SP", -1, 0)).sprites())


def test_a_segment_repeats_its_row_down_a_slant(tmp_path):
    source = "org 33600\n_BEGIN_3D_SEGMENTS db 2,8,4, 7,9\n_END_3D_SEGMENTS"
    (tmp_path / "road.asm").write_text(source)
    lib = cpcsim.EightBP(cpcsim.Machine(), tmp_path / "road.asm")
    calls(lib, ("SETUPSP", 0, 9, 33600), ("PRINTSP", 0, 10, 20))
    assert np.argwhere(screen(lib) == 7).tolist() == [
        [10 + line, x] for line, x in enumerate([20, 20, 20, 21, 21, 22, 22, 23])
    ]
    assert np.array_equal(screen(lib)[:, 1:] == 9, screen(lib)[:, :-1] == 7)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (("PRINTSPAL",), 'no command "PRINTSPAL". Did you mean "PRINTSPALL"'),
        (("LOCATESP", 1), r"does not take 1 argument. Write \|LOCATESP,id,y,x\."),
        (("LOCATESP", 1, 2.5, 3), r"\|LOCATESP: y is 2.5"),
        (("LOCATESP", 1, 2, 65536), "x is 65536"),
        (("LOCATESP", 1, 2, Ref(3)), r"x is Ref\(value=3\)"),
        (("COLSP", 1, "hit"), "@hit is 'hit'. Give a Ref"),
        (("COLSP", 1, Ref(0.5)), "@hit holds 0.5"),
        (("COLSP", 1, 2, 3), "first of three arguments is 1"),
        (("MOVER", 1, Ref(), Ref()), "only after 32"),
        (("PRINTSP", 1, 2), "not 32"),
        (("PRINTAT", 0, 0, None), "Give a string"),
        (("PRINTAT", 0, 0, "€"), "not a CPC character"),
        (("SETUPSQ", 0, *[0] * 8), "no sequence 0"),
    ],
)
def test_a_bad_call_is_explained_and_takes_no_time(call, words):
    lib = installed()
    with pytest.raises(InputError, match=words):
        lib.call(*call)
    assert lib.clock.time == 0


def test_the_limit_of_text():
    lib = calls(installed(), ("PRINTAT", 0, 0, "A" * 255))
    with pytest.raises(InputError, match="256 characters"):
        lib.call("PRINTAT", 0, 0, "A" * 256)


def test_an_endless_chain_is_an_error():
    lib = calls(installed(), ("SETUPSQ", 3, 40000, 4, *[0] * 6), ("SETUPSQ", 4, 40000, 3, *[0] * 6))
    lib.call("SETUPSP", 6, 7, 3)
    with pytest.raises(InputError, match=r"sprite 6's sequence \d chains for ever"):
        lib.call("ANIMA", 6)


def routed(routes):
    lib = installed()
    for number, legs in enumerate(routes):
        lib.call("POKE", LABELS["ROUTE_LIST"] + 2 * number, 1000 * (number + 1))
        lib.machine.load(1000 * (number + 1), legs)
    return calls(lib, ("SETUPSP", 6, 0, layout.ROUTED))


@pytest.mark.parametrize("legs", [[0], [252, 0, 0], [251, 0, 0, 0], [254, 1, 0] * 256])
def test_an_endless_route_is_an_error(legs):
    with pytest.raises(InputError, match="sprite 6's route 0 goes round for ever"):
        routed([legs]).call("ROUTEALL")


def test_the_limit_of_control_legs():
    idle = [254, 0, 0]
    routes = [[*idle * 255, 252, n + 1, 0] for n in range(MAX_CONTROL_LEGS // 256)]
    assert calls(routed([*routes, [1, 2, 3]]), ("ROUTEALL",)).sprites()[6].vx == 3
    with pytest.raises(InputError, match="for ever"):
        routed([*routes, [*idle, 1, 2, 3]]).call("ROUTEALL")


def time_of(lib, *call):
    start = lib.machine.cycle
    lib.call(*call)
    return lib.machine.cycle - start


@pytest.mark.parametrize(
    ("mode", "byte", "each"),
    [(0, 0x01, 23), (0, 0x41, 42), (0, 0x81, 40), (0, 0xC0, 20), (1, 0x00, 30), (1, 0x01, 56)],
)
def test_overwriting_takes_the_time_of_the_bytes_that_show(mode, byte, each):
    lib = calls(installed(mode), ("SETUPSP", 0, 0, layout.OVERWRITES), ("SETUPSP", 0, 9, 1000))
    lib.machine.load(1000, [3, 10, *[0xFF, byte, 0x0F] * 10])
    assert time_of(lib, "PRINTSP", 0, 0, 78) - time_of(lib, "PRINTSP", 0, 0, 79) == 10 * each


def test_a_map_s_margins_are_words():
    lib = installed()
    lib.machine.load(layout.MAP_TABLE, np.array([-300, 100], "<i2"))
    lib.machine.load(layout.MAP_TABLE + 4, b"\1" + np.array([1000, 1000, 16], "<u2").tobytes())
    assert calls(lib, ("MAP2SP", 0, 0)).sprites()[0].status == 3
