"""A sheet's images, to click on."""

from collections.abc import Collection, Sequence

from imgui_bundle import imgui

from scenarios.studio.art import pixels_of
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.world.art import Image

LARGEST, SMALLEST, MARGIN, GAP = 72, 40, 2, 6
CAPTION = 12  # each image's number is below it, and runs into the gap


def pick(
    name: str, images: Sequence[Image], marked: Collection[Image] = (), pixel_width: float = 1
) -> Image | None:
    """Fill the rest of the panel with images, and return the one that was clicked, if any."""
    if not images:
        return None
    chosen = None
    with widgets.area(name):
        space = imgui.get_content_region_avail()
        width, height = _cell(images, space.x, space.y, pixel_width)
        across = max(1, int((space.x + GAP - 2 * MARGIN) // (width + GAP)))
        rows, top = -(-len(images) // across), imgui.get_scroll_y()
        pitch = height + CAPTION + GAP
        first = int(top // pitch) * across
        for number in range(first, min(len(images), first + across * int(space.y // height + 2))):
            row, column = divmod(number, across)
            imgui.set_cursor_pos((MARGIN + column * (width + GAP), MARGIN + row * pitch))
            box = widgets.surface(f"{name} {number}", width, height)
            canvas.thumbnail(pixels_of(images[number]), box, pixel_width)
            if imgui.is_item_hovered() or images[number] in marked:
                canvas.outline(box, theme.WHITE if imgui.is_item_hovered() else theme.ACCENT)
            colour = theme.ACCENT if images[number] in marked else theme.MUTED
            canvas.write((box[0] + width / 2, box[1] + height + 2), str(number), colour, 0.5)
            chosen = images[number] if imgui.is_item_clicked() else chosen
        imgui.set_cursor_pos((0, 0))
        imgui.dummy((1, rows * pitch - MARGIN))
    return chosen


def _cell(
    images: Sequence[Image], across: float, down: float, pixel_width: float
) -> tuple[float, float]:
    """A cell's size: at the largest scale that shows all images at once, or else unscaled."""
    size = images[0].width * pixel_width, images[0].height
    scale = canvas.fit((LARGEST, LARGEST), size)
    while True:
        width, height = (max(SMALLEST, side * scale + 4) for side in size)
        rows = (down + MARGIN) // (height + CAPTION + GAP)
        fits = across // (width + GAP) * rows >= len(images)
        if fits or scale <= 1 or max(width, height) == SMALLEST:
            return width, height
        scale -= 1
