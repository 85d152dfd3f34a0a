"""Z80 instructions, and the directives that WinAPE adds to Maxam's."""

import pytest

from beamcore.errors import InputError
from cpcsim.assembler import assemble, assemble_text, opcodes


def built(text):
    return b"".join(data for _, data in assemble_text(f"org &4000\n{text}").segments).hex(" ")


@pytest.mark.parametrize(
    ("source", "data"),
    [
        (
            "ld a,(hl):LD (IX-3),5:ld h,(iy):ld hx,b:ld iyl,7",
            "7e dd 36 fd 05 fd 66 00 dd 60 fd 2e 07",
        ),
        ("ld hl,(1):ld de,(1):ld (1),ix", "2a 01 00 ed 5b 01 00 dd 22 01 00"),
        ("ld a,(1+2)*(3):ld a,(1+2):cp (2)", "3e 09 3a 03 00 fe 02"),
        ("ex af,af' ; it's\nex (sp),iy:jp (ix):jp (hl)", "08 fd e3 dd e9 e9"),
        ("x jr c,x:djnz ,later:later jp m,$", "38 fe 10 00 fa 04 40"),
        ("sub a,b:sub b:add 1:add ix,ix:sbc hl,sp", "90 90 c6 01 dd 29 ed 72"),
        ("bit n,(iy+1):set 0,(ix+2),b:sll a:n equ 7", "fd cb 01 7e dd cb 02 c0 cb 37"),
        ("out (c),c:out (c),0:out (2),a:in f,(c):in a,(c)", "ed 49 ed 71 d3 02 ed 70 ed 78"),
        ("rst &38:rst 1:im 2:otdr:ld a,r", "ff cf ed 5e ed bb ed 5f"),
        ("byte 1,2:word 1:text 'a':str 'AB',3:brk", "01 02 01 00 61 41 c2 03 f7"),
        ("db 1:align 4,#ff:defs 2,1,2,2", "01 ff ff ff 01 01 02 02"),
        ("x defl 3:db x\nend\ndb 2", "03"),
        ("nocode\nx ds 2\ncode\ndw x,$", "00 40 02 40"),
        ("text db 1\nend: dw text,end", "01 00 40 01 40"),
        ("org &100,&4000\nx dw x", "00 01"),
        ("charset 'AB',1:charset 'a','c',7:db 'ABc','A'+1:charset:db 'A'", "01 02 09 02 41"),
        ("macro two a1,a2\n@x ld a1,a2:jr @x\nmend\ntwo b,1\nl two a,(hl)", "06 01 18 fc 7e 18 fd"),
        ("one macro\ndb 1\nendm\none:one", "01 01"),
        ("repeat 2\nrepeat 2\n@x db @x and 7\nrend\nrend", "00 01 02 03"),
        ("let n=0\nwhile n<3\ndb n\nlet n=n+1\nwend", "00 01 02"),
        ("limit &4001\nwrite direct -1,-1\ndw 1", "01 00"),
    ],
)
def test_bytes(source, data):
    assert built(source) == data


def test_every_opcode_has_a_form():
    encodings = opcodes.forms().values()
    assert {code[0] for code in encodings} == set(range(256))
    assert {code[1] for code in encodings if code[0] == 0xCB} == set(range(256))
    assert len({code for code in encodings if code[0] == 0xDD and code[1] != 0xCB}) == 85


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("ld (hl),(hl)", "no instruction"),
        ("ld ixh,iyl", "no instruction"),
        ("ex de,ix", "no instruction"),
        ("bit 8,a", "no instruction"),
        ("jr $+130", "goes \\+128 bytes"),
        ("ld a,256", "does not fit"),
        ("limit &4000\ndw 1", 'past the "limit"'),
        ("repeat 2", "never ends"),
        ("wend", "ends nothing"),
        ("macro m a\nmend\nm", "is given 0 values"),
        ("macro m\nm\nmend\nm", "nest more"),
        ("stop", 'says "stop"'),
        ("write direct 0,-1", "not supported"),
    ],
)
def test_errors(source, words):
    with pytest.raises(InputError, match=words):
        built(source)


def test_a_file_of_code_as_winape_takes_it(tmp_path):
    path = tmp_path / "game.asm"
    path.write_bytes('org 100\nMONTAÑA and #1234\ndw MONTAÑA\nsave "a.bin",100,4'.encode("cp1252"))
    assembly = assemble(path)
    assert assembly.segments == ((100, b"\xe6\x34\x64\0"),)
    assert assembly.saves == (("a.bin", 100, 4, 0),)
