"""The manual's pictures, taken from runs of the examples: `python -m tools.art.gallery`."""

from pathlib import Path

from PIL import Image

import scenarios

FOLDER = Path(__file__).parents[2] / "docs" / "images"
# Each row is a machine, and the frame at which each example is shown.
ROWS = (
    ("gba", {"platformer": 326, "island": 60, "dungeon": 545, "explosions": 200}),
    ("cpc", {"island": 60, "dungeon": 545, "explosions": 208}),
    ("gba", {"floor": 30, "parallax": 110, "raster": 40, "brawler": 205}),
    ("cpc", {"brawler": 211, "sequences": 98, "split": 30}),
)
GAP = 6
WIDTH = 4 * 240 + 3 * GAP
HALF_LAP, EVERY, DELAY_MS = 240, 3, 50  # after half a lap, the floor's view repeats


def gallery() -> Image.Image:
    """Transparent between the pictures, for light pages and dark ones."""
    page, top = Image.new("RGBA", (WIDTH, 2 * (160 + 200) + 3 * GAP)), 0
    for machine, frames in ROWS:
        for column, (name, frame) in enumerate(frames.items()):
            run = scenarios.load(name, machine=machine)
            run.step(frame + 1)
            picture = Image.fromarray(run.picture())
            page.paste(picture, (column * (WIDTH - picture.width) // (len(frames) - 1), top))
        top += picture.height + GAP
    return page


def save_gif(name: str, first_frame: int, frames: int) -> None:
    run, pictures = scenarios.load(name), []
    run.step(first_frame)
    for _ in range(frames // EVERY):
        run.step(EVERY)
        pictures.append(Image.fromarray(run.picture()))
    first, *others = pictures
    first.save(
        FOLDER / f"{name}.gif", save_all=True, append_images=others, duration=DELAY_MS, loop=0
    )


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    gallery().save(FOLDER / "gallery.png", optimize=True)
    save_gif("floor", HALF_LAP + 20, HALF_LAP)  # once the racer has leant into the bend
    save_gif("platformer", 60, 150)
