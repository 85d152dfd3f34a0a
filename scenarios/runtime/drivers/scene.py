"""A scene: actors, layers and a map, moved by the timeline, the keys, events and scripts."""

from collections.abc import Sequence

from beamcore.errors import InputError
from scenarios.backends import open_scene
from scenarios.backends.base import MachineScene
from scenarios.context import RunContext
from scenarios.runtime.drivers.base import Driver
from scenarios.runtime.timeline.timeline import Timeline
from scenarios.scripts import load_scripts, scene_rules
from scenarios.world.audit import find_bad_value


class SceneDriver(Driver):
    scene: MachineScene

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self.scene = open_scene(context, scene_rules(context.source.scenario))
        self.backend = self.scene.backend
        named = load_scripts(self.backend, self.scene)
        self.scripts = list(named.values())
        self._timeline = Timeline(self.scene, named)

    def begin_frame(self, due: Sequence[int]) -> None:
        world, timeline = self.scene.world, self._timeline
        world.drops.clear()
        timeline.play(due)
        super().begin_frame(due)
        try:
            world.advance()
            timeline.fire_events()
            world.move_camera()
            self.scene.present()
            for label in world.texts.values():
                if label.visible:
                    label.report(world.size, world.notices)
        except InputError as error:
            if error.file is None:
                error.file, error.place = world.source.path, f"frame {self._context.frame}"
            raise
        except Exception as error:
            if bad_value := find_bad_value(world):
                raise self._locate(bad_value) from error
            raise

    def report_unmatched(self) -> None:
        self.scene.world.names.report()

    def _locate(self, error: InputError) -> InputError:
        """Say where a bad value came from, as nearly as is known."""
        places = [place for script in self.scripts if (place := script.paused_at)]
        error.file, line = places[0] if len(places) == 1 else (self._context.source.path, None)
        frame = f"frame {self._context.frame}"
        error.place = f"before line {line}, {frame}" if line else frame
        return error
