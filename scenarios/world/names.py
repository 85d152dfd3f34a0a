"""Names of actors, types and variables that a scenario uses, and that match nothing.

Without a script, the tables tell all that can exist. A script can make any name, so then a name
is watched, and reported at the end of the run if it never appeared.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING

from beamcore.errors import InputError, did_you_mean
from scenarios.format.actions import ActionTable, EventTable
from scenarios.format.locations import Key
from scenarios.format.scenario import Scenario
from scenarios.format.scene import ActorTable
from scenarios.notices import MAX_NOTICES
from scenarios.world.text import FIELD

if TYPE_CHECKING:
    from scenarios.world.world import World

SELF, OTHER = "self", "other"
REMEMBERED_TAGS = 500  # to suggest; a script can make up names without end
ALIKE = 0.75  # how like another a variable that is only written must be, to be taken for a slip


class Names:
    def __init__(self, world: World) -> None:
        self._world, self._scenario = world, world.source.scenario
        self._scripted = bool(self._scenario.script_files)
        #: Each name and type that the tables can give an actor, with the variables it can have.
        self._known = _variables_by_tag(self._scenario)
        self._seen: dict[str, None] = {}
        self._unseen: dict[str, bool] = {}  # with whether to report it
        self._unset: dict[tuple[str, str], Key] = {}

    def expect_actor(self, tag: str, also: tuple[str, ...] = ()) -> None:
        """Refuse a name or type that no actor can come to have."""
        if tag in self._known or tag in also:
            return
        template = self._scenario.templates.get(tag)
        if template and template.type:
            self._world.notices.add(
                f'"{tag}" is a template, and its actors go by their type. '
                f'Did you mean "{template.type}"?'
            )
        elif not self._scripted:
            fix = did_you_mean(tag, [*self._known, *also])
            raise InputError(f'there is no actor or type "{tag}"', fix=fix)
        elif template is None:
            self._unseen[tag] = True

    def watch(self, tag: str) -> None:
        """Have `never_seen` answer for this name or type."""
        if tag not in self._known:
            self._unseen.setdefault(tag, False)

    def seen(self, tag: str) -> None:
        """Note that an actor has this name or type."""
        self._unseen.pop(tag, None)
        if len(self._seen) < REMEMBERED_TAGS and tag and "#" not in str(tag):
            self._seen[str(tag)] = None

    def never_seen(self, tag: str) -> bool:
        return tag in self._unseen

    def tags(self) -> list[str]:
        """The names and types to suggest."""
        return [*self._known, *self._seen]

    def check_variables(self) -> None:
        """Report, or else watch, each variable that is read and that no table sets."""
        reads = list(_reads(self._scenario))
        for key, owner, variable in reads:
            if variable not in self._known.get(owner, ()):
                self._unset.setdefault((owner, variable), key)
        if not self._scripted:
            self.report()
        read = {variable for _, _, variable in reads}
        self._check_writes(read.union(*(entry.vars for entry in self._scenario.expect)))

    def _check_writes(self, read: set[str]) -> None:
        """Writing makes a variable, so a slip there shows as an unread twin of a real one."""
        tables = [*self._scenario.actors.values(), *self._scenario.templates.values()]
        written = {name: key for key, _, name in _writes(self._scenario)}
        real = read.intersection(written).union(*(table.vars for table in tables))
        for name, key in [it for it in written.items() if it[0] not in real][:MAX_NOTICES]:
            if near := get_close_matches(name, sorted(real), 1, ALIKE):
                cause = f'no table declares or reads the variable "{name}"'
                self._notice(key, cause, did_you_mean(name, near))

    def look(self) -> None:
        """Stop watching the variables that a script has made by now."""
        for owner, variable in list(self._unset):
            if any(variable in actor.vars for actor in self._world.actors.tagged(owner)):
                del self._unset[owner, variable]

    def report(self) -> None:
        """Give a notice for each name that has matched nothing so far."""
        self.look()
        for tag in [tag for tag, wanted in self._unseen.items() if wanted][:MAX_NOTICES]:
            fix = did_you_mean(tag, self.tags())
            self._world.notices.add(f'There is no actor or type "{tag}" in any frame. {fix}')
        for (owner, variable), key in list(self._unset.items())[:MAX_NOTICES]:
            if not self.never_seen(owner):
                self._report_variable(key, owner, variable)
        self._unset.clear()

    def _report_variable(self, key: Key, owner: str, variable: str) -> None:
        actors = self._world.actors.tagged(owner)
        if actors or owner in self._known:
            names = {*self._known.get(owner, ()), *(str(it) for a in actors for it in a.vars)}
            fix = did_you_mean(variable, sorted(names))
            self._notice(key, f'"{owner}" never has a variable "{variable}"', fix)
        else:
            cause = f'no actor or type "{owner}" has a variable "{variable}"'
            self._notice(key, cause, did_you_mean(owner, self.tags()))

    def _notice(self, key: Key, cause: str, fix: str) -> None:
        place = self._world.source.locations.describe(key)
        self._world.notices.add(f"At {place}: {cause}. {fix}")


def _variables_by_tag(scenario: Scenario) -> dict[str, set[str]]:
    written: dict[str, set[str]] = defaultdict(set)
    for _, owner, variable in _writes(scenario):
        written[owner].add(variable)
    kinds = [([name, table.type], table) for name, table in scenario.actors.items()]
    kinds += [([table.type], table) for table in scenario.templates.values()]
    for action in scenario.actions:
        if action.spawn:
            table = scenario.templates.get(action.spawn) or ActorTable()
            kinds.append(([table.type or action.spawn, action.name or ""], table))
    known: dict[str, set[str]] = {}
    for tags, table in kinds:
        variables = set(table.vars).union(*(written[tag] for tag in tags if tag))
        for tag in filter(None, tags):
            known.setdefault(tag, set()).update(variables)
    return known


def _actions(scenario: Scenario) -> Iterator[tuple[Key, ActionTable]]:
    for section in "timeline", "keys", "events":
        for number, action in enumerate(getattr(scenario, section)):
            yield (section, number), action


def _owner(tag: str | None, action: ActionTable) -> str:
    """The name or type that an action means, where an event may say "self" or "other"."""
    if isinstance(action, EventTable) and tag in (None, SELF, OTHER):
        tag = action.touches if tag == OTHER else action.who
    return tag or ""


def _subject(action: ActionTable, scenario: Scenario) -> str:
    """The name or type whose variables an action sets."""
    if action.spawn:
        template = scenario.templates.get(action.spawn)
        return (template and template.type) or action.spawn
    return _owner(action.actor, action)


def _reads(scenario: Scenario) -> Iterator[tuple[Key, str, str]]:
    """The place, the owner and the name of each variable that a text or a `needs` reads."""
    for name, text in scenario.texts.items():
        for owner, variable in FIELD.findall(text.say):
            yield ("texts", name, "say"), owner, variable
    for key, action in _actions(scenario):
        for owner, variable in FIELD.findall(action.say or ""):
            yield (*key, "say"), owner, variable
        owner, dot, variable = (action.needs or "").rpartition(".")
        if dot:
            yield (*key, "needs"), _owner(owner, action), variable


def _writes(scenario: Scenario) -> Iterator[tuple[Key, str, str]]:
    for key, action in _actions(scenario):
        for verb in "set", "add":
            for variable in getattr(action, verb):
                yield (*key, verb), _subject(action, scenario), variable
        if action.prompt:
            owner, _, variable = action.prompt.rpartition(".")
            yield (*key, "prompt"), owner, variable
