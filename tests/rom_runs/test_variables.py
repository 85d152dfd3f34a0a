"""A game's variables, by the names and types in its ELF."""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scenarios
from scenarios import InputError
from scenarios.assets.elf.names import source_name
from scenarios.assets.elf.symbols import Symbols
from scenarios.assets.elf.variables import VariableFinder
from tests.roms.building import build_rom, needs_arm

pytestmark = needs_arm

TYPES = Path(__file__).with_name("types.cpp").read_text()
VALUES = {
    "game::score": -5,
    "menu::score": 6,
    "hidden": 250,
    "types.cpp:hidden": 250,
    "calls": 30,
    "i": -1,
    "enemies[1].x": -7,
    "enemies[1].state": -2,
    "enemies[1].drift": -3,
    "enemies[1].lives": 41,
    "enemies[1].speed": 4096,
    "enemies[1].ammo": 9,
    "enemies[0].target->x": -7,
    "enemies[0].target.target.x": None,
    "grid[1][2]": 65535,
    "name": "Ada",
    "name[1]": ord("d"),
    "gravity": pytest.approx(9.81),
    "paused": True,
    "big": -(1 << 40),
    "limit": 99,
}


def build(folder, *flags):
    return build_rom(folder, TYPES, "types", ["-g", "-fno-exceptions", *flags], ".cpp")


def started(rom):
    run = scenarios.load(rom)
    run.step()
    return run


@pytest.fixture(scope="module")
def types(tmp_path_factory):
    return build(tmp_path_factory.mktemp("types"))


@pytest.mark.parametrize("flags", ["-gdwarf-2", "-gdwarf-4", "-gdwarf-5", "-flto"])
def test_every_shape_of_variable_is_read(tmp_path, flags):
    variables = started(build(tmp_path, flags)).vars
    # Link-time optimisation forgets which file a static variable came from.
    wanted = {name: it for name, it in VALUES.items() if flags != "-flto" or ".cpp" not in name}
    assert {name: variables[name] for name in wanted} == wanted


def test_setting_one_leaves_its_neighbours(types):
    variables = started(types).vars
    changes = {"enemies[1].drift": -16, "name": "Grace", "gravity": 0.5, "paused": False}
    for name, value in changes.items():
        variables[name] = value
    variables["enemies[1].state"] = "idle"
    expected = VALUES | changes | {"enemies[1].state": 0, "name[1]": ord("r")}
    assert {name: variables[name] for name in VALUES} == expected


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("score", 1, "game::score"),
        ("pausd", 1, 'Did you mean "paused"'),
        ("enemies", 1, r"enemies\[0\]"),
        ("enemies[0]", 1, "Name a member"),
        ("enemies[2].x", 1, "0 to 1"),
        ("enemies[0].live", 1, 'Did you mean "lives"'),
        ("enemies[0].lives", 64, "0 to 63"),
        ("enemies[0].state", "ded", 'Did you mean "dead"'),
        ("enemies[1].target.x", 1, "pointer to nothing"),
        ("hidden", -1, "0 to 255"),
        ("i", 0.5, "whole number"),
        ("i", float("nan"), "whole number"),
        ("i[0]", 1, "not an array"),
        ("gravity", 1e300, "smaller"),
        ("name", "much too long", "up to 8 bytes"),
        ("limit", 1, "in the ROM"),
        ("[", 1, "no variable"),
        ("0x10", 1, "no memory"),
    ],
)
def test_a_mistake_is_named(types, name, value, said):
    with pytest.raises(InputError, match=said):
        started(types).vars[name] = value


def test_without_debugging_information_either_sign_matches(tmp_path, checked):
    build(tmp_path, "-g0")
    text = 'frames = 1\ngba.rom = "types.gba"\nexpect = [{{ vars = {{ {} }} }}]'
    assert checked(text.format("i = -1, hidden = 250"))["status"] == "passed"
    assert checked(text.format("i = 255, hidden = -6"))["status"] == "passed"
    assert checked(text.format("i = 1"))["status"] == "failed"
    assert "Compile with -g" in str(checked(text.format('"grid[0]" = 1'))["error"])


def test_functions_have_their_source_names_and_ranges(types):
    symbols = Symbols(types.with_suffix(".elf"))
    count = symbols.find("count")
    assert count.name == "game::count"
    assert count.address % 2 == 0
    assert symbols.function_at(count.end - 1) == count != symbols.function_at(count.end)
    assert started(types).vars.address("game::count") == count.address


@pytest.mark.parametrize(
    ("linked", "name"),
    [
        ("i", "i"),
        ("calls.0", "calls"),
        ("_Z3fooi.constprop.0.isra.0", "foo"),
        ("_ZNK2bn5fixedclEPFviE", "bn::fixed::operator()"),
        ("_ZN3agb7display4wait17h0123456789abcdefE.llvm.12", "agb::display::wait"),
        ("_ZN26_$LT$a..B$u20$as$u20$C$GT$1f17h0123456789abcdefE", "<a::B as C>::f"),
        ("_RNvCs15kBYyAo9fc_7mycrate7example", "mycrate::example"),
        ("_Zx", "_Zx"),
    ],
)
def test_names_are_demangled(linked, name):
    assert source_name(linked) == name


@settings(max_examples=60)
@given(st.data())
def test_a_damaged_elf_is_read_or_refused(types, data):
    content = bytearray(types.with_suffix(".elf").read_bytes())
    last = len(content) - 1
    places = st.integers(0, 120) | st.integers(max(0, last - 6000), last)
    for place, byte in data.draw(st.lists(st.tuples(places, st.integers(0, 255)), min_size=8)):
        content[place] = byte
    (path := types.with_name("damaged.elf")).write_bytes(content)
    with contextlib.suppress(InputError):
        symbols = Symbols(path)
        symbols.matches(types.read_bytes())
        assert all(function.size > 0 for function in symbols.functions)
        assert VariableFinder(symbols).find("enemies[0].target.lives").size >= 0
