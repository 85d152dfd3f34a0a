"""The serial EEPROM, of 512 bytes or 8 KB: a bit per access, highest first, as GBATEK gives it.

A request is two bits of command, a block's number, 64 bits of data if it is a write, and a stop
bit. The number has 6 bits or 14, and nothing in a ROM says which. So a request is decoded when the
game turns to reading, for the reply or to see that the write is done: then its length tells.
"""

from beamcore.jit import inlined, kernel
from gbasim.system.cartridge.chips import LARGE_EEPROM_SIZE, SMALL_EEPROM_SIZE
from gbasim.system.cartridge.saves import store
from gbasim.system.state import State

WRITE, READ = 0b10, 0b11
COMMAND_BITS, DATA_BITS, STOP_BITS = 2, 64, 1
SHORT_ADDRESS_BITS, LONG_ADDRESS_BITS = 6, 14
REPLY_BITS = 4 + DATA_BITS  # the first four mean nothing
BLOCK_SIZE = 8
BLOCK_MASK = LARGE_EEPROM_SIZE // BLOCK_SIZE - 1
REQUEST_MASK = 127
WRITE_CYCLES = 108_368


@kernel
def _bits(c: State, start: int, count: int) -> int:
    value = 0
    for index in range(start, start + count):
        value = value << 1 | c.eeprom_request[index & REQUEST_MASK]
    return value


@inlined
def _address_bits(c: State) -> int:
    """The length of the block's number, if the request has all come."""
    data_bits = DATA_BITS if _bits(c, 0, COMMAND_BITS) == WRITE else 0
    return c.eeprom_received - COMMAND_BITS - data_bits - STOP_BITS


@kernel
def _finish_request(c: State) -> None:
    command, address_bits = _bits(c, 0, COMMAND_BITS), _address_bits(c)
    c.eeprom_received = 0
    if address_bits == LONG_ADDRESS_BITS:
        c.eeprom_size = LARGE_EEPROM_SIZE
    elif address_bits != SHORT_ADDRESS_BITS:
        return
    elif c.eeprom_size == 0:
        c.eeprom_size = SMALL_EEPROM_SIZE
    c.eeprom_block = _bits(c, COMMAND_BITS, address_bits) & BLOCK_MASK
    if command == READ:
        c.eeprom_unread = REPLY_BITS
        return
    for n in range(BLOCK_SIZE):
        store(c, c.eeprom_block * BLOCK_SIZE + n, _bits(c, COMMAND_BITS + address_bits + 8 * n, 8))
    c.eeprom_ready_at = c.cycle + WRITE_CYCLES


@kernel
def write_eeprom(c: State, value: int) -> None:
    """Send the chip bit 0 of `value`."""
    c.eeprom_unread = 0
    if c.eeprom_received == 0 and value & 1 == 0:  # both commands start with a 1
        return
    c.eeprom_request[c.eeprom_received & REQUEST_MASK] = value & 1
    c.eeprom_received = (c.eeprom_received + 1) & REQUEST_MASK
    # Some games wait out a write without reading, so finish as soon as the length is certain.
    small = c.eeprom_size == SMALL_EEPROM_SIZE and _bits(c, 0, COMMAND_BITS) == WRITE
    if _address_bits(c) == (SHORT_ADDRESS_BITS if small else LONG_ADDRESS_BITS):
        _finish_request(c)


@kernel
def read_eeprom(c: State) -> int:
    """The next bit of a reply, or else whether the chip is ready."""
    if c.eeprom_received:
        _finish_request(c)
    if c.eeprom_unread == 0:
        return 1 if c.cycle >= c.eeprom_ready_at else 0
    c.eeprom_unread -= 1
    if c.eeprom_unread >= DATA_BITS:
        return 0
    byte = (c.eeprom_block & BLOCK_MASK) * BLOCK_SIZE + (7 - (c.eeprom_unread >> 3) & 7)
    return (c.save[byte] >> (c.eeprom_unread & 7)) & 1
