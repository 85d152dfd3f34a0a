"""Jumps, conditions, subroutines and loops."""

from __future__ import annotations  # or each closure would evaluate and keep its own

from cpcsim import reals
from cpcsim.basic import costs, numbers
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.numbers import Number
from cpcsim.basic.parser import BYTE, NUMBER, STATEMENTS, Parser, compiles, nothing
from cpcsim.basic.stack import Call, Loop
from cpcsim.basic.state import Step
from cpcsim.basic.statements import interrupts
from cpcsim.basic.values import constant
from cpcsim.basic.variables import REAL, STRING


@compiles(STATEMENTS, "REM", "'", "DATA")
def _remark(parser: Parser) -> Step:
    text = parser.state.program.statements[parser.index].tokens[0].value
    parser.time += costs.SCAN_CHARACTER * len(text) + (costs.GOTO if parser.keyword == "'" else 0)
    return nothing


@compiles(STATEMENTS, "END", "NEW")
def _end(parser: Parser) -> Step:
    return parser.state.end


@compiles(STATEMENTS, "STOP")
def _stop(parser: Parser) -> Step:
    state, text = parser.state, parser.state.firmware.text

    def step() -> int:
        window = text.windows[0]
        window.tagged, window.enabled = False, True
        text.write(0, ("\r\n" if window.x > 1 else "") + f"Break in {state.line}")
        return state.end()

    return step


@compiles(STATEMENTS, "GOTO")
def _goto(parser: Parser) -> Step:
    parser.time += costs.GOTO
    return parser.target()


@compiles(STATEMENTS, "GOSUB")
def _gosub(parser: Parser) -> Step:
    parser.time += costs.GOSUB
    state, target, call = parser.state, parser.target(), Call(parser.index + 1)

    def step() -> int:
        index = target()
        state.stack.push(call)
        return index

    return step


@compiles(STATEMENTS, "RETURN")
def _return(parser: Parser) -> Step:
    parser.time += costs.RETURN
    state = parser.state

    def step() -> int:
        return_to, priority = state.stack.pop_call()
        if priority is not None:
            state.events.priority, state.events.enabled = priority, True
            state.request_poll()
        return return_to

    return step


@compiles(STATEMENTS, "ON")
def _on(parser: Parser) -> Step:
    if event := parser.accept(*interrupts.ON):
        return interrupts.ON[event.kind](parser)
    state, choice = parser.state, parser.argument(BYTE)
    call = Call(parser.index + 1) if parser.expect("GOTO", "GOSUB").kind == "GOSUB" else None
    targets = parser.listed(parser.target)
    parser.time += costs.ON + costs.SCAN_TOKEN * len(targets)

    def step() -> int | None:
        if not 1 <= (chosen := choice()) <= len(targets):
            return None
        index = targets[chosen - 1]()
        if call:
            state.stack.push(call)
        return index

    return step


@compiles(STATEMENTS, "IF")
def _if(parser: Parser) -> Step:
    parser.time += costs.IF
    clock, program, test = parser.state.clock, parser.state.program, parser.argument(NUMBER)
    parser.expect("THEN")
    otherwise = program.false_branch(parser.index)
    skipping = program.scan_time(parser.index + 1, otherwise)

    def step() -> int | None:
        if test():
            return None
        clock.time += int(skipping * clock.slowdown)
        return otherwise

    return step


@compiles(STATEMENTS, "ELSE")
def _else(parser: Parser) -> Step:
    """ELSE runs only when the THEN branch has ended, so it skips to the next line."""
    next_line = parser.state.program.line_after(parser.index)
    parser.time += parser.state.program.scan_time(parser.index + 1, next_line)
    return lambda: next_line


def _loop_end(parser: Parser, missing: Code) -> int:
    program = parser.state.program
    if parser.index not in program.loop_ends:
        raise Fault(missing, f"nothing closes this {parser.keyword}")
    return program.loop_ends[parser.index]


def _loop_finished(value: Number, limit: Number, step: Number) -> bool:
    return value > limit if step > 0 else value < limit if step < 0 else value == limit


@compiles(STATEMENTS, "FOR")
def _for(parser: Parser) -> Step:
    state, start, variable = parser.state, parser.index, parser.scalar()
    kind, counter = variable.name[-1], variable.values
    if kind == STRING:
        raise Fault(Code.TYPE_MISMATCH, "a loop cannot count with a string")
    parser.expect("=")
    first = parser.argument(kind)
    parser.expect("TO")
    limit = parser.argument(kind)
    stride = parser.argument(kind) if parser.accept("STEP") else parser.convert(constant(1), kind)
    end = _loop_end(parser, Code.NEXT_MISSING)
    parser.time += costs.FOR + costs.NEXT[kind == REAL] + state.program.scan_time(start + 1, end)
    closing = Parser(state, end)
    closing.take()
    if closing.at("name") and (name := closing.name()) != variable.name:
        line = state.program.statements[end].line
        raise Fault(Code.UNEXPECTED_NEXT, f"the loop counts {variable.name}, not {name}", line)

    def step() -> int | None:
        value, loop = first(), Loop(start, end, counter, limit(), stride())
        counter[0] = value
        state.stack.leave(end)
        if _loop_finished(value, loop.limit, loop.step):
            return end + 1
        state.stack.push(loop)
        return None

    return step


@compiles(STATEMENTS, "NEXT")
def _next(parser: Parser) -> Step:
    state, clock, end = parser.state, parser.state.clock, parser.index
    if parser.at("name"):
        parser.name()
        parser.time += costs.NEXT_NAME
    parser.time += costs.NEXT[0]

    def step() -> int | None:
        loop = state.stack.leave(end)
        if loop is None:
            raise Fault(Code.UNEXPECTED_NEXT, "the FOR that it belongs to is not open")
        start, _, counter, limit, stride = loop
        value = counter[0] + stride
        if type(value) is float:
            clock.spend(costs.NEXT[1] - costs.NEXT[0])
            if abs(value) > reals.LARGEST:
                raise Fault(Code.OVERFLOW)
            value = reals.real(value)
        elif not numbers.LOWEST <= value <= numbers.HIGHEST:
            raise Fault(Code.OVERFLOW, f"an integer cannot count to {value}")
        counter[0] = value
        if _loop_finished(value, limit, stride):
            return None
        state.stack.append(loop)
        return start + 1

    return step


@compiles(STATEMENTS, "WHILE")
def _while(parser: Parser) -> Step:
    state, start, test = parser.state, parser.index, parser.argument(NUMBER)
    loop = Loop(start, _loop_end(parser, Code.WEND_MISSING))
    searching = costs.WHILE_ENTRY + state.program.scan_time(start + 1, loop.end)
    parser.time += costs.WHILE

    def step() -> int | None:
        if not state.stack.leave(loop.end):
            state.clock.spend(searching)
        if not test():
            return loop.end + 1
        state.stack.push(loop)
        return None

    return step


@compiles(STATEMENTS, "WEND")
def _wend(parser: Parser) -> Step:
    state, end = parser.state, parser.index

    def step() -> int:
        loop = state.stack.leave(end)
        if loop is None:
            raise Fault(Code.UNEXPECTED_WEND, "the WHILE that it belongs to is not open")
        state.stack.append(loop)  # so that WHILE knows it need not search again
        return loop.start

    return step
