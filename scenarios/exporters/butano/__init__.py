"""A GBA scene for Butano: a `graphics` folder, and a header with its animations and levels."""

import io
import json
from collections.abc import Iterator

import numpy as np
from PIL import Image

from beamcore.errors import InputError
from scenarios.backends.gba.palettes import BANK, SLOTS
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.butano import graphics
from scenarios.exporters.butano.graphics import SCREEN, Item
from scenarios.exporters.folder import BitmapFile, Notice, SourceFile
from scenarios.exporters.gba import check_has_art, level
from scenarios.exporters.gba.ctext import COMMENT, braces, filled, table
from scenarios.exporters.gba.maps import plane_data
from scenarios.exporters.names import Names
from scenarios.exporters.options import Options
from scenarios.maps.planes import Plane
from scenarios.world.animations import ENDINGS

# An item's name stands alone in C++, as in bn::sprite_items::hero.
_KEYWORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
char16_t char32_t class compl concept const consteval constexpr constinit const_cast continue
co_await co_return co_yield decltype default delete do double dynamic_cast else enum explicit export
extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
nullptr operator or or_eq private protected public register reinterpret_cast requires return short
signed sizeof static static_assert static_cast struct switch template this thread_local throw true
try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor xor_eq"""

_TYPES = """\
/* `x` and `y` are an item's top left in its image or map. Parallax is in 4096ths. */
struct Item { const char *name; int x, y, width, height; };
struct Plane { Item item; int parallax_x, parallax_y; bool overhead; };
/* `image` is a graphics index, and `frames` how long it shows. */
struct Step { const char *sheet; int image, frames, dx, dy; };
struct Animation {
    const Step *steps;
    int count;
    const char *end; /* loop, hold, remove, or the animation that follows */
    int priority;
    bool flip_x, flip_y;
};"""


def sources(scene: GbaScene, notice: Notice, options: Options) -> list[SourceFile | BitmapFile]:
    world = scene.world
    check_has_art(world)
    names, items, header = Names(_KEYWORDS.split()), [], [_TYPES, level.TYPES]

    def add(item: Item) -> str:
        item.name = names.claim(item.name, "", "_item").lower()
        items.append(item)
        size = item.pixels.shape[1], item.settings.get("height", len(item.pixels))
        value = braces([level.string(item.name), *item.place, *size])
        header.append(_constant(f"Item {item.name}_item", value))
        return f"{item.name}_item"

    sheets = {}
    for item in graphics.sprites(scene):
        sheet = item.name
        add(item)
        sheets[sheet] = item.name
    for layer in world.layers.values():
        add(graphics.layer(scene, layer, notice))
    for name, tilemap in world.view.maps.items():
        stem, rows = names.claim(name, "Planes", *level.ENDINGS), []
        left, top, width, height = tilemap.cells_box
        corners = (left, top), (left + width - SCREEN[0], top + height - SCREEN[1])
        for index, whole in enumerate(plane_data(scene, tilemap)):
            camera = Plane((), whole.parallax).camera
            plane = graphics.unrolled(whole, *(camera(tilemap, at, SCREEN) for at in corners))
            title = f"{name} {index + 1}" if index else name
            constant = add(graphics.plane(scene, title, plane, notice))
            parallax = (round(share * level.ONE) for share in plane.parallax)
            rows.append(braces([constant, *parallax, str(plane.overhead).lower()]))
        if rows:
            header.append(_constant(f"Plane {stem}Planes[]", table(rows)))
        header += [_constant(*each) for each in level.definitions(world, name, stem)]
    header += _animations(scene, names, sheets)
    if not items:
        fix = "Add [sheets.NAME], [layers.NAME] or [map]."
        raise InputError("it has no art to export", file=world.source.path, fix=fix)
    notice("Butano gets the art, animations and levels. Actors, texts and actions are left out.")
    _trim_palettes(items)
    text = "\n\n".join(["#pragma once", "namespace beamstep {", *header, "}\n"])
    files = [file for item in items for file in _files(item, options)]
    return [*files, SourceFile("include/beamstep_data.h", text, COMMENT)]


def _constant(declaration: str, value: str) -> str:
    return f"inline constexpr {declaration} = {value};"


def _animations(scene: GbaScene, names: Names, sheets: dict[str, str]) -> Iterator[str]:
    animations = scene.world.animations
    stems = {
        animation: names.claim(name, "Steps", "Images", "Animation")
        for name, animation in animations.named.items()
    }
    for animation, stem in stems.items():
        rows, ticks, shown = [], 0, 0
        for image, dx, dy, duration in animation.steps:
            # Round the running total, so that the whole keeps its length.
            ticks += duration
            frames = max(1, round(ticks / animations.frame_ticks) - shown)
            shown += frames
            sheet = level.string(sheets.get(image.sheet, image.sheet))
            rows.append(braces([sheet, image.number, frames, dx, dy]))
        end = animation.end if animation.end in ENDINGS else stems[animations.find(animation.end)]
        flips = (str(bool(animation.mirror & bit)).lower() for bit in (1, 2))
        values = [f"{stem}Steps", len(rows), level.string(end), animation.priority, *flips]
        images = [step.image.number for step in animation.steps]
        yield _constant(f"Step {stem}Steps[]", table(rows))
        yield _constant(f"unsigned short {stem}Images[]", filled(images))
        yield _constant(f"Animation {stem}Animation", braces(values))


def _trim_palettes(items: list[Item]) -> None:
    """Butano has one 8-bit palette for sprites and one for backgrounds, so items share theirs."""
    indexed = [item for item in items if item.settings["type"] != "direct_bitmap"]
    wide = [it for it in indexed if it.settings.get("bpp_mode", "bpp_8") == "bpp_8"]
    for is_sprite in True, False:
        group = [item for item in wide if (item.settings["type"] == "sprite") == is_sprite]
        highest = max((int(item.pixels.max()) for item in group), default=0)
        for item in group:
            item.colours = group[-1].colours[: (highest // BANK + 1) * BANK]
    for item in indexed:
        item.settings["colors_count"] = len(item.colours)


def _files(item: Item, options: Options) -> tuple[BitmapFile, SourceFile]:
    if item.settings["type"] == "direct_bitmap":
        picture = Image.fromarray(item.colours[item.pixels].astype(np.uint8))
    else:
        picture = Image.fromarray(item.pixels.astype(np.uint8))
        picture.putpalette(item.colours.astype(np.uint8).tobytes().ljust(3 * SLOTS, b"\0"))
    picture.save(data := io.BytesIO(), "BMP")
    settings = item.settings | ({"compression": options.compress} if options.compress else {})
    # JSON has no comments, so the checksum is a field on the line of the opening brace.
    text = json.dumps(settings, indent=4).removeprefix("{\n") + "\n"
    return (
        BitmapFile(f"graphics/{item.name}.bmp", data.getvalue()),
        SourceFile(f"graphics/{item.name}.json", text, '{{"comment": "{}",'),
    )
