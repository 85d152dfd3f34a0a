"""Machine code's time in `check`: by label from a source or a symbol file, and else by address."""

import pytest

from cpcsim.assembler import assemble_text
from cpcsim.assembler.symbol_files import read_symbols

SOURCE = """org &9000
main: call slow:call quick:jr main
slow: ld b,0:djnz $:ret
quick: ld b,64:djnz $:ret
"""
SLOW, QUICK, MAIN = 256 * 4 + 4, 64 * 4 + 4, 13  # microseconds in a lap


@pytest.fixture
def check_code(tmp_path, checked):
    ((_, code),) = assemble_text(SOURCE).segments
    (tmp_path / "game.bas").write_text(
        f"10 FOR i=0 TO {len(code) - 1}:READ b:POKE &9000+i,b:NEXT:CALL &9000\n"
        f"20 DATA {','.join(map(str, code))}\n"
    )
    return lambda more="": checked(f'script = "game.bas"\nframes = 200\n{more}')


@pytest.mark.parametrize(
    ("name", "text", "key", "labels"),
    [
        ("game.asm", SOURCE, "", "SLOW QUICK MAIN"),
        ("obj/game.noi", "DEF _m 0x9000\nDEF _s 0x9008\nDEF _q 0x900D\n", "", "_s _q _m"),
        ("x.sym", "s #9008\nq #900D\n", 'cpc.symbols = "x.sym"', "s q &9000-&9006"),
        ("game.asm", "org &9000\nstale: ds 20", "", "&9008-&900C &900D-&9011 &9000-&9006"),
        ("game.sym", "not symbols", "", "&9008-&900C &900D-&9011 &9000-&9006"),
    ],
)
def test_times_by_label_or_address(tmp_path, check_code, name, text, key, labels):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    times = check_code(key)["timing"]["machine_code"]
    assert 0 < times.pop("firmware") < 3000
    assert list(times) == labels.split()
    shares = [time / sum(times.values()) * (SLOW + QUICK + MAIN) for time in times.values()]
    assert shares == pytest.approx([SLOW, QUICK, MAIN], rel=0.1)
    assert 17_000 < sum(times.values()) < 19_968


def test_a_named_file_must_have_symbols(tmp_path, check_code):
    (tmp_path / "x.sym").write_text("not symbols")
    assert "there are no symbols" in check_code('cpc.symbols = "x.sym"')["error"]


@pytest.mark.parametrize(
    "line",
    [
        "main #40A0",
        "main #40A0 B0 L",
        "main\t\tEQU 040A0H",
        "main: EQU 0x000040A0",
        "main = $40A0 ; addr, local",
        "DEF s__CODE 0x4000\r\nDEF main 0x40A0\r\nLOAD game.ihx",
    ],
)
def test_each_tool_s_symbols(tmp_path, line):
    (tmp_path / "game.sym").write_text(line)
    assert read_symbols(tmp_path / "game.sym") == {"main": 0x40A0}
