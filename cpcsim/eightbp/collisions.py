"""Collisions between sprites: COLSP and COLSPALL."""

from beamcore.errors import InputError
from cpcsim.eightbp import costs
from cpcsim.eightbp.context import APPEARANCE, ENTRIES, Context, entry_of
from cpcsim.eightbp.references import Ref, Variable, set_low_byte
from cpcsim.layout import COLLIDER, HITTABLE, SPRITES

NO_SPRITE = SPRITES
_SET_RANGE, _SET_VARIABLE, _SET_MARGINS = 32, 33, 34  # in place of COLSP's sprite

Box = tuple[int, int, int, int]  # top, left, bottom, right


def box_of(ctx: Context, entry: int) -> Box:
    """A sprite's first and last lines and bytes."""
    _, y, x, image = APPEARANCE.unpack_from(ctx.ram, entry)
    if image < 256:
        image = ctx.resolve_image(entry, image)
    image, _ = ctx.picture(image)
    return y, x, y + ctx.ram[(image + 1) & 0xFFFF] - 1, x + ctx.ram[image] - 1


class Collisions:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._hit: Variable = Ref()
        self._collider: Variable = Ref()
        self._lowest, self._highest = 0, SPRITES - 1
        self._margins = 2, 1

    def colsp(self, sprite: int, hit: Variable | None = None) -> None:
        if hit is not None:
            self._hit = hit
        if sprite & 0xFF == _SET_VARIABLE:
            self._ctx.elapsed += costs.COLSP_SETTING
        else:
            self._ctx.elapsed += costs.COLSP
            set_low_byte(self._hit, self._scan(entry_of(sprite), self._targets(), {}))

    def colsp_setting(self, setting: int, first: int, second: int) -> None:
        if setting & 0xFF == _SET_RANGE:
            self._ctx.elapsed += costs.COLSP_RANGE
            self._lowest, self._highest = first & 0xFF, second & 0xFF
        elif setting & 0xFF == _SET_MARGINS:
            self._ctx.elapsed += costs.COLSP_SETTING
            self._margins = first & 0xFF, second & 0xFF
        else:
            raise InputError(
                f"its first of three arguments is {setting}",
                fix="Give 32 to set the range, or 34 to set the margins.",
            )

    def colspall_variables(self, collider: Variable, hit: Variable) -> None:
        self._ctx.elapsed += costs.COLSPALL_BINDING
        self._collider, self._hit = collider, hit

    def colspall(self) -> None:
        self._ctx.elapsed += costs.COLSPALL
        self._find_collider(SPRITES)

    def colspall_below(self, below: int) -> None:
        self._ctx.elapsed += costs.COLSPALL_BELOW
        below = (below & 0xFF) + self._ctx.version.colspall_includes_first
        self._find_collider(min(below, SPRITES))

    def _find_collider(self, below: int) -> None:
        ctx, ram = self._ctx, self._ctx.ram
        targets, boxes = self._targets(), dict[int, Box]()
        collider, visited = NO_SPRITE, below
        for sprite in reversed(range(below)):
            if ram[ENTRIES[sprite]] & COLLIDER:
                hit = self._scan(ENTRIES[sprite], targets, boxes)
                set_low_byte(self._hit, hit)
                if hit != NO_SPRITE:
                    collider, visited = sprite, below - sprite
                    break
        ctx.elapsed += costs.COLSPALL_SPRITE * visited
        set_low_byte(self._collider, collider)

    def _targets(self) -> list[int]:
        """The sprites in the range that can be hit, highest first."""
        ram = self._ctx.ram
        sprites = range(min(self._highest, SPRITES - 1), self._lowest - 1, -1)
        return [sprite for sprite in sprites if ram[ENTRIES[sprite]] & HITTABLE]

    def _scan(self, entry: int, targets: list[int], boxes: dict[int, Box]) -> int:
        """The first target that a sprite overlaps. `boxes` caches the targets' hitboxes."""
        ctx = self._ctx
        top, left, bottom, right = self._hitbox(entry)
        hit, last, tested = NO_SPRITE, self._lowest, 0
        for sprite in targets:
            tested += 1
            if sprite not in boxes:
                boxes[sprite] = self._hitbox(ENTRIES[sprite])
            top2, left2, bottom2, right2 = boxes[sprite]
            if top < bottom2 and top2 < bottom and left < right2 and left2 < right:
                hit = last = sprite
                break
        visited = max(self._highest - last + 1, 0)
        ctx.elapsed += costs.SCAN + costs.SCAN_SPRITE * visited + costs.SCAN_HITTABLE * tested
        return hit

    def _hitbox(self, entry: int) -> Box:
        """A sprite's box less the margins, with its bottom and right just outside."""
        version = self._ctx.version
        top, left, bottom, right = box_of(self._ctx, entry)
        top, left = top + self._margins[0], left + self._margins[1]
        if version.compares_unsigned:
            top, left, bottom, right = top & 0xFFFF, left & 0xFFFF, bottom & 0xFFFF, right & 0xFFFF
        return top, left, bottom + version.counts_touching, right + version.counts_touching
