"""Prints kernels with random control flow and addressing, free of races and undefined behaviour.

Usage: random_kernels.py SEED COUNT range|nd_range
"""

import random
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

PROLOGUE = """#include "bare_kernel.hpp"
#include "random_kernel.hpp"
using std::size_t;
static unsigned least(unsigned x, unsigned y) { return x < y ? x : y; }
static unsigned most(unsigned x, unsigned y) { return x > y ? x : y; }
static size_t global_id() {
  return (__falx_global_id(2) * __falx_global_size(1) + __falx_global_id(1)) *
         __falx_global_size(0) + __falx_global_id(0);
}
static unsigned local_id() {
  return (__falx_local_id(2) * __falx_group_size(1) + __falx_local_id(1)) *
         __falx_group_size(0) + __falx_local_id(0);
}
static unsigned group_size() {
  return __falx_group_size(0) * __falx_group_size(1) * __falx_group_size(2);
}
"""


class Kernel:
    """`together` says that the whole work-group reaches the statement being made."""

    def __init__(self, rng: random.Random, grouped: bool) -> None:
        self.rng = rng
        self.grouped = grouped
        self.synchronises = grouped and rng.random() < 0.8
        self.sub_groups = self.synchronises and rng.random() < 0.5
        self.counters: list[str] = []
        self.names = 0

    def pick(self, *choices: T | Callable[[], T]) -> T:
        choice = self.rng.choice(choices)
        return choice() if callable(choice) else choice

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def uniform(self) -> str:
        return self.pick("a.n", "a.m", "u", "u", "a.in[u % 64] % 9", f"{self.rng.randrange(40)}u")

    def linear(self, depth: int = 2) -> str:
        """Mostly consecutive from one work-item to the next, but for where it wraps."""
        if depth == 0:
            return self.pick("id", "id", "lid", "unsigned(__falx_global_id(0))", *self.counters)
        x, u = self.linear(depth - 1), self.uniform()
        return self.pick(
            x, f"({x} + {u})", f"({x} - {u})", f"({u} - {x})", f"({x} * {self.pick(2, 3, 4, 5)})",
            f"({x} % ({u} % 99 + 1))", f"({x} / ({u} % 99 + 1))", f"least({x}, {u})",
            f"most({x}, {u})", f"({x} >> {self.pick(1, 4, 5, 6)})", f"({x} & {self.pick(15, 127, -64)})",
            f"unsigned(int({x}) / int({u} % 99 + 1))", f"unsigned(int({x}) % int({u} % 99 + 1))",
            f"({x} < {u} ? {x} : a.m)", f"({x} + {self.linear(depth - 1)})")  # fmt: skip

    def index(self) -> str:
        x = self.linear()
        return self.pick(
            f"short({x})", f"(unsigned short)({x})", f"(signed char)({x})", f"{x} & 0xffff",
            f"int({x}) % 4096", f"{self.variable()} % 500", f"int(id) - int({self.uniform()} % 50)")  # fmt: skip

    def variable(self) -> str:
        return f"v{self.rng.randrange(4)}"

    def value(self, depth: int = 1) -> str:
        if depth == 0:
            return self.pick(self.variable, self.variable, self.uniform, self.linear,
                             lambda: f"a.in[{self.index()}]")  # fmt: skip
        x, y = self.value(depth - 1), self.value(depth - 1)
        return self.pick(
            x, f"({x} + {y})", f"({x} ^ {y})", f"({x} * {y})", f"({x} / ({y} | 1))",
            f"({x} >> ({y} & 7))", f"own[{x} % 6]", f"mixed.bytes[{x} % 8]", f"least({x}, {y})",
            f"unsigned(float({x} & 255) * 0.5f)", f"unsigned(__builtin_popcount({x}))",
            f"unsigned(__builtin_mul_overflow({x}, {y}, &spare))")  # fmt: skip

    def condition(self, uniform: bool) -> str:
        relation = self.pick("<", "<", ">=", "==", "!=")
        if uniform:
            return f"{self.uniform()} % 3 {relation} 1"
        return self.pick(
            lambda: f"{self.linear(1)} {relation} {self.uniform()} * {self.pick(1, 4)}",
            lambda: f"int({self.linear()}) {relation} int({self.uniform()})",
            lambda: f"{self.value(1)} % {self.pick(2, 3, 50)} {relation} 1",
            lambda: (
                f"({self.condition(self.pick(True, False))} {self.pick('&&', '||')} "
                f"{self.condition(False)})"
            ),
        )

    def simple(self) -> str:
        v, x, slot = self.variable(), self.value(), self.rng.randrange(4)
        return self.pick(
            f"{v} = {x};", f"{v} += {x};", f"{v} += {x};", f"{v} = {self.linear()};",
            f"a.out[{slot} * max_items + id] += {x};", f"a.out[{slot} * max_items + wide_id] = {x};",
            f"a.out[4 * max_items + 2 * id + {slot % 2}] ^= {x};", f"a.out[7 * max_items - 1 - id] = {x};",
            f"own[{self.pick(self.uniform, self.variable)} % 6] = {x};", f"mixed.words[{v} % 2] = {x};",
            f"__atomic_fetch_add(&a.totals[{self.pick('0', v)} % 8], {x}, __ATOMIC_RELAXED);",
            f"__atomic_fetch_max(&a.totals[8 + {self.uniform()} % 8], {x}, __ATOMIC_RELAXED);")  # fmt: skip

    def collective(self) -> str:
        v, x = self.variable(), self.value(1)
        teams = ["team::work_group"] + ["team::sub_group"] * 2 * self.sub_groups
        kind = self.pick("reduce", "inclusive_scan", "exclusive_scan")
        op = self.pick("add", "multiply", "min", "max", "bit_and", "bit_or", "bit_xor")
        barrier = "__falx_barrier(team::work_group);"
        choices = [
            barrier,
            f"shared[lid] = {x}; {barrier} {v} += shared[{self.linear()} % group_size()]; {barrier}",
            (
                f"__atomic_fetch_add(&shared[{x} % group_size()], {v}, __ATOMIC_RELAXED); {barrier} "
                f"{v} = shared[lid]; {barrier}"
            ),
            (
                f"{v} += __falx_collective_{self.pick('u32', 'i32', 'u64')}({self.pick(*teams)}, "
                f"collective::{kind}, combiner::{op}, {x});"
            ),
            f"{v} += __falx_broadcast({self.pick(*teams)}, {x}, 0);",
        ]
        if self.sub_groups:
            source = self.pick("__falx_lane_id() / 2", "0", f"{x} % (__falx_lane_id() + 1)")
            choices += [f"{v} += __falx_shuffle({x}, {source}) + __falx_sub_group_id();",
                        f"{v} += __falx_ballot({self.condition(False)}) % 1000003;"]  # fmt: skip
        return self.pick(*choices)

    def loop(self, depth: int, together: bool) -> str:
        i, uniform = self.name("i"), self.pick(True, False)
        start = self.linear(1)
        head = f"unsigned {i} = 0, end = {self.uniform()} % 4; {i} < end; ++{i}" if uniform else self.pick(
            f"unsigned {i} = 0, end = {self.value(1)} % 5; {i} < end; ++{i}",
            f"unsigned {i} = {start} % 256; {i} < 200; {i} += 64",
            f"unsigned {i} = id; {i} < a.n * 5; {i} += 96")  # fmt: skip
        together = together and uniform and self.pick(True, True, False)
        self.counters.append(i)
        body = self.block(depth - 1, together, can_break=not together)
        self.counters.pop()
        return f"for ({head}) {body}"

    def statement(self, depth: int, together: bool, can_break: bool) -> str:
        def inner(still: bool = False) -> str:
            return self.block(depth - 1, together and still, can_break)

        def branch() -> str:
            uniform = self.pick(True, False, False)
            rest = self.pick("", lambda: f" else {inner(uniform)}")
            return f"if ({self.condition(uniform)}) {inner(uniform)}{rest}"

        def jump() -> str:
            label = self.name("skip")
            first, second = (self.condition(self.pick(True, False)) for _ in range(2))
            return (f"if ({first}) {{ {self.simple()} if ({second}) goto {label}; }} "
                    f"{inner()} {label}:;")  # fmt: skip

        def leave() -> str:
            ways = ["break;", "continue;"] * 2 * can_break + ["goto done;"] * (
                not self.synchronises
            )
            if not ways:
                return self.simple()
            return f"if ({self.condition(self.pick(True, False, False))}) {self.pick(*ways)}"

        choices = [self.simple, self.simple, leave]
        if together:
            choices += [self.collective, self.collective, f"u = u * 5 + {self.uniform()};"]
        if depth > 0:
            choices += [branch, branch, jump, *[lambda: self.loop(depth, together)] * 2]
            choices.append(lambda: f"switch ({self.value(0)} % 4) {{ case 0: {inner()} case 1: "
                                   f"{inner()} break; case 3: {self.simple()} }}")  # fmt: skip
        return self.pick(*choices)

    def block(self, depth: int, together: bool, can_break: bool, length: int = 0) -> str:
        count = length or self.rng.randint(1, 3)
        return (
            "{\n"
            + "\n".join(self.statement(depth, together, can_break) for _ in range(count))
            + "\n}"
        )

    def text(self, name: str) -> str:
        early = self.synchronises and not self.sub_groups and self.rng.random() < 0.3
        return f"""class {name};
void run_{name}(random_arguments a) {{ kernel<{name}>([=] {{
const size_t wide_id = global_id();
const unsigned id = wide_id, lid = {"local_id()" if self.grouped else "id % 64"};
unsigned *shared = static_cast<unsigned *>(__falx_local_memory());
unsigned u = a.n + 1, v0 = id, v1 = a.in[id], v2 = a.m, v3 = 0, spare, own[6] = {{1, 2, 3}};
union {{ unsigned words[2]; unsigned char bytes[8]; }} mixed = {{}};
{"if (id >= a.n * 4) return;" if early else ""}
{self.block(3, self.synchronises, False, length=2)}
done: a.out[7 * max_items + id] = ((v0 * 31 + v1) * 31 + v2) * 31 + v3 + own[a.m % 6];
}}); }}"""


def main() -> None:
    seed, count, kind = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
    print(PROLOGUE)
    for number in range(count):
        print(Kernel(random.Random(seed + number), kind == "nd_range").text(f"k{number:03}"))


if __name__ == "__main__":
    main()
