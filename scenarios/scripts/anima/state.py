"""The state of a running Anima program."""

from collections import defaultdict, deque

from scenarios.backends.cpc.scene import CpcScene
from scenarios.scripts.anima.background import Background
from scenarios.scripts.anima.sprites import Sprites

MAX_INTEGER = 0x7FFF_FFFF
MAX_INDEX = 32_767  # of E1() to E5()
MAX_GOSUBS = 10_000
MAX_BUFFERED_KEYS = 4096
USER_ARRAYS = ("e1", "e2", "e3", "e4", "e5")


class State:
    """`budget` is how many more statements may run in this frame. PAUSE and END set it to 0."""

    def __init__(self, scene: CpcScene) -> None:
        self.sprites = Sprites(scene.world)
        self.background = Background(scene)
        self.random = scene.world.random
        self.variables: dict[str, int] = defaultdict(int)
        self.arrays = {name: [0] * (MAX_INDEX + 1) for name in USER_ARRAYS}
        self.returns: list[int] = []
        self.keys: deque[int] = deque(maxlen=MAX_BUFFERED_KEYS)
        self.frames_since_key_read = MAX_INTEGER
        self.budget = 0
        self.waiting = 0  # ticks
        self.ended = False
