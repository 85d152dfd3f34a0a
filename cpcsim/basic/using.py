"""The templates of PRINT USING and DEC$."""

import decimal
import itertools
import re
from collections.abc import Iterator, Sequence

from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.numbers import Number, significant, to_decimal

MAX_FIELD_DIGITS = 20

_FIELD = re.compile(
    r"""_(?P<escaped>.) | (?P<text>[!&]|\\\ *\\) | (?P<number>
        (?P<plus>\+)? (?=\*\*|\$\$|££|\#|\.\#)
        (?P<whole>(?P<stars>\*\*)?(?P<money>[$£]{1,2})?[\#,]*) (?P<fraction>\.\#*)?
        (?P<exponent>\^{4})? (?(plus)|(?P<sign>[-+])?)
    ) | .""",
    re.VERBOSE | re.DOTALL,
)
_HIGH_PRECISION = decimal.Context(99, decimal.ROUND_HALF_UP)


def formatted(template: str, values: Sequence[Number | str]) -> str:
    """Fill the template's fields in turn, starting it again if values are left."""
    parts = list(_FIELD.finditer(template))
    if not any(part["text"] or part["number"] for part in parts):
        raise Fault(Code.IMPROPER_ARGUMENT, f'"{template}" has no field')
    return "".join(_fill_fields(parts, list(values)))


def _fill_fields(parts: list[re.Match[str]], values: list[Number | str]) -> Iterator[str]:
    for part in itertools.cycle(parts):
        is_field = part["text"] or part["number"]
        if not values and (is_field or part is parts[0]):
            return
        if not is_field:
            yield part["escaped"] or part[0]
            continue
        value = values.pop(0)
        if isinstance(value, str) != bool(part["text"]):
            raise Fault(Code.TYPE_MISMATCH, f'the field "{part[0]}" is for the other type')
        if isinstance(value, str):
            yield value if part[0] == "&" else value[: len(part[0])].ljust(len(part[0]))
        else:
            yield _number(part, value)


def _number(field: re.Match[str], value: Number) -> str:
    whole, fraction = field["whole"], field["fraction"] or ""
    if len(whole + fraction) > MAX_FIELD_DIGITS:
        raise Fault(Code.IMPROPER_ARGUMENT, f"a field has at most {MAX_FIELD_DIGITS} digits")
    size, decimals, exponent = to_decimal(abs(value)), len(fraction[1:]), ""
    if field["exponent"]:
        before = max(len(whole) - (not field["plus"] and not field["sign"]), 0)
        size = significant(size, max(before + decimals, 1))
        power = size.adjusted() + 1 - before if value else 0
        size, exponent = size.scaleb(-power), f"E{power:+03}"
    size = _HIGH_PRECISION.quantize(size, decimal.Decimal(1).scaleb(-decimals))
    digits = format(size, ",f" if "," in whole else "f") + ("." if fraction == "." else "")
    if not whole:
        digits = digits.removeprefix("0")
    minus = "-" if value < 0 else ""
    lead = "" if field["sign"] else minus or field["plus"] or ""
    trail = (minus or field["sign"].replace("-", " ")) if field["sign"] else ""
    text = lead + (field["money"] or "")[:1] + digits + exponent + trail
    if len(text) > len(field[0]):
        return "%" + text
    return text.rjust(len(field[0]), "*" if field["stars"] else " ")
