import gzip
import io
import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import scenarios
from beamcore import kinds
from beamcore.errors import InputError
from beamcore.files import as_text, read_text
from tests.basic import discs


def picture(form, **settings):
    Image.new("RGB", (8, 8), "red").save(stream := io.BytesIO(), form, **settings)
    return stream.getvalue()


def archive():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as file:
        file.writestr("scene.toml", "frames = 1")
    return stream.getvalue()


def with_header(data, kind):
    fields = (b"\0GAME    BAS".ljust(18, b"\0") + bytes([kind])).ljust(67, b"\0")
    return (fields + struct.pack("<H", sum(fields))).ljust(128, b"\0") + data


ROM = b"\x2e\0\0\xea" + b"\xff" * 174 + b"\x96\0"
LINES = b"\x06\0\x0a\0\x8a\0" + b"\0\0"  # 10 CLS
FILES = {
    "small ROM": ("a GBA ROM", ROM),
    "large ROM": ("a GBA ROM", ROM + bytes(4 << 20)),
    "ELF": ("an ELF program", b"\x7fELF\1\1\1" + bytes(50)),
    "disc": ("a CPC disc image", discs.image({})),
    "extended disc": ("a CPC disc image", discs.image({}, extended=True)),
    "listing": ("a tokenised BASIC listing", with_header(LINES, 0)),
    "bare listing": ("a tokenised BASIC listing", LINES),
    "binary": ("a CPC file with an AMSDOS header", with_header(b"\xc9", 2)),
    "APNG": (
        "an animated PNG",
        picture("PNG", save_all=True, append_images=[Image.new("RGB", (8, 8))]),
    ),
    **{
        form: (f"a {form} picture", picture(form)) for form in ("PNG", "GIF", "JPEG", "BMP", "TIFF")
    },
    "Aseprite": ("an Aseprite file", struct.pack("<I5H", 128, 0xA5E0, 1, 8, 8, 32) + bytes(114)),
    "zip": ("a zip archive", archive()),
    "gzip": ("a gzip archive", gzip.compress(b"frames = 1")),
}


@pytest.mark.parametrize("case", FILES)
def test_a_file_that_is_no_scenario_is_named_for_what_it_is(tmp_path, case):
    name, data = FILES[case]
    (tmp_path / "game.toml").write_bytes(data)
    with pytest.raises(InputError, match=f"game.toml: it is {name}, not") as raised:
        scenarios.load(tmp_path / "game.toml")
    assert "Save it as UTF-8" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "case"),
    [
        *((name, case) for name in ("a.bas", "a.ani") for case in ("small ROM", "disc", "PNG")),
        ("a.ani", "bare listing"),  # as a .bas, it runs
    ],
)
def test_nor_is_it_taken_for_a_program(tmp_path, name, case):
    (tmp_path / name).write_bytes(FILES[case][1])
    with pytest.raises(InputError, match=f"it is {FILES[case][0]}, not"):
        scenarios.load(tmp_path / name)


@given(
    st.sampled_from(["", "BM", "GIF89a", "PK", "MV - CPC", "II*", "8BPS"]),
    st.text(st.characters(codec="utf-8", min_codepoint=9), max_size=300),
)
def test_text_is_never_taken_for_another_kind(tmp_path_factory, start, text):
    path = tmp_path_factory.getbasetemp() / "text"
    path.write_bytes(data := (start + text).encode())
    assert read_text(path) == as_text(data)


@given(
    st.sampled_from([data[:200] for _, data in FILES.values()]), st.integers(0, 200), st.binary()
)
def test_any_bytes_are_text_or_are_refused(start, length, rest):
    data = start[:length] + rest
    try:
        kinds.check_text(data, "a")
    except InputError as error:
        assert error.fix
    else:
        assert kinds.kind_of(data) is None
