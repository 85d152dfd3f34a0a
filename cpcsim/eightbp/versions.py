"""Where older libraries differ from V42 in ways that their games can notice.

The published games have V26, V27, V30, V32, V35, V36, V37, V39 and V41. A change is dated by the
first of those that has it. Commands and codes that an old library lacks work in every version, and
all versions are charged V42's times for the same operations.
"""

from beamcore.errors import InputError

OLDEST, NEWEST = 20, 42


class Version:
    def __init__(self, number: int) -> None:
        if number not in range(OLDEST, NEWEST + 1):
            raise InputError(f"the 8BP version is {number!r}", fix=f"Give {OLDEST} to {NEWEST}.")
        self.number = number
        self.has_old_data_area = number <= 32
        # Printing
        self.animates_before_printing = number < 39
        self.printsp_animates_all = 39 <= number < 41
        self.resets_order = number >= 36
        self.has_leaky_overwrite = 35 <= number < 39
        self.masks_mode_1_pixels = 35 <= number < 41
        self.text_ignores_limits = number >= 35
        self.projects_negative_x = number < 35
        # Sequences and routes
        self.rewinds_sequences = number >= 41  # on death, and on a route's request
        self.has_short_status_leg = number < 30
        self.routesp_moves_every_step = number >= 39  # else all but the last
        # Maps: if the first item is in range, the one at the end address is copied in its place.
        self.umap_swaps_ends = number < 36
        # Collisions
        self.counts_touching = number >= 36
        self.compares_unsigned = number < 30 or 36 <= number < 39
        self.colspall_includes_first = number < 39
        self.colay_takes_variable_last = number < 37
