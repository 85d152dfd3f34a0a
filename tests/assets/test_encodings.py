"""The less common forms of PNG, BMP and JPEG, and sheets of numbered files."""

import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, PngImagePlugin

from beamcore.errors import InputError
from scenarios.assets.sheets import read_sheet
from tests.assets.making import mangled, rgba, survives

CHANNELS = np.random.default_rng(3).integers(0, 2, (3, 5, 4)) * 255
CHANNELS[..., 1] = 255  # no magenta
SHOWN = CHANNELS * (CHANNELS[..., 3:] > 0)


def shown(path, **options):
    sheet = read_sheet(path, **options)
    return rgba(sheet.images, sheet.palette)


def bmp(bits, masks, header, compression, channels=CHANNELS, top_down=False):
    words = sum((channels[..., n] > 0) * mask for n, mask in enumerate(masks))
    rows = [row.astype(f"<u{bits // 8}").tobytes() for row in words[:: 1 if top_down else -1]]
    info = struct.pack("<IiiHHI20x", header, 5, -3 if top_down else 3, 1, bits, compression)
    info = (info + (struct.pack("<4I", *masks) if compression else b"")).ljust(header, b"\0")
    pixels = b"".join(row + bytes(-len(row) % 4) for row in rows)
    return struct.pack("<2s8xI", b"BM", 14 + len(info)) + info + pixels


BMPS = {
    "8888 unstated": (32, (0xFF0000, 0xFF00, 0xFF, 0xFF000000), 40, 0),
    "1555 unstated": (16, (0x7C00, 0x3E0, 0x1F, 0x8000), 40, 0),
    "5551": (16, (0xF800, 0x7C0, 0x3E, 1), 56, 3),
    "4444": (16, (0xF000, 0xF00, 0xF0, 0xF), 108, 3),
    "2101010": (32, (0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000), 124, 3),
    "alpha bit fields": (32, (0xFF, 0xFF00, 0xFF0000, 0xFF000000), 40, 6),
}


@pytest.mark.parametrize("top_down", [False, True])
@pytest.mark.parametrize("form", BMPS)
def test_a_bmp_keeps_its_alpha_unless_that_is_blank(form, top_down, tmp_path):
    (path := tmp_path / "a.bmp").write_bytes(bmp(*BMPS[form], top_down=top_down))
    assert np.array_equal(shown(path), [SHOWN])
    path.write_bytes(bmp(*BMPS[form], CHANNELS * (1, 1, 1, 0), top_down))
    assert np.array_equal(shown(path), [CHANNELS | (0, 0, 0, 255)])


def test_a_bmp_that_cannot_be_read_is_not_called_damaged(tmp_path):
    (path := tmp_path / "a.bmp").write_bytes(bmp(32, (1, 2, 4, 8), 40, 5))
    with pytest.raises(InputError, match=r"cannot be read.*compression"):
        read_sheet(path)


@pytest.mark.parametrize("name", ["a.bmp", "a.jpg"])
def test_mangled_files_give_a_sheet_or_a_message(name, tmp_path):
    (tmp_path / "a.bmp").write_bytes(bmp(*BMPS["4444"]))
    Image.fromarray(np.uint8(CHANNELS[..., :3])).save(tmp_path / "a.jpg")
    path = tmp_path / name
    assert {survives(lambda: read_sheet(path)) for _ in mangled(path)} == {True, False}


@pytest.mark.parametrize(
    ("depth", "kind", "row", "key"),
    [
        (1, 0, "80", "0001"),
        (2, 0, "90", "0002"),
        (4, 0, "71", "0007"),
        (8, 0, "0701", "0007"),
        (16, 0, "12340001", "1234"),
        (16, 2, "123456789abc003400780000", "123456789abc"),
    ],
)
def test_a_pngs_key_at_each_depth(depth, kind, row, key, tmp_path):
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", 2, 1, depth, kind),
        b"tRNS" + bytes.fromhex(key),
        b"IDAT" + zlib.compress(bytes.fromhex("00" + row)),
        b"IEND",
    ]
    body = b"".join((len(it) - 4).to_bytes(4) + it + zlib.crc32(it).to_bytes(4) for it in chunks)
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)
    assert read_sheet(tmp_path / "a.png").images.tolist() == [[[0, 1]]]


