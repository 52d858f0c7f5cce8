"""Kubernetes quantities: exact, and printed as Kubernetes prints them."""

import re
from enum import Enum
from functools import lru_cache

from analyzer.model.base import Value

NANO = 10**9
MAX_DIGITS = 40
MASK = r"\*\*\*[A-Z0-9_]+\*\*\*"
"""What troubleshoot.sh writes over a redacted value."""

_DIGITS = f"[0-9]{{1,{MAX_DIGITS}}}"
_NUMBER = rf"([+-]?)(?:({_DIGITS})(?:\.({_DIGITS})?)?|\.({_DIGITS}))([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{{1,2}})?"
# The first alternative adds nothing but speed: nearly every quantity is that simple.
PATTERN = f"^[0-9]{{1,9}}(?:m|Mi|Gi|)$|^ *{_NUMBER} *$|{MASK}"
_PARTS = re.compile(f"^ *{_NUMBER} *$|{MASK}")

_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_DECIMAL = ("n", "u", "m", "", "k", "M", "G", "T", "P", "E")
_LARGEST_BINARY = (2**63 - 1) * NANO


class Format(Enum):
    BINARY = "BinarySI"
    DECIMAL = "DecimalSI"
    EXPONENT = "DecimalExponent"
    MASKED = "masked"


class Quantity(Value, frozen=True):
    """An amount in billionths, with the family of suffixes that it was written in.

    A sum that has a masked addend is masked too, and holds what is known of it.
    """

    nanos: int = 0
    format: Format = Format.DECIMAL

    @property
    def masked(self) -> bool:
        return self.format is Format.MASKED

    @property
    def value(self) -> int:
        """Whole units, rounded away from zero."""
        return _round_away(self.nanos, NANO)

    @property
    def milli(self) -> int:
        """Thousandths, rounded away from zero."""
        return _round_away(self.nanos, 10**6)

    def __add__(self, other: "Quantity") -> "Quantity":
        adopt = other.masked or not (self.nanos or self.masked)
        return Quantity(self.nanos + other.nanos, other.format if adopt else self.format)

    def max(self, other: "Quantity") -> "Quantity":
        """The larger of the two; this one on a tie."""
        larger = other if other.nanos > self.nanos else self
        return Quantity(larger.nanos, Format.MASKED) if self.masked or other.masked else larger

    def __str__(self) -> str:
        if self.masked:
            return "<unknown>"
        if not self.nanos:
            return "0"
        if self.format is Format.BINARY and self.nanos % NANO == 0 and abs(self.nanos) >= 1024 * NANO:
            number, power = _factor_out(self.nanos // NANO, 1024, len(_BINARY) - 1)
            return f"{number}{_BINARY[power]}"
        if self.format is Format.EXPONENT:
            number, power = _factor_out(self.nanos, 1000, 100)
            return f"{number}e{3 * power - 9}" if power != 3 else str(number)
        number, power = _factor_out(self.nanos, 1000, len(_DECIMAL) - 1)
        return f"{number}{_DECIMAL[power]}"


ZERO = Quantity()


@lru_cache(maxsize=4096)
def parse_quantity(written: str | int | float) -> Quantity:
    """Read a quantity, quoted or not. Raises ValueError for anything else."""
    if not isinstance(written, str):
        # kubectl passes an unquoted number through Go's JSON, which drops the exponent of all but tiny ones.
        if written == int(written):
            return Quantity(int(written) * NANO)
        digits, _, exponent = repr(written).partition("e")
        tiny = parse_quantity(f"{digits}e{max(int(exponent or 0), -99)}")
        return tiny if abs(written) < 1e-6 else Quantity(tiny.nanos)
    match = _PARTS.search(written)
    if match is None:
        raise ValueError(f"{written!r} is not a quantity")
    if match[1] is None:
        return Quantity(0, Format.MASKED)
    sign, whole, fraction, bare_fraction, suffix = match.groups("")
    fraction = fraction or bare_fraction
    number, power = int(sign + whole + fraction), 9 - len(fraction)
    if suffix.endswith("i"):
        number, family = number * 1024 ** _BINARY.index(suffix), Format.BINARY
    elif suffix in _DECIMAL:
        power, family = power + 3 * _DECIMAL.index(suffix) - 9, Format.DECIMAL
    else:
        power, family = power + int(suffix[1:]), Format.EXPONENT
    nanos = number * 10**power if power >= 0 else _round_away(number, 10**-power)
    if family is Format.BINARY:
        if 0 < nanos < NANO:
            return Quantity(nanos)
        nanos = max(-_LARGEST_BINARY, min(nanos, _LARGEST_BINARY))
    return Quantity(nanos, family)


def _round_away(number: int, divisor: int) -> int:
    return -(-number // divisor) if number > 0 else number // divisor


def _factor_out(number: int, base: int, most: int) -> tuple[int, int]:
    power = 0
    while power < most and number % base == 0:
        number, power = number // base, power + 1
    return number, power
