"""Random expressions for kernels. They have no side effects and no undefined behaviour."""

import random
from collections.abc import Callable
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")

UNSIGNED = ("u8", "u16", "u32", "u64")
SIGNED = ("i8", "i16", "i32", "i64")


class Together(IntEnum):
    """The work-items that all reach a statement, or that agree on a value."""

    NONE = 0
    SUB_GROUP = 1
    WORK_GROUP = 2


class Values:
    """Arithmetic is in u32 or u64, which wrap round. Other types come and go through casts."""

    def __init__(self, rng: random.Random, grouped: bool) -> None:
        self.rng = rng
        self.grouped = grouped
        self.variables = {f"v{i}": self.pick("u32", "u32", *UNSIGNED, *SIGNED) for i in range(4)}
        self.counters: list[str] = []
        # The private array's type, and its length. With 16 lanes, 512 words fill 32 KiB.
        self.array_type = self.pick("u32", *UNSIGNED)
        self.array_length = self.pick(6, 6, 6, 37, 512, 1000)

    def pick(self, *choices: T | Callable[[], T]) -> T:
        choice = self.rng.choice(choices)
        return choice() if callable(choice) else choice

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def variable(self) -> str:
        return self.pick(*self.variables)

    def uniform(self, among: Together = Together.WORK_GROUP) -> str:
        if among == Together.SUB_GROUP:
            return f"(w.sub_group + {self.uniform()})"
        group = ["w.group"] * self.grouped
        number = f"{self.rng.randrange(40)}u"
        return self.pick("a.n", "a.m", "u", "u", "(a.in32[u % 64] % 9)", number, *group)

    def linear(self, depth: int = 2) -> str:
        """Mostly consecutive from one work-item to the next, but for where it wraps."""
        if depth == 0:
            local = ["w.local", "w.local_x"] * self.grouped
            return self.pick("id", "id", "u32(w.x)", *local, *self.counters)
        x, u = self.linear(depth - 1), self.uniform()
        return self.pick(
            x, x, f"({x} + {u})", f"({x} - {u})", f"({u} - {x})", f"({x} * {self.pick(2, 3, 4, 5)})",
            f"({x} % ({u} % 99 + 1))", f"({x} / ({u} % 99 + 1))", f"least({x}, {u})",
            f"most({x}, {u})", f"({x} >> {self.pick(1, 4, 5, 6)})",
            f"({x} & {self.pick(15, 127, -64)})", f"u32(i32({x}) / i32({u} % 99 + 1))",
            f"u32(i32({x}) % i32({u} % 99 + 1))", f"({x} < {u} ? {x} : a.m)",
            f"u32({self.pick('i8', 'u8', 'i16')}({x} + {self.pick(100, 32700)}))",
            f"({x} + {self.linear(depth - 1)})")  # fmt: skip

    def index(self) -> str:
        """An index into an input."""
        x = self.linear(self.pick(1, 2))
        return self.pick(
            "w.id", f"i16({x})", f"u16({x})", f"i8({x})", f"{x} & 0xffff", f"i32({x}) % 4096",
            f"u32({self.variable()}) % 500", f"i32(id) - i32({self.uniform()} % 50)",
            f"w.id * {self.pick(2, 3, 4)}", "1000 - w.id")  # fmt: skip

    def load(self) -> str:
        at = self.index()
        member = self.pick("first", "second", "third")
        return self.pick(f"a.in32[{at}]", f"a.in{self.pick(8, 16, 32, 64)}[{at}]",
                         f"a.in{self.pick(8, 16, 32, 64)}[{at}]", f"a.records[{at}].{member}")  # fmt: skip

    def element(self) -> str:
        """An element of the private array, all of whose first `used` are set."""
        at = self.pick(self.uniform, lambda: f"u32({self.variable()})", "id", *self.counters)
        return f"own[{at} % used]"

    def value(self, depth: int = 1, kind: str = "") -> str:
        kind = kind or self.pick("u32", "u32", "u64")
        if depth == 0:
            leaf = self.pick(self.variable, self.variable, self.uniform, self.linear, self.load)
            return f"{kind}({leaf})"
        x, y = self.value(depth - 1, kind), self.value(depth - 1, kind)
        signed, narrow = kind.replace("u", "i"), self.pick("u8", "i8", "u16", "i16", "i32")
        result = self.pick(
            x, x, f"{x} + {y}", f"{x} - {y}", f"{x} ^ {y}", f"{x} * {y}", f"{x} / ({y} | 1)",
            f"{signed}({x}) % {signed}(u16({y}) + 1)", f"{x} >> ({y} & 7)",
            f"{signed}({x}) >> ({y} & 31)", f"{narrow}({x}) / ({narrow}({y} & 63) + 1)",
            f"least({narrow}({x}), {narrow}({y}))", self.element, self.element,
            f"mixed.bytes[{x} % 8]", f"float({x} & 255) * 0.5f", f"__builtin_popcountll({x})",
            f"__builtin_rotateleft{self.pick(16, 32, 64)}({x}, {y})",
            f"__builtin_mul_overflow({x}, {y}, &spare)")  # fmt: skip
        return f"{kind}({result})"

    def condition(self, among: Together = Together.NONE) -> str:
        relation = self.pick("<", "<", ">=", "==", "!=")
        if among != Together.NONE:
            return f"{self.uniform(among)} % 3 {relation} 1"
        return self.pick(
            lambda: f"{self.linear(1)} {relation} {self.uniform()} * {self.pick(1, 4)}",
            lambda: f"i32({self.linear()}) {relation} i32({self.uniform()})",
            lambda: f"{self.value(self.pick(0, 1))} % {self.pick(2, 3, 50)} {relation} 1",
            lambda: f"{self.value(0)} % 4 {relation} 1",
            lambda: (f"({self.condition(self.pick(Together.NONE, Together.WORK_GROUP))} "
                     f"{self.pick('&&', '||')} {self.condition()})"))  # fmt: skip
