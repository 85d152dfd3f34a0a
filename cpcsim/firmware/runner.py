"""Runs machine code under our firmware: BASIC's calls, the ROM's entries, and interrupts.

BASIC runs on the host, ahead of the machine. The Z80 follows it in a HALT loop, where it takes
the interrupts, and whatever time those take beyond the firmware's own is added to BASIC's.
"""

from collections.abc import Callable, Sequence

from beamcore.errors import InputError
from cpcsim.cpu import Z80, Stop
from cpcsim.disc.controller import Controller
from cpcsim.firmware import addresses as at
from cpcsim.firmware import entries, jump_block, rom
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers
from cpcsim.hardware import FRAME_CYCLES, GATE_ARRAY, RAM_BYTES, SET_MODE
from cpcsim.waits import Waiting, wait_while
from cpcsim.work_clock import FIRMWARE_SLOWDOWN

_BASIC_STACK = 0xBFF8
_MAX_ARGUMENTS = 32
_INTERRUPT_SHARE = 1 - 1 / FIRMWARE_SLOWDOWN
_MAX_CREDIT = 2000  # the firmware's own interrupts are uneven, by less than this
_DELAY_OVERHEAD, _DELAY_STEP, _MAX_DELAY_STEPS = 20, 7, 0xFFFF
_TIME_UP = Stop.TIME  # the usual stop: an enum's members are slow to look up
_ENTRIES = {entries.rom_address(entry): entry for entry in entries.NAMES}


