"""The directives that make bytes or say where they go. WinAPE's help gives their meanings."""

from collections.abc import Callable
from pathlib import Path

from beamcore.errors import InputError
from cpcsim.assembler.assembly import Save
from cpcsim.assembler.expressions import is_name, is_string, string_bytes
from cpcsim.assembler.output import Output
from cpcsim.assembler.sources import Sources
from cpcsim.assembler.statements import Operands, only, unknown_word
from cpcsim.assembler.symbols import Symbols
from cpcsim.hardware import RAM_BYTES

_DECIMAL_BYTES = {str(value): value for value in range(256)}  # nearly all of a project's operands
_RST_30 = b"\xf7"
_LAST_LETTER = 0x80
_BASE_RAM = ("", "-1,-1", "-1,-1,&C0", "-1,-1,#C0", "-1,-1,192")


class Directives:
    """A method for each directive. `locate` finds the file that an operand names."""

    def __init__(
        self,
        output: Output,
        symbols: Symbols,
        sources: Sources,
        locate: Callable[[list[str]], Path],
    ) -> None:
        self.saves: list[Save] = []
        self._output, self._symbols = output, symbols
        self._sources, self._locate = sources, locate

    def run(self, directive: str, operands: Operands) -> None:
        getattr(self, f"_do_{directive}")(operands)

    def size(self, tokens: list[str], lowest: int = 0, highest: int = RAM_BYTES) -> int:
        size = self._symbols.value_now(tokens)
        if not lowest <= size <= highest:
            raise InputError(f"the size is {size}", fix=f"Give {lowest} to {highest:,}.")
        return size

    def _sized(self, tokens: list[str], size: int) -> bytes:
        return self._symbols.sized(self._symbols.value(tokens), size)

    def _bytes(self, operands: Operands, last_letter: int) -> bytearray:
        data = bytearray()
        for tokens in operands or [[]]:
            if len(tokens) == 1 and tokens[0] in _DECIMAL_BYTES:
                data.append(_DECIMAL_BYTES[tokens[0]])
            elif len(tokens) == 1 and is_string(tokens[0]):
                if text := self._symbols.string(tokens[0]):
                    data += text
                    data[-1] |= last_letter
            else:
                data += self._sized(tokens, 1)
        return data

    def _fill(self, count: int, operands: Operands) -> None:
        self._output.emit(count * (self._sized(only(operands), 1) if operands else b"\0"))

    # Bytes

    def _do_db(self, operands: Operands) -> None:
        self._output.emit(self._bytes(operands, 0))

    def _do_str(self, operands: Operands) -> None:
        self._output.emit(self._bytes(operands, _LAST_LETTER))

    def _do_dw(self, operands: Operands) -> None:
        self._output.emit(b"".join(self._sized(tokens, 2) for tokens in operands or [[]]))

    def _do_ds(self, operands: Operands) -> None:
        for at in range(0, len(operands) or 1, 2):
            self._fill(self.size(only(operands[at : at + 1])), operands[at + 1 : at + 2])

    def _do_align(self, operands: Operands) -> None:
        self._fill(-self._output.address % self.size(only(operands[:1]), lowest=1), operands[1:])

    def _do_brk(self, operands: Operands) -> None:
        self._output.emit(_RST_30)

    def _do_incbin(self, operands: Operands) -> None:
        data = self._sources.binary(self._locate(only(operands[:1])))
        if operands[1:]:
            data = data[self.size(operands[1]) :]
        if operands[2:]:
            data = data[: self.size(only(operands[2:]))]
        self._output.emit(data)

    def _do_charset(self, operands: Operands) -> None:
        charset = self._symbols.charset
        if not operands:
            charset[:] = range(256)
            return
        *characters, value = operands
        if len(characters) not in (1, 2):
            raise InputError('this "charset" is incomplete', fix='Write charset "ABC",1.')
        first = characters[0]
        if len(characters) == len(first) == 1 and is_string(first[0]):
            codes = string_bytes(first[0])
        else:
            codes = bytes(range(self._character(first), self._character(characters[-1]) + 1))
        for code, byte in enumerate(codes, self._symbols.value_now(value)):
            charset[byte] = code & 0xFF

    def _character(self, tokens: list[str]) -> int:
        """A character's own code, whatever `charset` has made of it."""
        if len(tokens) == 1 and is_string(tokens[0]) and len(text := string_bytes(tokens[0])) == 1:
            return text[0]
        return self.size(tokens, highest=0xFF)

    # Places

    def _do_org(self, operands: Operands) -> None:
        address = self._symbols.value_now(only(operands[:1]))
        target = self._symbols.value_now(only(operands[1:])) if operands[1:] else address
        self._output.move(address, target)

    def _do_limit(self, operands: Operands) -> None:
        self._output.limit = self._symbols.value_now(only(operands))

    def _do_code(self, operands: Operands) -> None:
        self._output.enabled = True

    def _do_nocode(self, operands: Operands) -> None:
        self._output.enabled = False

    def _do_save(self, operands: Operands) -> None:
        """Nothing is written, but a program can LOAD the binary by this name."""
        name, *numbers = operands or [[]]
        if name and is_string(name[-1]) and len(numbers) in (2, 3):
            address, size, *entry = (self._symbols.value(tokens) or 0 for tokens in numbers)
            self.saves.append(Save(name[-1][1:-1], address, size, entry[0] if entry else 0))

    def _do_write(self, operands: Operands) -> None:
        written = ",".join("".join(tokens) for tokens in operands).upper()
        target = written.removeprefix("DIRECT")
        if target != written and target not in _BASE_RAM and not is_string(target):
            raise InputError(
                '"write direct" to a ROM, a bank or sectors is not supported',
                fix="Assemble that part by itself, and LOAD it.",
            )

    # The rest

    def _do_let(self, operands: Operands) -> None:
        tokens = only(operands)
        if tokens[1:2] != ["="] or not is_name(tokens[0]):
            raise InputError('this "let" sets nothing', fix='Write "let NAME = value".')
        self._symbols.assign(tokens[0], tokens[2:])

    def _do_stop(self, operands: Operands) -> None:
        raise InputError('the source says "stop"', fix='See the "if" that leads here.')

    def _do_nolist(self, operands: Operands) -> None:
        """Ignored, since there is no listing and no debugger."""

    def _do_unknown(self, operands: Operands) -> None:
        raise unknown_word(operands[0][0])
