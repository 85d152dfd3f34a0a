"""A project or a disc that brings its library's code. This one is our own, in 8BP's shape."""

import pytest

from beamcore.errors import InputError
from cpcsim import assemble
from scenarios.runtime.run import runner_of
from tests.basic import discs
from tests.basic.running import finish, interpreter, printed, started

DATA = "org 33600\n_SEQUENCES_LIST\nIMAGE_LIST dw BAR\nBAR db 1,100\nds 100,255\n"
# Its PRINTSPALL counts calls, and inverts a byte on each of the top 100 lines in about 30 ms.
CODE = """
org 27000
db 1:dw 0,0:ds 4:dw BAR
org &6B78
ld bc,table:ld hl,link:jp &BCD1
link ds 4
table dw names:jp print_all
names str "PRINTSPALL":db 0
print_all ld hl,30000:inc (hl)
let y=0
repeat 100
ld hl,y/8*80+(y mod 8*2048)+&C000:call invert
let y=y+1
rend
ret
invert ld a,(hl):cpl:ld (hl),a:ld b,70:djnz $:ret
"""
COUNT = "MEMORY 23999:CALL &6B78:|PRINTSPALL:|PRINTSPALL:PRINT PEEK(30000)"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "code.asm").write_text(CODE)
    (tmp_path / "make_graficos.asm").write_text(DATA)
    (tmp_path / "make_all.asm").write_text('read "code.asm"\nread "make_graficos.asm"')
    return tmp_path


@pytest.mark.parametrize(
    ("keys", "calls"),
    [
        ({}, 2),
        ({"data": "make_all.asm"}, 2),
        ({"library": "real", "version": 41}, 2),
        ({"library": "builtin"}, 0),
        ({"version": 41}, 0),
        ({"timing": "instant"}, 0),
    ],
)
def test_which_library_runs(project, keys, calls):
    assert printed(project, COUNT, **keys) == f" {calls} \n"


@pytest.mark.parametrize(("library", "calls"), [("auto", 2), ("builtin", 0)])
def test_a_disc_brings_its_library(project, library, calls):
    code = assemble(project / "make_all.asm").segments[1]
    (project / "a.dsk").write_bytes(
        discs.image({"A.BIN": discs.saved(code.data, address=code.address)})
    )
    listing = f'MEMORY 23999:LOAD "a"\n{COUNT}'
    assert printed(project, listing, disc="a.dsk", library=library) == f" {calls} \n"


def test_a_game_that_does_not_assemble(project):
    (project / "code.asm").unlink()
    run = finish(started(project, COUNT))
    assert run.text == " 0 \n"
    assert "The built-in 8BP runs" in run.notices[0]
    with pytest.raises(InputError, match=r'make_all.asm, line 1: there is no "code.asm"'):
        printed(project, COUNT, library="real")


def test_real_needs_the_code(project):
    (project / "make_all.asm").unlink()
    with pytest.raises(InputError, match="8BP's code is not in the project"):
        printed(project, COUNT, library="real")


def test_a_misspelt_command(project):
    with pytest.raises(InputError, match='Did you mean "PRINTSPALL"'):
        printed(project, "MEMORY 23999:CALL &6B78:|PRINTSPAL")


def test_budgets_and_inspectors_see_the_real_library(project):
    findings = []
    run = started(project, "MEMORY 23999:CALL &6B78:FOR i=1 TO 9:|PRINTSPALL:NEXT")
    budget = runner_of(run).open_budget()
    for _ in range(20):
        run.step()
        findings += budget.measure().findings
    ((command, time),) = budget.profiles()["8BP command"]
    assert (command, time) == ("|PRINTSPALL", pytest.approx(33000, rel=0.05))
    assert ("under-beam", "sprite 0") in {(each.name, each.subject) for each in findings}
    library = interpreter(run).library.eightbp
    assert library.image(library.sprites()[0].image).name == "BAR"
