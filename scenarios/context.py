"""What every part of a run shares, whichever driver it has."""

import random

from scenarios.format.reader import Source
from scenarios.inputs import Keys
from scenarios.notices import Notices
from scenarios.plan.plan import Plan


class RunContext:
    def __init__(self, source: Source, save: bytes | None = None) -> None:
        self.source = source
        #: What a cartridge's save memory holds at the start, if it is not blank.
        self.save = save
        self.plan = Plan(source)
        #: The number of the frame being made. Only the runner changes it.
        self.frame = 0
        self.keys = Keys()
        self.random = random.Random(source.scenario.seed)
        self.notices = Notices()
        for notice in source.notices:
            self.notices.add(notice)
