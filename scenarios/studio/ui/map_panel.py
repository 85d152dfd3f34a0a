"""The panel beside Paint and Block: the brush, the map's size and layers, and its tiles."""

from imgui_bundle import imgui

from scenarios.studio.brush import FILL, PENCIL, PICK, RECTANGLE, Brush
from scenarios.studio.map_edits import MAX_SIDE, InlineMap, add_map
from scenarios.studio.map_resize import resize
from scenarios.studio.state import StudioState
from scenarios.studio.ui import sheet_picker, theme, widgets
from scenarios.studio.ui.theme import Icon

SHAPES = {
    PENCIL: (Icon.PENCIL, "B", "Change the cells that you drag over"),
    RECTANGLE: (Icon.SQUARE, "R", "Drag from one corner to the other"),
    FILL: (Icon.BUCKET, "F", "Change the joined cells that have the same tile on this layer"),
    PICK: (Icon.DROPPER, "I", "Take a cell's tile and layer; Alt and a click does that too"),
}
ORIENTATIONS = {
    "orthogonal": "Rows and columns of rectangles, seen from above or from the side",
    "isometric": "Diamonds, twice as wide as they are high",
}
LAYER_FLAGS = {
    "solid": "Every tile of this layer stops actors",
    "standing": "Its tiles hide the actors that are behind them",
    "overhead": "It is drawn in front of the actors",
}
TILE_LISTS = {
    "solid": "Click a tile, to block every cell that shows it",
    "platforms": "In a side view, click a tile to make it solid only from above",
}
LISTED_LAYERS, ICON_WIDTH, ANCHOR_SIDE = 4, 30, 26


