"""Rules, totals, and the classes that their operators make.

They share a file because each is made of the other: rules count in totals, which compare to rules.
What the operators mean is in logic.py, sums.py and arithmetic.py.
"""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NoReturn, cast

from cpsolve.errors import InputError
from cpsolve.problem.fill import Fill
from cpsolve.problem.lowering import (
    BareRule,
    BareTotal,
    InnerLowering,
    Lowering,
    Part,
    Terms,
    TotalLowering,
    whole_weight,
)
from cpsolve.problem.rules.arithmetic import AbsoluteValue, Product, Quotient, Remainder
from cpsolve.problem.rules.built_in import BuiltIn, Compound, shown
from cpsolve.problem.rules.logic import Connective
from cpsolve.problem.rules.sums import SumComparison, WeightedSum, is_number

# A bound on an absolute value becomes two, so nesting would double them at each level.
_DEEPEST_SPLIT = 6


class _Arithmetic:
    """A rule counts 1 where it holds, so rules and totals add up and compare alike."""

    def __add__(self, other: "Operand") -> "Total":
        return Linear(f"{shown(self)} + {shown(other)}", (1, self), (1, other))

    def __radd__(self, other: int) -> "Total":
        return Linear(shown(self), (1, self)) if other == 0 else self + other

    def __sub__(self, other: "Operand") -> "Total":
        return Linear(f"{shown(self)} - ({other})", (1, self), (-1, other))

    def __rsub__(self, other: int) -> "Total":
        return Linear(f"{other} - ({self})", (1, other), (-1, self))

    def __mul__(self, factor: "Operand") -> "Total":
        if isinstance(factor, Rule):
            return (
                to_total(self & factor)
                if isinstance(self, Rule)
                else _Product(to_total(self), factor)
            )
        if not isinstance(factor, Total):
            return Linear(f"{factor} * ({self})", (whole_weight(factor), self))
        if isinstance(self, Rule):
            return _Product(to_total(factor), self)
        raise InputError(
            f"a total is multiplied by a whole number or by a rule, not by a total ({factor})"
        )

    __rmul__ = __mul__

    def __floordiv__(self, divisor: int) -> "Total":
        return _Quotient(to_total(self), divisor)

    def __mod__(self, modulus: int) -> "Total":
        return _Remainder(to_total(self), modulus)

    def __abs__(self) -> "Total":
        return _AbsoluteValue(to_total(self))

    def __neg__(self) -> "Total":
        return Linear(f"-({self})", (-1, self))

    def __le__(self, other: "Operand") -> "Rule":
        return self._compared("<=", other)

    def __lt__(self, other: "Operand") -> "Rule":
        return self._compared("<", other)

    def __ge__(self, other: "Operand") -> "Rule":
        return self._compared(">=", other)

    def __gt__(self, other: "Operand") -> "Rule":
        return self._compared(">", other)

    def __eq__(self, other: "Operand") -> "Rule":  # type: ignore[override]
        return self._compared("==", other)

    def __ne__(self, other: "Operand") -> "Rule":  # type: ignore[override]
        return self._compared("!=", other)

    def _compared(self, symbol: str, other: "Operand") -> "Rule":
        return _Comparison(self, symbol, other)


Operand = _Arithmetic | int