def test_megabytes_of_metadata_are_skipped(tmp_path):
    info = PngImagePlugin.PngInfo()
    info.add_text("history", "x" * (3 << 20), zip=True)
    image = Image.fromarray(np.uint8(CHANNELS))
    image.save(tmp_path / "a.png", pnginfo=info, icc_profile=bytes(3 << 20))
    assert np.array_equal(shown(tmp_path / "a.png"), [SHOWN])


@pytest.mark.parametrize("blend", PngImagePlugin.Blend)
def test_a_default_image_is_no_frame_and_shows_through_none(blend, tmp_path):
    frames = [Image.fromarray(np.uint8(it)) for it in (SHOWN, SHOWN[::-1])]
    Image.new("RGBA", (5, 3), "red").save(
        tmp_path / "a.png",
        save_all=True,
        append_images=frames,
        default_image=True,
        duration=[40, 70],
        blend=[blend, PngImagePlugin.Blend.OP_SOURCE],
    )
    assert np.array_equal(shown(tmp_path / "a.png"), [SHOWN, SHOWN[::-1]])
    assert read_sheet(tmp_path / "a.png").ms == (40, 70)


@pytest.mark.parametrize(("mode", "form"), [("RGB", "JPEG"), ("CMYK", "JPEG"), ("L", "MPO")])
def test_a_jpeg_is_one_upright_picture(mode, form, tmp_path):
    upright = np.zeros((16, 32), np.uint8)
    upright[:8, :8] = 255
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image = Image.fromarray(np.rot90(upright)).convert(mode)
    previews = {"save_all": True, "append_images": [image]} if form == "MPO" else {}
    image.save(tmp_path / "a.jpg", form, exif=exif, **previews)
    assert np.array_equal(shown(tmp_path / "a.jpg")[..., 0] > 127, [upright > 127])


def save_numbered(folder, names):
    for number, name in enumerate(names):
        Image.new("RGB", (4, 2), (number, 9, 9)).quantize().save(folder / name)


@pytest.mark.parametrize("pattern", ["walk %d.png", "WALK*.png", "walk %02d.png"])
def test_numbered_files_count_in_natural_order(pattern, tmp_path):
    save_numbered(tmp_path, ["walk 8.png", "Walk 9.PNG", "walk 10.png", "run 1.png"])
    assert shown(tmp_path / pattern)[:, 0, 0, 0].tolist() == [0, 1, 2]
    assert not read_sheet(tmp_path / pattern).notices
    (tmp_path / "Walk 9.PNG").unlink()
    assert "from walk 8.png to walk 10.png" in read_sheet(tmp_path / pattern).notices[0]


def test_numbered_files_with_one_palette_keep_its_slots(tmp_path):
    for number in 1, 2:
        image = Image.new("P", (2, 2), 3 - number)
        image.putpalette([255, 0, 255, 9, 9, 9, 1, 1, 1])
        image.save(tmp_path / f"{number}.png")
    assert read_sheet(tmp_path / "%d.png").images[:, 0, 0].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("odd", "words"),
    [("a3.png", r"a3.png: it is 5x2, but a1.png is 4x2"), ("a01.png", "same number as a01.png")],
)
def test_the_odd_numbered_file_is_named(odd, words, tmp_path):
    with pytest.raises(InputError, match="no file matches"):
        read_sheet(tmp_path / "a%d.png")
    save_numbered(tmp_path, ["a1.png", "a2.png"])
    Image.new("RGB", (5, 2)).save(tmp_path / odd)
    with pytest.raises(InputError, match=words):
        read_sheet(tmp_path / "a%d.png")
