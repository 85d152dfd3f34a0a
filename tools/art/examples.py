"""Each example's art comes from `files()` in the module of its name."""

from importlib import import_module
from pathlib import Path

from tools.art.pixels import to_image

DRAWN = (
    "walk",
    "floor",
    "parallax",
    "raster",
    "brawler",
    "explosions",
    "island",
    "dungeon",
    "sequences",
    "split",
    "salvage",
    "platformer",
    "cartridge",
)


def redraw(example: str, folder: Path) -> None:
    for name, content in import_module(f"tools.art.{example}").files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (folder / name).write_text(content, "utf-8", newline="\n")
        elif isinstance(content, bytes):
            (folder / name).write_bytes(content)
        else:
            to_image(content).save(folder / name, optimize=True)
