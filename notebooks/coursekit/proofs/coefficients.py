"""Exact arithmetic in Q(t, eta), by sympy.polys, within limits of size and of work."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from sympy import ZZ
from sympy.polys.fields import field

from coursekit.proofs.limits import MAX_DEGREE, MAX_WORK, Refused, Unreadable

Coefficient = Any  # an element of a sympy field of fractions
Key = TypeVar("Key")
LARGEST = 10**40


class Coefficients:
    """The rational functions of t, of a sum's index k and of some parameters, for one proof."""

    def __init__(self, parameters: list[str]) -> None:
        self.field, self.t, self.k, *symbols = field(["t", "k", *parameters], ZZ)
        self.symbols = dict(zip(parameters, symbols, strict=True))
        self.one, self.minus_one = self.field.one, -self.field.one
        self._results: dict[tuple[Any, ...], Any] = {}
        self._work = 0

    def spend(self, work: int) -> None:
        """Count work, and give up on the proof past the limit."""
        self._work += work
        if self._work > MAX_WORK:
            raise Refused("This proof takes more arithmetic than the checker allows.")

    def number(self, value: int | Fraction) -> Coefficient:
        """A constant."""
        ring = self.field.ring
        return self.field.raw_new(ring(value.numerator), ring(value.denominator))

    def times(self, a: Coefficient, b: Coefficient) -> Coefficient:
        """a * b."""
        return b if a is self.one else a if b is self.one else self._apply(operator.mul, a, b)

    def over(self, a: Coefficient, b: Coefficient) -> Coefficient:
        """a / b."""
        return a if b is self.one else self._apply(operator.truediv, a, b)

    def plus(self, a: Coefficient, b: Coefficient) -> Coefficient:
        """a + b."""
        return self._apply(operator.add, a, b)

    def combine(
        self, a: Mapping[Key, Coefficient], factor: Coefficient, b: Mapping[Key, Coefficient]
    ) -> dict[Key, Coefficient]:
        """The linear combination a + factor * b, without its zeros."""
        total = dict(a)
        self.spend(1 + len(a) // 8)
        for key, value in b.items() if factor else ():
            value = self.times(factor, value)
            total[key] = self.plus(total[key], value) if key in total else value
            if not total[key]:
                del total[key]
        return total

    def _apply(self, op: Callable[..., Coefficient], a: Coefficient, b: Coefficient) -> Coefficient:
        self.spend(1)
        result = self._results.get((op, a, b))
        if result is None:
            self.spend(20 + 4 * _size(a) * _size(b))
            result = op(a, b)
            for polynomial in (result.numer, result.denom):
                if any(sum(m) > MAX_DEGREE or abs(c) > LARGEST for m, c in polynomial.items()):
                    raise Unreadable("The numbers or powers in this line are too large.")
            result = self._results[op, a, b] = self.one if result == self.one else result
        return result

    def zero_from(self, polynomial: Any, lowest: int) -> str:
        """Where the polynomial vanishes, for a whole t from `lowest` on; empty if nowhere."""
        if polynomial.is_ground:
            return ""
        if (polynomial,) not in self._results:
            self.spend(20 * len(polynomial) ** 3)
            simple = polynomial.is_linear and len(polynomial) > 1
            factors = [polynomial] if simple else [f for f, _ in polynomial.factor_list()[1]]
            self._results[polynomial,] = factors
        t = self.t.numer
        for factor in self._results[polynomial,]:
            if any(any(monomial[1:]) for monomial in factor):
                if len(factor) > 1:
                    return f"{factor} = 0"
            elif factor.is_linear:
                root = Fraction(-int(factor.coeff(1)), int(factor.coeff(t)))
                if root.denominator == 1 and root >= lowest:
                    return f"t = {root}"
        return ""


def _size(c: Coefficient) -> int:
    """Roughly what a coefficient adds to the cost of a gcd."""
    return sum(
        1 + sum(m) // 2 + int(v).bit_length() // 24
        for p in (c.numer, c.denom)
        for m, v in p.items()
    )