class MapPanel:
    def __init__(self, state: StudioState, brush: Brush) -> None:
        self._state, self._brush = state, brush
        self._sheet, self._orientation, self._tile_list = "", "orthogonal", "solid"
        self._size, self._anchor = (1, 1), (0, 0)

    def draw(self, tool: str, inline: InlineMap | None) -> None:
        if inline is None:
            self._without_map()
            return
        self._heading(inline)
        self._shapes([shape for shape in SHAPES if tool == "Paint" or shape != PICK])
        self._layers(inline)
        images = self._state.art.images.get(inline.table.sheet or "", [])
        pixel_width, brush = self._state.art.pixel_width, self._brush
        if tool == "Block":
            widgets.heading("Tiles that are")
            imgui.same_line()
            words = {"solid": "Solid", "platforms": "One-way"}
            field = self._tile_list = widgets.choose(
                "tiles", self._tile_list, TILE_LISTS, words=words
            )
            listed = [image for image in images if image.number in getattr(inline.table, field)]
            if image := sheet_picker.pick("tile", images, listed, pixel_width):
                inline.set_listed(field, image.number, image not in listed)
            return
        widgets.heading("Tiles", inline.table.sheet or "")
        if image := sheet_picker.pick("tile", images, images[brush.image :][:1], pixel_width):
            brush.image = image.number
            brush.shape = PENCIL if brush.shape == PICK else brush.shape

    def _heading(self, inline: InlineMap) -> None:
        widgets.heading("Map", "{} x {} cells, ".format(*inline.size) + inline.table.orientation)
        widgets.to_right(80)
        if widgets.button("Resize...", "Add or cut off columns and rows", width=80):
            self._size = inline.size
            imgui.open_popup("resize")
        if imgui.begin_popup("resize"):
            with self._state.guarded():
                self._resize(inline)
            imgui.end_popup()

    def _resize(self, inline: InlineMap) -> None:
        size = []
        for name, value, old in zip(("Columns", "Rows"), self._size, inline.size, strict=True):
            widgets.label(name, field=130)
            size.append(widgets.number(name, value, 1, max(old, MAX_SIDE), f"It has {old} now"))
        self._size = size[0], size[1]
        widgets.label("Keep")
        imgui.begin_group()
        for y in range(3):
            tips = dict.fromkeys(((x, y) for x in range(3)), "Where the present cells go")
            words = {at: Icon.SQUARE if at == self._anchor else "" for at in tips}
            self._anchor = widgets.choose("anchor", self._anchor, tips, words=words, width=130)
        imgui.end_group()
        tip = "New cells are empty. Actors and events keep their places on the map"
        if widgets.button("Resize", tip, width=-1, primary=True, active=self._size != inline.size):
            imgui.close_current_popup()
            if moved := resize(inline, self._size, self._anchor):
                self._state.show_message(f"Moved to the map's new edge: {', '.join(moved)}.")

    def _shapes(self, shapes: list[str]) -> None:
        brush = self._brush
        for shape in shapes:
            key = imgui.Key[SHAPES[shape][1].lower()]
            if widgets.pressed(key) and not (imgui.get_io().key_mods or self._state.scene.playing):
                brush.shape = shape
        tips = {shape: f"{SHAPES[shape][2]} ({SHAPES[shape][1]})" for shape in shapes}
        words = {shape: f"{SHAPES[shape][0]}  {shape}" for shape in shapes}
        chosen, width = (
            brush.shape if brush.shape in shapes else PENCIL,
            imgui.get_content_region_avail().x,
        )
        brush.shape = widgets.choose("shape", chosen, tips, words=words, width=width)

    def _layers(self, inline: InlineMap) -> None:
        brush, names = self._brush, list(inline.table.layers)
        widgets.heading("Layers", "top first")
        widgets.to_right(4 * ICON_WIDTH + 6)
        self._layer_buttons(inline, names)
        names, chosen = list(inline.table.layers), brush.layer_of(inline)
        height = min(len(names), LISTED_LAYERS) * imgui.get_text_line_height_with_spacing() + 10
        with widgets.panel("layers", 0, height, theme.INSET):
            for name in reversed(names):
                if widgets.entry(f"layer {name}", name, name == chosen, "Paint on this layer"):
                    brush.layer = name
        widgets.label("Name", 0, 84)
        _, typed = imgui.input_text(f"##name of {chosen}", chosen)
        widgets.register("layer name", "Rename this layer")
        if imgui.is_item_deactivated_after_edit():
            with self._state.guarded():
                inline.rename_layer(chosen, typed)
                brush.layer = chosen = typed
        with widgets.font(size=theme.SMALL_SIZE):
            for field, tip in LAYER_FLAGS.items():
                imgui.same_line()
                listed = chosen in getattr(inline.table, field)
                inline.set_listed(field, chosen, widgets.checkbox(field.title(), listed, tip))

    def _layer_buttons(self, inline: InlineMap, names: list[str]) -> None:
        chosen = self._brush.layer_of(inline)

        def button(name: str, icon: str, active: bool) -> bool:
            return widgets.button(name, name, icon=icon, words="", width=ICON_WIDTH, active=active)

        if button("Add a layer", Icon.PLUS, True):
            self._brush.layer = inline.add_layer()
        for name, icon, by, end in ("Raise", Icon.UP, 1, -1), ("Lower", Icon.DOWN, -1, 0):
            imgui.same_line(0, 2)
            if button(f"{name} the layer", icon, chosen != names[end]):
                self._brush.layer = chosen
                inline.move_layer(chosen, by)
        imgui.same_line(0, 2)
        if button("Remove the layer", Icon.TRASH, len(names) > 1):
            inline.remove_layer(chosen)

    def _without_map(self) -> None:
        state, playback = self._state, self._state.scene.playback
        if playback and playback.run.scene and playback.run.world.view.map:
            widgets.heading("This map is not in the scenario")
            widgets.hint("Edit it in Tiled, or in its script. Each save shows here at once.")
            return
        widgets.heading("There is no map yet")
        if not (sheets := state.art.images) or playback is None:
            widgets.hint("Import a sheet of tiles, and a map can be started from it.")
            return
        widgets.hint("Choose its shape. Then click a floor tile, to start a map of it.")
        widgets.label("Shape")
        words = {name: name.title() for name in ORIENTATIONS}
        self._orientation = widgets.choose("map", self._orientation, ORIENTATIONS, words=words)
        widgets.label("Sheet")
        chosen = self._sheet if self._sheet in sheets else list(sheets)[-1]
        names = {name: name for name in sheets}
        self._sheet = widgets.drop_down("tiles", chosen, names, "Its tiles")
        if image := sheet_picker.pick("tile", sheets[self._sheet], (), state.art.pixel_width):
            add_map(state.document, image, self._orientation, playback.run.backend.size)
