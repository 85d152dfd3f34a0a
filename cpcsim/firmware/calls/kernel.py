"""The kernel's calls: commands, and the lists of events. `events.asm` kicks and runs them."""

from cpcsim.firmware import addresses as at
from cpcsim.firmware import chains, jump_block
from cpcsim.firmware.jump_block import routine
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers

_COUNT, _CLASS = 2, 3  # of an event block, after its link
_ASYNCHRONOUS = 0x80
_MAX_KICKS, _DISARMED = 0x7F, 0xC0
_EVENTS_DISABLED = 0x20  # as a priority, it is above every normal event's and below express ones'
_DISC_WORKSPACE_BYTES = 0x504


@routine(0xBCC8, time=900)
def choke_off(firmware: Packs, r: Registers) -> None:
    firmware.write(at.ASYNC_QUEUE, bytes(at.TIME - at.ASYNC_QUEUE))
    firmware.write(at.FLYBACK_LIST, bytes(at.TICKER_DIVIDER - at.FLYBACK_LIST))
    firmware.write(at.SYNC_QUEUE, bytes(at.RAM_SELECTION - at.SYNC_QUEUE))
    firmware.commands.forget()
    r.bc, r.de = 0xFF, 0xC006  # BASIC is the foreground ROM


@routine(0xBCCB, time=2000)
def rom_walk(firmware: Packs, r: Registers) -> None:
    r.hl -= _DISC_WORKSPACE_BYTES


@routine(0xBCCE, time=1000)
def init_back(firmware: Packs, r: Registers) -> None:
    r.carry = r.c == jump_block.DISC_ROM
    if r.carry:
        r.hl -= _DISC_WORKSPACE_BYTES


@routine(0xBCD1)
def log_ext(firmware: Packs, r: Registers) -> None:
    firmware.write_word(r.hl + 2, r.bc)
    chains.add(firmware, at.COMMAND_LIST, r.hl)
    firmware.commands.forget()


@routine(0xBCD4, time=3000)
def find_command(firmware: Packs, r: Registers) -> None:
    name = next(chains.names(firmware, r.hl), "")
    if (address := firmware.commands.find(name)) is not None:
        r.hl, r.c, r.carry = address, 0xFF, True
    elif name in jump_block.COMMANDS:
        r.hl, r.c, r.carry = jump_block.COMMANDS[name], jump_block.DISC_ROM, True
    else:
        r.carry = False


def _init_event(firmware: Packs, block: int, r: Registers) -> None:
    firmware.write(block + _COUNT, bytes([0, r.b, r.e, r.d, r.c]))


@routine(0xBCEF)
def init_event(firmware: Packs, r: Registers) -> None:
    _init_event(firmware, r.hl, r)
    r.hl += 7


def _list_calls(first_entry: int, head: int) -> None:
    """Register the NEW, ADD and DEL calls of a list."""

    @routine(first_entry, time=70)
    def new(firmware: Packs, r: Registers) -> None:
        _init_event(firmware, r.hl + 2, r)
        chains.add(firmware, head, r.hl)

    routine(first_entry + 3, time=40)(lambda firmware, r: chains.add(firmware, head, r.hl))
    routine(first_entry + 6, time=40)(lambda firmware, r: chains.remove(firmware, head, r.hl))


_list_calls(0xBCD7, at.FLYBACK_LIST)
_list_calls(0xBCE0, at.FAST_TICKER_LIST)


@routine(0xBCE9, time=60)
def add_ticker(firmware: Packs, r: Registers) -> None:
    firmware.write(r.hl + 2, bytes([r.e, r.d, r.c, r.b]))
    chains.add(firmware, at.TICKER_LIST, r.hl)


@routine(0xBCEC, time=50)
def del_ticker(firmware: Packs, r: Registers) -> None:
    r.carry = chains.remove(firmware, at.TICKER_LIST, r.hl)
    if r.carry:
        r.de = firmware.read_word(r.hl + 2)


@routine(at.QUEUE_SYNCHRONOUS, time=0)
def queue_synchronous(firmware: Packs, r: Registers) -> None:
    """The queue is in order of priority, which is the order of the classes."""
    before, priority = at.SYNC_QUEUE, firmware.peek(r.hl + _CLASS)
    for block in chains.blocks(firmware, at.SYNC_QUEUE):
        if firmware.peek(block + _CLASS) >= priority:
            before = block
    if r.hl not in chains.blocks(firmware, at.SYNC_QUEUE):
        chains.add(firmware, before, r.hl)


def kick_later(firmware: Packs, block: int) -> None:
    """Kick an event from outside the Z80. An asynchronous one runs in the next interrupt."""
    kicks = firmware.peek(block + _COUNT)
    if kicks < _MAX_KICKS:
        firmware.poke(block + _COUNT, kicks + 1)
    if not kicks and firmware.peek(block + _CLASS) & _ASYNCHRONOUS:
        chains.add(firmware, at.ASYNC_QUEUE, block)
    elif not kicks:
        queue_synchronous(firmware, Registers(hl=block))


@routine(0xBCF5)
def sync_reset(firmware: Packs, r: Registers) -> None:
    firmware.write(at.SYNC_QUEUE, bytes(3))


@routine(0xBCF8, time=50)
def del_synchronous(firmware: Packs, r: Registers) -> None:
    disarm_event(firmware, r)
    chains.remove(firmware, at.SYNC_QUEUE, r.hl)


@routine(0xBCFB, time=40)
def next_sync(firmware: Packs, r: Registers) -> None:
    block, current = firmware.read_word(at.SYNC_QUEUE), firmware.peek(at.SYNC_PRIORITY)
    r.carry = block > 0xFF and firmware.peek(block + _CLASS) > current
    if r.carry:
        r.hl, r.a = block, current
        firmware.poke(at.SYNC_PRIORITY, firmware.peek(block + _CLASS))
        chains.remove(firmware, at.SYNC_QUEUE, block)


@routine(0xBD01)
def done_sync(firmware: Packs, r: Registers) -> None:
    firmware.poke(at.SYNC_PRIORITY, r.a)
    kicks = firmware.peek(r.hl + _COUNT)
    if 0 < kicks <= _MAX_KICKS:
        firmware.poke(r.hl + _COUNT, kicks - 1)
        if kicks > 1:
            queue_synchronous(firmware, r)


@routine(0xBD04, time=0)
def event_disable(firmware: Packs, r: Registers) -> None:
    firmware.poke(at.SYNC_PRIORITY, firmware.peek(at.SYNC_PRIORITY) | _EVENTS_DISABLED)


@routine(0xBD07, time=0)
def event_enable(firmware: Packs, r: Registers) -> None:
    firmware.poke(at.SYNC_PRIORITY, firmware.peek(at.SYNC_PRIORITY) & ~_EVENTS_DISABLED)


@routine(0xBD0A, time=0)
def disarm_event(firmware: Packs, r: Registers) -> None:
    firmware.poke(r.hl + _COUNT, _DISARMED)
