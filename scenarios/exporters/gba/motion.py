"""How actors move over the map, as C: its collision grid, and the steps that use it."""

from functools import cached_property

from beamcore.errors import InputError
from scenarios.exporters.gba.collision import StepTables, cell_runs, collision_data, walking_area
from scenarios.exporters.gba.ctext import braces, fields, filled, number
from scenarios.exporters.gba.output import Output
from scenarios.exporters.gba.population import Population
from scenarios.format.scenario import has_gravity
from scenarios.maps.areas import Area
from scenarios.maps.grid import Cell
from scenarios.maps.tilemap import MAX_CELLS, TileMap
from scenarios.plan import operations as ops
from scenarios.world.actors import Actor
from scenarios.world.spots import find_spots
from scenarios.world.triggers import OUTSIDE

MAX_WALKING_CELLS = 8192  # a search needs 14 bytes of RAM for each
MAX_WAYPOINTS = 16_384  # of all routes together, at 4 bytes each
MAX_WAYPOINT_CELL = 30_000  # a waypoint has 16 bits for each axis


class MotionWriter:
    """A method returns None for what the player cannot do, which is then named as left out."""

    def __init__(self, output: Output, population: Population) -> None:
        self._output, self._population, self._view = output, population, output.world.view
        self._shortest: dict[Cell, str] = {}
        self._areas: dict[Cell | str, str] = {}
        self._map = self._view.map
        if self._map and self._map.size[0] * self._map.size[1] > MAX_CELLS:
            output.omit(("map",), f"the collision grid, which has over {MAX_CELLS:,} cells")
            self._map = None
        if self._map:
            self._write_grid(self._map)
        output.set_up.append(f"bs_grid = &grid{output.suffix};" if self._map else "bs_grid = 0;")
        wanders = any(actor.chasing and actor.chasing.wander for actor in population.everyone)
        if wanders and not output.suffix:
            *words, index = output.world.random.getstate()[1]
            output.unit.private("const unsigned random_state[]", filled([*map(hex, words)]))
            output.set_up.append(f"bs_seed(random_state, {index});")

    def _write_grid(self, tilemap: TileMap) -> None:
        output, grid = self._output, tilemap.grid
        side_view = has_gravity(output.world.source.scenario) and grid.orientation == "orthogonal"
        data = collision_data(tilemap, side_view)
        stem = output.names.claim("collision", "Cells", "Profiles", "Columns", "Rows")
        output.art.define(f"{stem}Columns", tilemap.size[0])
        output.art.define(f"{stem}Rows", tilemap.size[1])
        output.art.data(f"{stem}Cells", data.cells.tobytes(), 2)
        output.art.data(f"{stem}Profiles", data.profiles.tobytes(), 2)
        axis = f"_{grid.stagger_axis}" if grid.orientation == "staggered" else ""
        values = fields(
            orientation=f"BS_{grid.orientation}{axis}".upper(),
            stagger_even=grid.stagger_index == "even",
            cell_width=grid.width,
            cell_height=grid.height,
            bounds=braces(tilemap.bounds),
            offset=braces(self._view.grid_offset),
            cells=f"{stem}Cells",
            profiles=f"{stem}Profiles",
            flat_profiles=data.flat_profiles,
        )
        output.unit.private(f"const BsGrid grid{output.suffix}", values)

    def actor_fields(self, actor: Actor) -> dict[str, object]:
        """The fields of a `BsActor` that say how it moves."""
        values: dict[str, object] = {"speed": number(actor.speed), "solid": actor.solid}
        if actor.gravity is not None:
            values.update(side_view=True, patrol=actor.patrol, faces_left=actor.facing < 0)
            values.update(gravity=number(actor.gravity), max_fall=number(actor.max_fall))
        if chase := actor.chasing:
            radius = number(-1 if chase.radius is None else chase.radius)
            target = self._output.tag(chase.target)
            values.update(chases=target, chase_radius=radius, wanders=chase.wander)
        return values

    def operation(self, operation: ops.Operation, actor: str) -> list[str] | None:
        """The statements for an operation on the C pointer `actor`."""
        match operation:
            case ops.CutJump():
                return [f"bs_cut_jump({actor}, {number(operation.speed)});"]
            case ops.Place(where=(x, y)) if self._map:
                return [f"bs_place_on_cell({actor}, {x}, {y});"]
            case ops.Place(where=str(name)):
                try:
                    feet = find_spots(self._view, name)[0].feet
                except InputError:  # the object is another map's, or a script's
                    return None
                return [f"bs_place({actor}, {feet[0]}, {feet[1]});"]
            case ops.Walk(goal=(x, y)) if self._steps:
                if (x, y) not in self._shortest:
                    self._shortest[x, y] = name = (
                        f"shortest_steps{self._output.suffix}_{len(self._shortest)}"
                    )
                    steps = self._steps.shortest((x, y)).ravel().tolist()
                    self._output.unit.private(f"const u8 {name}[]", filled(steps))
                return [f"bs_walk({actor}, {x}, {y}, {self._shortest[x, y]});"]
        return None

    @cached_property
    def _steps(self) -> StepTables | None:
        """Write what a search needs. None if there is no room for that."""
        if self._map is None or max(map(abs, self._map.bounds[:2])) > MAX_WAYPOINT_CELL:
            return None
        _, _, width, height = walking_area(self._map)
        if (cells := width * height) > MAX_WALKING_CELLS:
            return None
        output, tables = self._output, StepTables(self._map)
        length, walkers = tables.open_cells + 1, self._most_walkers()
        if walkers > (routes := min(walkers, MAX_WAYPOINTS // length)):
            output.omit(("map",), f"walks by more than {routes} actors at once")
        output.unit.private(
            f"const u8 possible_steps{output.suffix}[]", filled(tables.possible.ravel().tolist())
        )
        values = fields(
            area=braces(tables.area),
            steps=f"possible_steps{output.suffix}",
            nodes=output.work_array("BsPathNode", f"path_nodes{output.suffix}", cells),
            heap=output.work_array("u16", f"path_heap{output.suffix}", cells),
            seen=output.work_array("unsigned", f"path_seen{output.suffix}", -(-cells // 32)),
            walkers=output.work_array("BsActor *", f"walkers{output.suffix}", routes),
            waypoints=output.work_array("BsWaypoint", f"waypoints{output.suffix}", routes * length),
            route_count=routes,
            route_length=length,
        )
        output.unit.private(f"const BsPaths paths{output.suffix}", values)
        output.set_up.append(f"bs_begin_paths(&paths{output.suffix});")
        return tables

    def _most_walkers(self) -> int:
        population = self._population
        walkers = [actor for actor in population.everyone if population.does(actor, ops.Walk)]
        spawned = any(map(population.is_model, walkers))
        return len(walkers) + (population.spawn_room if spawned else 0)

    def is_at(self, where: Cell | str, actor: str) -> str | None:
        """The condition that the C pointer `actor` is on a cell, or on a map object."""
        if self._map is None:
            return None
        if isinstance(where, str):
            runs = cell_runs(Area(where, list(self._view.maps.values())).cells(self._map))
        else:
            runs = cell_runs([where])
        tests = [f"bs_outside({actor})"] if where == OUTSIDE else []
        if runs:
            if where not in self._areas:
                self._areas[where] = name = f"area{self._output.suffix}_{len(self._areas)}"
                self._output.unit.private(f"const BsCellRun {name}[]", filled([*map(braces, runs)]))
            test = "bs_over_cells" if isinstance(where, str) else "bs_on_cells"
            tests.append(f"{test}({actor}, {self._areas[where]}, {len(runs)})")
        return " || ".join(tests) or None
