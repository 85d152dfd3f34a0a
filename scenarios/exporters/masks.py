"""A scene's images with their masks, and the Z80 routine that draws them as the scene does."""

from collections.abc import Mapping
from importlib import resources

import numpy as np

from cpcsim import layout
from cpcsim.assembler import assemble_text
from scenarios.backends.cpc.project import LISTED_IMAGES, Stored
from scenarios.exporters.folder import Notice
from scenarios.exporters.names import name_list

#: They end where 8BP's largest build starts, and leave BASIC at least 8 KB.
LOWEST, END = 0x2000, 23500
STORE_HEADER_BYTES = 5
BYTES_PER_LINE = 20

_MASKS = """\
; The images with their masks, and the routine that draws them. To use them, add this to make_all:
;   read "masks_mygame.asm"
; In BASIC, keep MEMORY under {origin} and under your stores:
;   CALL {origin},image,store,y,x
;   CALL {restore},store
; The largest store takes {store} bytes.
org {origin}
read "masked.asm"

MASK_LIST
{listed}

{images}
"""


def routine() -> str:
    return resources.files(__package__).joinpath("masked.asm").read_text(encoding="ascii")


def sources(labels: Mapping[Stored, str], notice: Notice) -> dict[str, str]:
    """The texts by file name. The images have the numbers that they have in 8BP's image list."""
    images = list(labels)[:LISTED_IMAGES]
    code = assemble_text(f"org {LOWEST}\n{routine()}\nMASK_LIST")
    origin = END - (code.labels["MASK_LIST"] - LOWEST)
    kept: list[Stored] = []
    for image in images:
        size = 2 + 2 + 2 * image.data.size  # its word in the list, its shape and its bytes
        if origin - size < LOWEST:
            left_out = name_list([image.name for image in images[len(kept) :]])
            notice(f"Masks have {END - LOWEST:,} bytes, so there are none for: {left_out}.")
            break
        origin -= size
        kept.append(image)
    numbered = enumerate(kept, layout.FIRST_LISTED_IMAGE)
    masks = _MASKS.format(
        origin=origin,
        restore=origin + code.labels["MASKED_RESTORE"] - LOWEST,
        store=STORE_HEADER_BYTES + max((image.data.size for image in kept), default=0),
        listed="\n".join(f"dw MASK_{labels[image]} ; {number}" for number, image in numbered),
        images="\n\n".join(_image(image, f"MASK_{labels[image]}") for image in kept),
    )
    return {"masked.asm": routine(), "masks_mygame.asm": masks}


def _image(image: Stored, label: str) -> str:
    height, width = image.data.shape
    lines = [
        "db " + ",".join(f"&{byte:02X}" for byte in row[start : start + BYTES_PER_LINE])
        for row in np.dstack([image.keep, image.data]).reshape(height, -1).tolist()
        for start in range(0, len(row), BYTES_PER_LINE)
    ]
    return "\n".join([label, f"db {width},{height}", *lines])
