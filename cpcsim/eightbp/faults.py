"""The errors for what a kernel could not do."""

from beamcore.errors import InputError
from cpcsim.eightbp.kernels.state import ENDLESS_CHAIN, LABELS, MISSING_LABEL
from cpcsim.layout import ROUTE, SEQUENCE, SPRITE_BYTES, SPRITE_TABLE


def missing_label(name: str) -> InputError:
    return InputError(
        f"it needs the label {name}, which the project's data does not define",
        fix="Add the label, or name the project's make_graficos file.",
    )


def error_for(fault: int, culprit: int, ram: memoryview) -> InputError:
    if fault == MISSING_LABEL:
        return missing_label(LABELS[culprit])
    sprite = (culprit - SPRITE_TABLE) // SPRITE_BYTES
    if fault == ENDLESS_CHAIN:
        return InputError(
            f"sprite {sprite}'s sequence {ram[culprit + SEQUENCE]} chains for ever without"
            " showing an image, which hangs a CPC",
            fix="A chain goes on at the next sequence's second frame: put an image there.",
        )
    return InputError(
        f"sprite {sprite}'s route {ram[culprit + ROUTE]} goes round for ever without a"
        " step, which hangs a CPC",
        fix='Give it a leg that takes time, such as "db 1,0,0".',
    )
