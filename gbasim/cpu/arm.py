"""The ARM instruction set: from an opcode to its instruction (data sheet, chapter 4)."""

from beamcore.jit import inlined, kernel
from gbasim.cpu import arm_data, arm_decode, arm_transfers
from gbasim.cpu.alu import ALWAYS, passes, signed
from gbasim.cpu.exceptions import software_interrupt, undefined_instruction
from gbasim.cpu.modes import LR, PC
from gbasim.cpu.pipeline import exchange, instruction_address, jump
from gbasim.cpu.polling import branch
from gbasim.cpu.shifter import ASR, LSL, LSR, ROR, shift_by_immediate
from gbasim.system.bios.calls import CALL_OPCODE, run_call
from gbasim.system.state import BIOS_SIZE, WORD, State


@kernel
def _undefined(c: State, op: int) -> None:
    """Our BIOS has one undefined opcode, with which it hands a call to a kernel."""
    if op == CALL_OPCODE and instruction_address(c) < BIOS_SIZE:
        run_call(c)
    else:
        undefined_instruction(c)


@inlined
def execute_arm(c: State, op: int) -> None:
    if op >> 28 != ALWAYS and not passes(c, op >> 28):
        return
    kind = arm_decode.kind_of(op)
    if kind == arm_decode.DATA_IMMEDIATE:
        arm_data.data_immediate(c, op)
    elif kind == arm_decode.DATA_LSL:
        arm_data.data_shifted(c, op, LSL)
    elif kind == arm_decode.DATA_LSR:
        arm_data.data_shifted(c, op, LSR)
    elif kind == arm_decode.DATA_ASR:
        arm_data.data_shifted(c, op, ASR)
    elif kind == arm_decode.DATA_ROR:
        arm_data.data_shifted(c, op, ROR)
    elif kind == arm_decode.DATA_SHIFTED_BY_REGISTER:
        arm_data.data_shifted_by_register(c, op)
    elif kind == arm_decode.MRS:
        arm_data.move_from_status(c, op)
    elif kind == arm_decode.MSR:
        arm_data.move_to_status(c, op)
    elif kind == arm_decode.MULTIPLY:
        arm_data.multiply(c, op)
    elif kind == arm_decode.MULTIPLY_LONG:
        arm_data.multiply_long(c, op)
    elif kind == arm_decode.SWAP:
        arm_transfers.swap(c, op)
    elif kind == arm_decode.HALFWORD_TRANSFER:
        arm_transfers.halfword_transfer(c, op)
    elif kind == arm_decode.TRANSFER:
        arm_transfers.single_transfer(c, op, op & 0xFFF)
    elif kind == arm_decode.TRANSFER_SHIFTED:
        offset, _ = shift_by_immediate(op >> 5 & 3, c.r[op & 15], op >> 7 & 31, c.carry)
        arm_transfers.single_transfer(c, op, offset)
    elif kind == arm_decode.BLOCK_TRANSFER:
        arm_transfers.block_transfer(c, op)
    elif kind == arm_decode.B:
        branch(c, 4 * signed(op, 24), 4)
    elif kind == arm_decode.BL:
        c.r[LR] = c.r[PC] - 4 & WORD
        jump(c, c.r[PC] + 4 * signed(op, 24))
    elif kind == arm_decode.BX:
        exchange(c, c.r[op & 15])
    elif kind == arm_decode.SWI:
        software_interrupt(c)
    else:
        _undefined(c, op)
