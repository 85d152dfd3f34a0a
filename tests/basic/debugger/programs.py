"""Programs to debug, and runs of them."""

from cpcsim.assembler import assemble_text
from cpcsim.disc import BINARY, Disc, DiscFile
from scenarios.debugger.choice import open_debugger
from scenarios.runtime.loading import start

#: Changes the border in mid-picture, in every frame.
SPLIT = """\
10 DEFINT a-z:DIM t(3,2):n$="hi"
20 FRAME:OUT &7F00,16:OUT &7F00,&54
30 FOR i=1 TO 8:NEXT
40 OUT &7F00,16:OUT &7F00,&4C
50 n=n+1:t(2,1)=n:POKE &8000,n AND 255
60 GOTO 20
"""

#: A game with no firmware, whose third interrupt of six changes the border.
GAME = """
org #4000
start:  di
        ld a,#C3:ld (#38),a
        ld hl,handler:ld (#39),hl
        ei
main:   ld b,#F5
sync:   in a,(c):rra:jr nc,sync
        xor a:ld (ticks),a
        ld a,#54:call border
        call scroll
        call beep
        halt:halt:halt:halt
        jr main
scroll: ld hl,offset:inc (hl)
        ld bc,#BC0D:out (c),c
        inc b:ld a,(hl):out (c),a
        ret
beep:   ld bc,#F408:out (c),c
        ld bc,#F6C0:out (c),c
        ld bc,#F600:out (c),c
        ld a,(offset):and 15
        ld b,#F4:out (c),a
        ld bc,#F680:out (c),c
        ld bc,#F600:out (c),c
        ret
border: ld bc,#7F10:out (c),c:out (c),a
        ret
handler: push af:push bc
        ld a,(ticks):inc a:ld (ticks),a
        cp 3:jr nz,done
split:  ld bc,#7F10:out (c),c
        ld a,#4C:out (c),a
done:   pop bc:pop af:ei:ret
ticks:  db 0
offset: db 0
"""


def write_listing(folder, text):
    (folder / "game.bas").write_text(text)
    return folder / "game.bas"


def write_disc(folder, source=GAME, *, labelled=True):
    ((origin, data),) = assemble_text(source).segments
    disc = Disc.blank()
    disc.write(DiscFile("game.bin", BINARY, bytes(data), origin, entry=origin))
    (folder / "game.dsk").write_bytes(disc.to_bytes())
    if labelled:
        (folder / "game.asm").write_text(source)
    return folder / "game.dsk"


def debug(path, frame=8):
    run = start(path)
    run.step(frame)
    return open_debugger(run)


def trace(path, *typed, frame=8):
    debugger = debug(path, frame)
    return debugger.trace_frame([debugger.breakpoint(text) for text in typed])


def stopped_at(path, typed, frame=8):
    """A debugger of a run that has been brought to a breakpoint's first hit in a frame."""
    debugger = debug(path, frame)
    debugger.run.advance(trace(path, typed, frame=frame).hits[0].cycle)
    return debugger