class Rule(_Arithmetic, BareRule):
    """One demand on a fill. Subclass it to make your own: the two methods must agree.

    Join rules with `|`, `&`, `^`, `~` and `implies`. In a sum or a comparison, a rule counts 1
    where it holds.
    """

    def implies(self, other: "Rule") -> "Rule":
        """Where this holds, so does the other."""
        return Logic("any", [~self, other], f"if {self}, then {other}")

    def __or__(self, other: "Rule") -> "Rule":
        return any_of([self, other])

    def __and__(self, other: "Rule") -> "Rule":
        return all_of([self, other])

    def __xor__(self, other: "Rule") -> "Rule":
        return Logic("one", [self, other], f"either ({self}) or ({other}), but not both")

    def _compared(self, symbol: str, other: Operand) -> Any:
        if symbol == "!=" and type(self).__eq__ is not Rule.__eq__:
            return object.__ne__(self, other)  # the opposite of a subclass's own `==`
        if not (isinstance(other, Rule) or is_number(other)):
            return NotImplemented  # if it is a total, that makes the comparison
        if symbol not in ("==", "!="):
            return _Comparison(self, symbol, other)
        try:
            return _Equality(self, symbol, other)
        except InputError as error:
            return _RefusedEquality(error, symbol)

    __hash__ = object.__hash__

    def __invert__(self) -> "Rule":
        return Logic("none", [self], f"not ({self})")

    def __str__(self) -> str:
        return type(self).__name__

    def __bool__(self) -> bool:
        raise TypeError(
            f"a rule ({self}) is neither true nor false, so `if`, `and`, `or`, `not`, `in` and "
            "chained comparisons cannot use it: write &, | and ~ with each rule in brackets, or "
            "pass each rule to problem.add(), or test a finished fill in problem.require(). "
            "For max and min, write cpsolve.maximum and cpsolve.minimum"
        )


class Total(_Arithmetic, BareTotal):
    """A whole number worked out from a fill. Subclass it to make your own, as you would a Rule.

    Totals take `+`, `-`, `abs`, `// k`, `% k`, and `*` by a number or a rule. Compare one to make a
    rule, or maximise or minimise it.
    """

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"a total ({self}) has no value until there is a fill: compare it, and write "
            "cpsolve.maximum or cpsolve.minimum for max or min"
        )

    def __str__(self) -> str:
        return type(self).__name__


class BuiltInRule(BuiltIn, Rule):
    @abstractmethod
    def state(self, lowering: InnerLowering) -> None:
        """Its lowering."""

    def lower(self, lowering: Lowering) -> None:
        lowering.built_in(self)

    def parts(self) -> Sequence[Rule]:
        """Smaller rules that together demand the same, if there are any worth naming."""
        return ()

    def opposite(self) -> "BuiltInRule | None":
        """Its negation, if that has a lowering that is cheaper than reification."""
        return None

    def evidence(self, fill: Fill) -> str | None:
        """What is wrong with a fill that breaks it, if the description leaves that unsaid."""
        return None


class BuiltInTotal(BuiltIn, Total):
    @abstractmethod
    def terms(self, lowering: TotalLowering) -> Terms:
        """Its lowering."""

    def lower(self, lowering: Lowering) -> Terms:
        return lowering.terms_of(self)

    def extreme_of(self) -> tuple[int, Sequence[Total]] | None:
        """1 and the totals of which it is the greatest, or -1 and those if it is the least."""
        return None


class _CompoundRule(Compound, BuiltInRule):
    def holds(self, fill: Fill) -> bool:
        return bool(self.evaluate(fill))

    def state(self, lowering: InnerLowering) -> None:
        stack: list[Rule] = [self]
        while stack:
            rule = stack.pop()
            if not isinstance(rule, _CompoundRule):
                rule.lower(lowering)
            elif conjuncts := rule.conjuncts():
                stack += reversed(conjuncts)
            else:
                rule.state_whole(lowering)

    @abstractmethod
    def conjuncts(self) -> Sequence[Rule]:
        """Any rules that together demand the same, and prune better."""

    @abstractmethod
    def state_whole(self, lowering: InnerLowering) -> None: ...


def any_of(rules: Iterable[Rule]) -> Rule:
    """At least one of some rules holds. With none, it is false."""
    return Logic("any", list(rules))


def all_of(rules: Iterable[Rule]) -> Rule:
    """Each of some rules holds. With none, it is true."""
    return Logic("all", list(rules))