class Runner:
    """The Z80, from the first time that a program needs it."""

    def __init__(self, firmware: Packs) -> None:
        self._firmware, self._clock = firmware, firmware.clock
        self._machine = machine = firmware.clock.machine
        self._ram = machine.ram.data
        self.cpu = cpu = Z80(machine)
        self._traps = cpu.traps.data
        #: Whether the Z80 is inside a call.
        self.busy = False
        #: The address of the latest call.
        self.called = 0
        #: The cycle and the time in HALT from which BASIC is yet to be charged, after a pause.
        self.paused_wait: tuple[int, int] | None = None
        #: Whether machine code has reset the computer, which ends the run.
        self.was_reset = False
        self._debt = 0.0  # microseconds of events that BASIC has not been charged for
        self._timer_at_tick = b""
        disc = firmware.drive.disc
        self._controller = Controller(disc) if disc.tracks else None
        cpu.disc_status = self._controller.status if self._controller else 0
        roms = rom.build()
        self._idle, self._returned = roms.labels["IDLE"], roms.labels["RETURNED"]
        self._delay, self._return = roms.labels["DELAY"], roms.labels["DELAY_END"]
        cpu.lower_rom[:], cpu.upper_rom[:] = roms.lower, roms.upper
        cpu.lower_rom_traps[:], cpu.upper_rom_traps[:] = ~roms.is_code, True
        machine.load(0, roms.lower[: at.USER_RESTART])
        for address, code in roms.kernel:
            machine.load(address, code)
        address, code = roms.kernel[-1]
        self._idle_code = bytes(code[self._idle - address :])  # to the end of the kernel
        machine.write(at.TICKER_DIVIDER, 1)
        firmware.hand_over_timer()
        firmware.screen.send_mode = self.send_mode
        cpu.im, cpu.interrupt_pending = 1, False
        self._park()

    def call(self, address: int, arguments: Sequence[int], a: int | None = None) -> Waiting:
        """Enter with IX pointing at the last argument, DE its value, and A their count or `a`."""

        def prepare() -> None:
            cpu = self.cpu
            for argument in arguments:
                cpu.push(argument)
            cpu.ix, cpu.a = cpu.sp, len(arguments) if a is None else a
            cpu.bc = (_MAX_ARGUMENTS - len(arguments)) << 8 | 0xFF
            cpu.de = arguments[-1] if arguments else address
            cpu.push(self._returned)
            self._traps[self._returned] = True

        return self._run_from(address, prepare)

    def start(self, address: int) -> Waiting:
        def prepare() -> None:
            self._firmware.restore_entries(entries.START, entries.END)
            self.cpu.hl, self.cpu.c = address, 0xFF
            self.cpu.traps[self._returned] = False

        return self._run_from(at.START_PROGRAM, prepare)

    def follow_basic(self) -> bool:
        """Take the interrupts up to BASIC's time. False if the frame ends or pauses first."""
        clock, firmware, now = self._clock, self._firmware, self._machine.cycle
        while now < (until := firmware.limit) and not self.was_reset:
            if firmware.paused:
                return False
            if now < clock.time:
                now = self._wait(now, clock.time if clock.time < until else until)
            elif 0 <= self.cpu.pc - self._idle <= 1 and not self.paused_wait:  # in the HALT loop
                return True
            else:  # in the middle of an interrupt
                self._traps[self._idle : self._idle + 2] = b"\1\1"
                try:
                    now = self._wait(now, until)
                finally:
                    self._traps[self._idle : self._idle + 2] = b"\0\0"
        clock.time = max(clock.time, now)
        return False

    def send_mode(self, mode: int) -> None:
        """The mode shares a register with the ROM switches, so it goes by way of C'."""
        machine = self._machine
        roms_off = (not machine.lower_rom_enabled) << 2 | (not machine.upper_rom_enabled) << 3
        machine.out(GATE_ARRAY, 0x80 | roms_off | mode)
        self.cpu.bc2 = self.cpu.bc2 & ~3 | mode

    def _park(self) -> None:
        cpu, mode = self.cpu, self._machine.mode if self.busy else self._firmware.screen.mode
        cpu.pc, cpu.sp, cpu.iff1, cpu.iff2 = self._idle, _BASIC_STACK, 1, 1
        if not self.busy:
            cpu.bc2 = GATE_ARRAY | SET_MODE | mode
        elif self._machine.lower_rom_enabled or self._machine.upper_rom_enabled:
            cpu.bc2 |= SET_MODE
            self._machine.out(GATE_ARRAY, cpu.bc2 & 0xFF)
        self.busy = False

    def _wait(self, start: int, until: int) -> int:
        """Run the HALT loop, and charge BASIC for the events. Returns the cycle reached."""
        cpu, debt = self.cpu, self._debt
        start, halted = self.paused_wait or (start, cpu.halted_cycles)
        self._run_or_pause(until)
        end, waited = self._machine.cycle, self._firmware.screen.last_wait
        self.paused_wait = (start, halted) if self._firmware.paused else None
        if self.paused_wait:
            return end
        if elapsed := end - start:
            events = elapsed * (1 - _INTERRUPT_SHARE) - (cpu.halted_cycles - halted)
            events *= FIRMWARE_SLOWDOWN  # the time that is added has interrupts of its own
            if waited.stop > start:
                events *= 1 - max(min(waited.stop, end) - max(waited.start, start), 0) / elapsed
            debt += events
        if debt >= 1:
            self._clock.time += int(debt)
            debt %= 1
        self._debt = debt if debt > -_MAX_CREDIT else -_MAX_CREDIT
        return end

    def _run_from(self, address: int, prepare: Callable[[], None]) -> Waiting:
        """Once the Z80 has caught up with BASIC, call `prepare` and run until the code returns."""
        entered = False

        def is_running() -> bool:
            nonlocal entered
            if not entered:
                if not self.follow_basic():
                    return not self.was_reset
                prepare()
                self.cpu.pc, self.cpu.halted = address, 0
                self.busy, self.called, entered = True, address, True
            return self._run_call()

        return wait_while(is_running)

    def _run_call(self) -> bool:
        """Run the call on, to the frame's end or a pause. False if it is over."""
        while True:
            trapped = self._run_or_pause(self._firmware.limit)
            self._clock.time = self._machine.cycle
            if self.was_reset:
                return False
            if not trapped:
                return True
            if self._has_kernel():
                self._park()
                return False
            # The program has put code of its own where the call would return.
            self.cpu.traps[self._returned] = False

    def _has_kernel(self) -> bool:
        return self._ram[self._idle : self._idle + len(self._idle_code)] == self._idle_code

    def _run_or_pause(self, until: int) -> bool:
        firmware = self._firmware
        if until <= firmware.pause_at:
            return self._run(until)
        trapped = self._run(firmware.pause_at)
        is_early = self._machine.cycle < min(until, firmware.limit)
        trapped = trapped or (is_early and self._is_at_trap())
        firmware.paused = is_early and not trapped and not self.was_reset
        return trapped

    def _is_at_trap(self) -> bool:
        """Whether the Z80 would stop in RAM before it did anything more."""
        cpu, pc = self.cpu, self.cpu.pc
        is_free = not cpu.halted and not (cpu.iff1 and cpu.interrupt_pending)
        return is_free and bool(self._traps[pc]) and self._machine.ram_offset(pc) == pc

    def _run(self, until: int) -> bool:
        """Run to a cycle, serving the ROM's entries. True at a trap in RAM."""
        cpu, sound = self.cpu, self._firmware.sound
        while not self.was_reset:
            stop = cpu.run(until if until < sound.next_tick else sound.next_tick, to_frame=True)
            if sound.next_tick <= self._machine.cycle:
                self._tick_sound()
                if stop is Stop.TIME and self._machine.cycle < until:
                    continue
            if stop is _TIME_UP:
                break
            if stop is Stop.FRAME:  # which is early if the code has changed the CRTC's frame
                self._firmware.limit = min(self._firmware.limit, self._machine.cycle)
            if stop is Stop.DISC:
                self._serve_controller()
                continue
            if stop is not Stop.TRAP:
                break
            if not cpu.in_rom(cpu.pc):
                return True
            self._serve(cpu.pc)
        return False

    def _tick_sound(self) -> None:
        """The firmware's interrupt drives the queues, so they stand still when its timer does."""
        timer = bytes(self._ram[at.TIME : at.TIME + 2])
        if self.busy and timer == self._timer_at_tick:
            self._firmware.sound.skip_tick()
        else:
            self._firmware.sound.advance(self._machine.cycle)
        self._timer_at_tick = timer

    def _serve_controller(self) -> None:
        cpu, controller = self.cpu, self._controller
        try:
            if controller is None:
                fix = "It needs sectors to read: run the program from a .dsk image."
                raise InputError("uses the disc controller", fix=fix)
            if cpu.disc_written < 0:
                controller.read()
            else:
                controller.write(cpu.disc_written)
        except InputError as error:
            cause = f"the machine code at &{cpu.last_pc:04X} {error.cause}"
            raise InputError(cause, fix=error.fix) from None
        cpu.disc_status, cpu.disc_data = controller.status, controller.data

    def _serve(self, address: int) -> None:
        """Do a routine's work at once, and have the Z80 pass its time before it returns."""
        cpu, clock, now = self.cpu, self._clock, self._machine.cycle
        if address == at.RESET:
            self.was_reset = True
            return
        own = address in at.OWN_ENTRIES or address in jump_block.COMMANDS.values()
        routine = jump_block.ROUTINES.get(address if own else _ENTRIES.get(address, RAM_BYTES))
        if routine is None:
            raise self._missing(address)
        r = Registers(cpu.af, cpu.bc, cpu.de, cpu.hl, cpu.ix)
        basic = clock.time, clock.slowdown
        clock.time, clock.slowdown = now, 1.0  # the Z80 takes the interrupts for real
        try:
            waits = routine.action(self._firmware, r) is jump_block.WAIT
            duration = FRAME_CYCLES if waits else clock.time - now + routine.time
        finally:
            clock.time, clock.slowdown = basic
        if not waits:
            cpu.af, cpu.bc, cpu.de, cpu.hl, cpu.ix = r.af, r.bc, r.de, r.hl, r.ix
            cpu.pc = self._return  # a real RET, so that time passes whatever is on the stack
        steps = (duration - _DELAY_OVERHEAD) // _DELAY_STEP + 1
        for left in range(steps, 0, -_MAX_DELAY_STEPS):
            cpu.push(cpu.pc)
            cpu.push(min(left, _MAX_DELAY_STEPS))
            cpu.pc = self._delay

    def _missing(self, address: int) -> InputError:
        if entry := _ENTRIES.get(address):
            return entries.missing(entry)
        where = "the lower ROM"
        if address >= rom.ROM_BYTES:
            number = self._machine.upper_rom_number
            where = "the disc ROM" if number == jump_block.DISC_ROM else "BASIC's ROM"
        return InputError(
            f"the machine code at &{self.cpu.last_pc:04X} goes to &{address:04X} in {where}",
            fix="There is no Amstrad ROM: call the firmware through its jump block.",
        )
