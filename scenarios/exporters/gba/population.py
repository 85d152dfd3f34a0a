"""The actors that a scene can ever hold, and what its actions can do to each."""

from collections import defaultdict

from scenarios.exporters.folder import Notice
from scenarios.plan import operations as ops
from scenarios.plan.actions import Action
from scenarios.world.actors import Actor
from scenarios.world.world import World

MOST_SPAWNED, LEAST_SPAWNED = 256, 16  # at one time
# What the player's work arrays take of the console's 256 KB of EWRAM
ACTOR_MEMORY = 190 << 10
ACTOR_BYTES, VARIABLE_BYTES = 390, 16


def changes_map(world: World) -> bool:
    """Whether an action shows a map, if only to start the same one again."""
    actions = world.context.plan.actions
    return any(isinstance(block, ops.ShowMap) for action in actions for block in action.operations)


class Population:
    """`models` has an actor for each template, which stands for all that are spawned from it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.declared = world.actors.declared
        self.models: dict[str, Actor] = {}
        self._tagged: dict[str, dict[Actor, None]] = defaultdict(dict)
        self._steps: dict[Actor, list[ops.Operation]] = defaultdict(list)
        for actor in self.declared:
            self._add(actor, actor.name)
        blocks = [
            (action, block) for action in world.context.plan.actions for block in action.operations
        ]
        for _, spawn in blocks:
            if isinstance(spawn, ops.Spawn):
                if spawn.template not in self.models:
                    self.models[spawn.template] = world.actors.model(spawn.template)
                self._add(self.models[spawn.template], spawn.name)
                self._steps[self.models[spawn.template]] += spawn.operations
        if changes_map(world):
            for template in world.actors.placed:
                if template not in self.models:
                    self.models[template] = world.actors.model(template)
                    self._add(self.models[template], None)
        for action, block in blocks:
            if isinstance(block, ops.Select) and block.kind == "actor":
                for actor in self.selected(action, block.name):
                    self._steps[actor] += block.operations
        self.everyone = [*self.declared, *self.models.values()]
        variables = set().union(*world.context.plan.variables_by_tag().values())
        #: How many actors the console's memory holds.
        self.room = ACTOR_MEMORY // (ACTOR_BYTES + VARIABLE_BYTES * len(variables))
        spare = max(LEAST_SPAWNED, min(MOST_SPAWNED, self.room - len(self.declared)))
        self.spawn_room = spare if self.models else 0

    def report(self, notice: Notice) -> None:
        """Tell the user if the console's memory is short."""
        if len(self.declared) > self.room:
            notice(
                f"The scene has {len(self.declared):,} actors, and the console has memory for "
                f"about {self.room:,}, so the ROM may not link. Split the level."
            )
        elif 0 < self.spawn_room < MOST_SPAWNED:
            notice(f"The exported player has memory for {self.spawn_room} spawned actors.")

    def _add(self, actor: Actor, name: str | None) -> None:
        for tag in filter(None, (name, actor.type)):
            self._tagged[tag][actor] = None

    def tagged(self, tag: str) -> list[Actor]:
        return list(self._tagged[tag])

    def selected(self, action: Action, tag: str) -> list[Actor]:
        """The actors that a tag, "self" or "other" can stand for in an action."""
        return self.tagged(action.resolve_pronoun(tag))

    def is_model(self, actor: Actor) -> bool:
        return actor in self.models.values()

    def most(self, tag: str) -> int:
        """How many actors of a name or type there can be at one time."""
        declared = [actor for actor in self._tagged[tag] if not self.is_model(actor)]
        return len(declared) + (self.spawn_room if len(declared) < len(self._tagged[tag]) else 0)

    def does(self, actor: Actor, kind: type[ops.Operation]) -> bool:
        """Whether any action applies an operation of this kind to the actor."""
        return any(isinstance(step, kind) for step in self._steps[actor])

    def values_set(self, actor: Actor, key: str) -> list[object]:
        steps = self._steps[actor]
        return [s.value for s in steps if isinstance(s, ops.SetProperty) and s.name == key]

    def sheets(self, actor: Actor) -> set[str]:
        """The sheets whose images the actor can come to show."""
        world = self._world
        images = [name for name in self.values_set(actor, "image") if isinstance(name, str)]
        sheets = {world.catalogue.image(name).sheet for name in images}
        sheets |= {actor.picture.sheet} if actor.picture else set()
        names = [actor.playing, *actor.gaits.values()]
        names += [step.animation for step in self._steps[actor] if isinstance(step, ops.Play)]
        played = world.animations.reachable(filter(None, names), actor.sheet)
        return sheets | {step.image.sheet for animation in played for step in animation.steps}
