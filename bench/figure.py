"""A measured number, with the bound that it must keep."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    title: str
    value: float
    unit: str
    notes: Sequence[str] = ()
    at_least: float | None = None
    at_most: float | None = None
    goal: float | None = None  # Beyond `at_least`.

    @property
    def holds(self) -> bool:
        high_enough = self.at_least is None or self.value >= self.at_least
        return high_enough and (self.at_most is None or self.value <= self.at_most)

    def render(self) -> str:
        bounds = {"floor": self.at_least, "at most": self.at_most, "goal": self.goal}
        stated = ", ".join(f"{name} {n:,g}{self.unit}" for name, n in bounds.items() if n)
        line = f"{self.title:<58}{number(self.value) + self.unit:>10}"
        if stated:
            line += f"  {self._outcome():<7}({stated})"
        return "\n    ".join([line, *self.notes])

    def _outcome(self) -> str:
        if not self.holds:
            return "MISSED"
        return "goal" if self.goal and self.value >= self.goal else "ok"


def number(value: float) -> str:
    """To three digits or more."""
    return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"


def duration(seconds: float) -> str:
    if abs(seconds) >= 1:
        return f"{number(seconds)} s"
    return f"{number(seconds * 1e3)} ms" if abs(seconds) >= 1e-3 else f"{number(seconds * 1e6)} µs"
