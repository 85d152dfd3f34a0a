"""Reading and writing RAM at addresses that wrap, and finding images in it."""

import numpy as np

from beamcore.jit import inlined, kernel
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.state import IMAGE_LIST, UNDEFINED, State, label
from cpcsim.eightbp.kernels.strokes import BACKGROUND, MIRRORED
from cpcsim.layout import FIRST_LISTED_IMAGE, IMAGE, SPRITE_BYTES, SPRITE_TABLE


@inlined
def byte(ram: np.ndarray, address: int) -> int:
    return int(np.int64(ram[np.uint64(address & 0xFFFF)]))


@inlined
def signed_byte(ram: np.ndarray, address: int) -> int:
    return (byte(ram, address) ^ 0x80) - 0x80


@inlined
def word(ram: np.ndarray, address: int) -> int:
    return byte(ram, address) | byte(ram, address + 1) << 8


@inlined
def signed_word(ram: np.ndarray, address: int) -> int:
    return (word(ram, address) ^ 0x8000) - 0x8000


@inlined
def set_byte(ram: np.ndarray, address: int, value: int) -> None:
    ram[np.uint64(address & 0xFFFF)] = value & 0xFF


@inlined
def set_word(ram: np.ndarray, address: int, value: int) -> None:
    set_byte(ram, address, value)
    set_byte(ram, address + 1, value >> 8)


@inlined
def sprite_at(entry: int) -> int:
    return (entry - SPRITE_TABLE) // SPRITE_BYTES


@inlined
def is_among(images: np.ndarray, image: int) -> bool:
    return images[0] <= image < images[1]


@inlined
def listed_image(s: State, ram: np.ndarray, number: int) -> int:
    """The address of the image that IMAGE_LIST gives a number below 256."""
    place = number - FIRST_LISTED_IMAGE
    if place < 0 and s.labels[IMAGE_LIST] == UNDEFINED:
        return number
    return word(ram, label(s, IMAGE_LIST) + 2 * (place & 0xFF))


@kernel
def image_of(s: State, ram: np.ndarray, entry: int) -> int:
    """The address of a sprite's image. If its entry has a number, the address replaces that."""
    image = word(ram, entry + IMAGE)
    if image < 256:
        s.elapsed += costs.IMAGE_LOOKUP
        image = listed_image(s, ram, image)
        if not s.fault:
            set_word(ram, entry + IMAGE, image)
    return image


@inlined
def picture(s: State, ram: np.ndarray, image: int) -> tuple[int, int]:
    """Follow background and flip entries to the pixels. Gives their address and rule."""
    rule = 0
    if is_among(s.backgrounds, image):
        image, rule = word(ram, image), BACKGROUND
    if is_among(s.flipped, image):
        image, rule = word(ram, image), rule | MIRRORED
    return image, rule
