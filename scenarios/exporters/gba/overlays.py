"""The inventory and the texts, which are drawn over the actors."""

import copy
from math import ceil

from scenarios.backends.gba.pieces import LARGEST
from scenarios.exporters.gba.actors import ActorWriter
from scenarios.exporters.gba.ctext import braces, fields, filled, table
from scenarios.exporters.gba.output import Output
from scenarios.exporters.gba.pictures import PictureWriter
from scenarios.exporters.gba.variables import VariableWriter
from scenarios.format.values import MAX_TEXT
from scenarios.plan.plan import FIELD
from scenarios.world.art import Colour
from scenarios.world.fonts import MAX_HEIGHT, MAX_WIDTH, Font
from scenarios.world.text import Label

_NUMBER_CHARACTERS, _WORD_CHARACTERS = "0123456789-. ", "TrueFalse"
_LONGEST_NUMBER = len("-2147483648.123456")
_LINE_PIECE = 32, 16  # the sprites that one line of text is split into


class OverlayWriter:
    """A text that shows variables or changes colour is drawn by the player. Others are pictures."""

    def __init__(
        self,
        output: Output,
        pictures: PictureWriter,
        actors: ActorWriter,
        variables: VariableWriter,
    ) -> None:
        self._output, self._world = output, output.world
        self._pictures, self._actors, self._variables = pictures, actors, variables
        self._rows: list[str] = []
        self._texts: list[str] = []
        self._fonts: dict[Font, str] = {}
        self._drawn: dict[str, str] = {}  # a pointer to each `BsText`
        self._inks: dict[tuple[str, Colour | None], str] = {}
        #: A pointer to each text's overlay, in C.
        self.names: dict[str, str] = {}
        self._write_inventory()
        for label in self._world.texts.values():
            self._write_label(label)
        for font, name in self._fonts.items():
            self._write_font(font, name)
        output.scene_fields["overlays"] = output.state("BsActor", "sceneOverlays", self._rows)
        output.scene_fields["overlay_count"] = self.count = len(self._rows)
        if output.state("BsText", "sceneTexts", self._texts):
            calls = [f"bs_refresh_text({text});" for text in self._drawn.values()]
            output.unit.private_function("void refresh_texts(void)", calls)
            output.scene_fields["prepare_overlays"] = "refresh_texts"

    def set_say(self, name: str, say: str) -> str:
        label = self._world.texts[name]
        if name in self._drawn:
            return f"{self._drawn[name]}->say = {self._variables.string(say, label.font)};"
        return f"{self.names[name]}->picture = {self._says(label).index(say)};"

    def set_colour(self, name: str, colour: Colour) -> str:
        return f"{self._drawn[name]}->ink = {self._inks[name, colour]};"

    def _write_inventory(self) -> None:
        if (inventory := self._world.inventory) is None:
            return
        panel, opacity = inventory.panel, "BS_ONE" if inventory.visible else None
        pictures = self._pictures.listed("inventory", [panel.picture])
        self._rows.append(
            fields(**self._actors.place(panel) | {"opacity": opacity}, pictures=pictures)
        )
        for slot in range(inventory.slots):
            icon = self._actors.place(inventory.icon(slot, "", None))
            self._rows.append(fields(**icon | {"opacity": opacity, "hidden": True}))
        slots = braces(["&sceneOverlays[1]", inventory.slots])
        self._output.unit.public("const BsInventory sceneInventory", slots)

    def _says(self, label: Label) -> list[str]:
        later = self._world.context.plan.values_set("text", label.name, "say")
        return list(dict.fromkeys([label.say, *later]))

    def _write_label(self, label: Label) -> None:
        stem = self._output.names.claim(label.name, "Actor", "Text")
        self.names[label.name] = f"{stem}Actor"
        self._output.unit.define(f"{stem}Actor", f"(&sceneOverlays[{len(self._rows)}])")
        says, pictures = self._says(label), None
        colours = self._world.context.plan.values_set("text", label.name, "colour")
        if colours or any(map(FIELD.search, says)):
            self._write_drawn(stem, label, [label.colour, *colours])
        else:
            images = [self._saying(label, say).picture for say in says]
            pictures = self._pictures.listed(label.name, images)
        self._rows.append(fields(**self._actors.place(label), pictures=pictures))

    def _saying(self, original: Label, say: str) -> Label:
        label = copy.copy(original)
        label.say = say
        self._world.draw_text(label)
        return label

    def _write_drawn(self, stem: str, label: Label, colours: list[Colour | None]) -> None:
        output, index = self._output, len(self._texts)
        self._drawn[label.name] = f"{stem}Text"
        output.unit.define(f"{stem}Text", f"(&sceneTexts[{index}])")
        deep = [self._write_ink(label, colour) for colour in dict.fromkeys(colours)]
        strings = [self._variables.string(say, label.font) for say in self._says(label)]
        letters, pieces, pixels = self._room(label)
        words = pixels // (4 if any(deep) else 8)
        values = fields(
            actor=f"{stem}Actor",
            say=strings[0],
            font="&" + self._fonts.setdefault(label.font, f"font_{len(self._fonts)}"),
            ink=self._inks[label.name, label.colour],
            wrap=label.wrap,
            shadow=label.shadow is not None,
            paper=label.paper is not None,
            letters=output.work_array("BsLetter", f"letters_{index}", letters),
            letter_room=letters,
            pieces=output.work_array("BsPiece", f"pieces_{index}", pieces),
            piece_room=pieces,
            first_piece=self._pictures.reserve_pieces(pieces),
            tiles=output.work_array("unsigned", f"tiles_{index}", words),
            word_room=words,
        )
        self._texts.append(values)

    def _write_ink(self, original: Label, colour: Colour | None) -> bool:
        """Returns whether it needs sprites of 256 colours."""
        label, name = copy.copy(original), f"ink_{len(self._inks)}"
        label.colour = colour
        indices, piece = self._pictures.ink(label.palette(self._world.plain_palette))
        self._output.unit.private(f"const u8 {name}_indices[]", filled(indices))
        words = (f"0x{word:04X}" for word in (piece.attr0, piece.attr2))
        self._output.unit.private(f"const BsInk {name}", braces([f"{name}_indices", *words]))
        self._inks[label.name, colour] = f"&{name}"
        return piece.deep

    def _room(self, label: Label) -> tuple[int, int, int]:
        """The most letters, sprites and pixels that a text can need."""
        font, letters, width, lines = label.font, 1, 1, 1
        for say in self._says(label):
            texts = [
                value
                for _, variable in FIELD.findall(say)
                for value in self._variables.values.get(variable, ())
                if isinstance(value, str)
            ]
            characters = "".join([_NUMBER_CHARACTERS, _WORD_CHARACTERS, *texts])
            widest = max(characters, key=lambda character: font.glyph(character).advance)
            longest = max([_LONGEST_NUMBER, *(len("\n".join(font.lines(text))) for text in texts)])
            filled_in = (widest * longest).join(FIELD.split(say)[::3])
            rows = font.lines(filled_in, label.wrap)
            # Where a variable's words break is not known, and each break can waste half a line.
            spread = 2 if label.wrap and FIELD.search(say) else 1
            breaks = len(FIELD.findall(say)) * max([0, *(text.count("\n") for text in texts)])
            letters = max(letters, len("\n".join(font.lines(filled_in))))
            width = max(width, label.wrap or 0, *map(font.width, rows))
            lines = max(lines, len(rows) * spread + breaks)
        width = min(width, MAX_WIDTH) + font.shadow_margin
        height = min((lines - 1) * font.line_height, MAX_HEIGHT) + font.height + font.shadow_margin
        across, down = _LINE_PIECE
        squares = ceil(width / LARGEST) * ceil(height / LARGEST)
        pieces = max(squares, ceil(width / across), ceil(height / across))
        pixels = ceil(width / LARGEST) * LARGEST * down if height <= down else squares * LARGEST**2
        # A picture that is one sprite may be padded to twice its height.
        return min(letters, MAX_TEXT), pieces, max(pixels, LARGEST * LARGEST // 2)

    def _write_font(self, font: Font, name: str) -> None:
        variables = self._variables
        shown = {use.variable for use in self._world.context.plan.variable_reads()}
        characters = _NUMBER_CHARACTERS
        for value in (value for name in sorted(shown) for value in variables.values.get(name, ())):
            if isinstance(value, str):
                variables.spell(value)
            elif isinstance(value, bool):
                characters += _WORD_CHARACTERS
        rows, pixels = [], list[int]()
        for character in sorted({*characters, *variables.codes} - {"\n"}):
            glyph = font.glyph(character)
            values = f"{name}_pixels + {len(pixels)}", glyph.pixels.shape[1], glyph.advance
            rows.append(f"[{variables.code(character)}] = {braces(values)}")
            pixels += glyph.pixels.ravel().tolist()
        unit = self._output.unit
        unit.private(f"const u8 {name}_pixels[]", filled(pixels))
        unit.private(f"const BsGlyph {name}_glyphs[]", table(rows))
        sizes = font.height, font.line_height, font.shadow_margin, len(font.colours)
        unit.private(f"const BsFont {name}", braces([f"{name}_glyphs", *sizes]))