class Logic(Connective, _CompoundRule):
    def state_whole(self, lowering: InnerLowering) -> None:
        negated = self.operands[0] if self.kind == "none" else None
        if isinstance(negated, BuiltInRule) and (opposite := negated.opposite()) is not None:
            opposite.state(lowering)
        else:
            super().state_whole(lowering)

    def conjuncts(self) -> Sequence[Rule]:
        return self.parts()

    def parts(self) -> Sequence[Rule]:
        signed = cast(list[tuple[Rule, bool]], self.signed_parts())
        parts = [rule if is_wanted else ~rule for rule, is_wanted in signed]
        is_whole = len(parts) == 1 and isinstance(parts[0], Logic)
        return () if is_whole else parts


class Linear(WeightedSum, BuiltInTotal):
    pass


def to_total(operand: Operand) -> Linear:
    return Linear(shown(operand), (1, operand))


def sum_of(items: Iterable[Operand]) -> Total:
    """The sum of some totals, rules or whole numbers. Unlike `sum`, it is always a total."""
    items = list(items)
    return Linear(" + ".join(map(shown, items)) or "0", *((1, item) for item in items))


class _AbsoluteValue(AbsoluteValue, BuiltInTotal):
    def extreme_of(self) -> tuple[int, Sequence[Total]] | None:
        total = cast(Total, self.inputs[0])
        return (1, [total, -total]) if self.depth <= _DEEPEST_SPLIT else None


class _Quotient(Quotient, BuiltInTotal):
    pass


class _Remainder(Remainder, BuiltInTotal):
    pass


class _Product(Product, BuiltInTotal):
    pass


class _Comparison(SumComparison, _CompoundRule):
    def __init__(self, left: Operand, symbol: str, right: Operand) -> None:
        description = f"{shown(left)} {symbol} {shown(right)}"
        super().__init__(description, Linear("", (1, left), (-1, right)), symbol)

    def conjuncts(self) -> Sequence[Rule]:
        return () if self._without_extreme is None else [self._without_extreme]

    def lowered_inputs(self) -> Sequence[Part]:
        return self.conjuncts() or self.inputs

    @cached_property
    def _without_extreme(self) -> Rule | None:
        """A bound on a maximum is one on all of its totals, or on any, which prunes far better."""
        whole = Linear("", (1, self._difference))
        weights, constant, multiples = whole.addends
        extremes = [
            (place, extreme)
            for place, (_, part) in enumerate(multiples)
            if isinstance(part, BuiltInTotal) and (extreme := part.extreme_of())
        ]
        if len(extremes) != 1 or self._symbol == "!=":
            return None
        if self._symbol == "==":
            return (whole <= 0) & (whole >= 0)
        ((place, (sign, totals)),) = extremes
        factor, others = multiples[place][0], list(multiples)
        del others[place]
        letters = Linear("", (1, constant), weights=weights, grid=whole.grid)
        sums = (Linear("", (1, letters), *others, (factor, total)) for total in totals)
        each = (_Comparison(total, self._symbol, 0) for total in sums)
        return all_of(each) if (sign * factor > 0) == ("<" in self._symbol) else any_of(each)


class _Equality(_Comparison):
    """`==` or `!=` on a rule. Python asks for its truth, as in `rule in rules`, and that is the
    usual answer for objects: whether the two are one."""

    def __init__(self, left: Rule, symbol: str, right: Operand) -> None:
        super().__init__(left, symbol, right)
        self._truth = (left is right) == (symbol == "==")

    def __bool__(self) -> bool:
        return self._truth


class _RefusedEquality(BuiltInRule):
    """The same for rules of unrelated problems. It has that truth, and is refused as a rule."""

    def __init__(self, error: InputError, symbol: str) -> None:
        super().__init__(f"{symbol} between unrelated problems", None)
        self._error, self._truth = error, symbol == "!="

    def __bool__(self) -> bool:
        return self._truth

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise self._error

    holds = state = facts = named_words = _refuse
