"""Names of actors, types and variables that a scenario uses, and that match nothing.

Without a script, the tables tell all that can exist. A script can make any name, so then a name
is watched, and reported at the end of the run if it never appeared.
"""

from collections.abc import Callable, Mapping
from difflib import get_close_matches

from beamcore.errors import InputError, did_you_mean
from scenarios.context import RunContext
from scenarios.format.scanner import Key
from scenarios.notices import MAX_NOTICES

REMEMBERED_TAGS = 500  # to suggest; a script can make up names without end
TYPO_SIMILARITY = 0.75  # an unread variable this similar to a real one is taken for a typo


class Names:
    """`variables_of` gives the variables of each live actor that has a name or type."""

    def __init__(self, context: RunContext, variables_of: Callable[[str], list[Mapping]]) -> None:
        self._context, self._scenario = context, context.source.scenario
        self._variables_of = variables_of
        self._scripted = bool(self._scenario.script_files)
        self._known = context.plan.variables_by_tag()
        self._seen: dict[str, None] = {}
        self._unseen: dict[str, bool] = {}  # with whether to report it
        self._unset: dict[tuple[str, str], Key] = {}

    def expect_actor(self, tag: str, also: tuple[str, ...] = ()) -> None:
        """Refuse a name or type that no actor can ever have. With a script, any is possible."""
        if tag in self._known or tag in also:
            return
        template = self._scenario.templates.get(tag)
        if template and template.type:
            self._context.notices.add(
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

    def note_tag(self, tag: str) -> None:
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
        reads = list(self._context.plan.variable_reads())
        for key, owner, variable in reads:
            if variable not in self._known.get(owner, ()):
                self._unset.setdefault((owner, variable), key)
        if not self._scripted:
            self.report()
        read = {variable for _, _, variable in reads}
        self._check_writes(read.union(*(entry.vars for entry in self._scenario.expect)))

    def _check_writes(self, read: set[str]) -> None:
        """Writing makes a variable, so a typo shows as an unread one that is like a real one."""
        tables = [*self._scenario.actors.values(), *self._scenario.templates.values()]
        written = {name: key for key, _, name in self._context.plan.variable_writes()}
        real = read.intersection(written).union(*(table.vars for table in tables))
        unread = [(name, key) for name, key in written.items() if name not in real]
        for name, key in unread[:MAX_NOTICES]:
            if near := get_close_matches(name, sorted(real), 1, TYPO_SIMILARITY):
                cause = f'no table declares or reads the variable "{name}"'
                self._notice(key, cause, did_you_mean(name, near))

    def unwatch_set_variables(self) -> None:
        """Stop watching the variables that a script has made by now."""
        if not self._unset:
            return
        for owner, variable in list(self._unset):
            if any(variable in variables for variables in self._variables_of(owner)):
                del self._unset[owner, variable]

    def report(self) -> None:
        """Give a notice for each name that has matched nothing so far."""
        self.unwatch_set_variables()
        for tag in [tag for tag, wanted in self._unseen.items() if wanted][:MAX_NOTICES]:
            fix = did_you_mean(tag, self.tags())
            self._context.notices.add(f'There is no actor or type "{tag}" in any frame. {fix}')
        for (owner, variable), key in list(self._unset.items())[:MAX_NOTICES]:
            if not self.never_seen(owner):
                self._report_variable(key, owner, variable)
        self._unset.clear()

    def _report_variable(self, key: Key, owner: str, variable: str) -> None:
        live = self._variables_of(owner)
        if live or owner in self._known:
            names = {*self._known.get(owner, ()), *(str(name) for each in live for name in each)}
            fix = did_you_mean(variable, sorted(names))
            self._notice(key, f'"{owner}" never has a variable "{variable}"', fix)
        else:
            cause = f'no actor or type "{owner}" has a variable "{variable}"'
            self._notice(key, cause, did_you_mean(owner, self.tags()))

    def _notice(self, key: Key, cause: str, fix: str) -> None:
        place = self._context.source.locations.describe(key)
        self._context.notices.add(f"At {place}: {cause}. {fix}")
