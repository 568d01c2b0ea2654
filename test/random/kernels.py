"""Random kernels for kernel.hpp, free of races and undefined behaviour. A seed names each."""

import math
import random
from collections.abc import Callable, Iterable

from values import SIGNED, UNSIGNED, Together, Values

NONE, SUB_GROUP, WORK_GROUP = Together

# The host's copy of each kernel is the reference, so nothing optimises it.
PROLOGUE = """#ifndef __SYCL_DEVICE_ONLY__
#pragma clang optimize off
#endif
#include "kernel.hpp"
"""

RANGES = {
    1: [(1,), (37,), (256,), (1021,), (95,)],
    2: [(9, 1), (5, 37), (4, 64), (33, 16), (3, 97)],
    3: [(3, 2, 1), (5, 3, 19), (2, 2, 48), (7, 1, 5), (2, 3, 67)],
}
GROUP_SIZES = {
    1: [(1,), (7,), (16,), (24,), (37,), (64,), (100,), (256,)],
    2: [(7, 5), (8, 8), (4, 16), (3, 64), (9, 1), (1, 4), (2, 24), (2, 32), (5, 17)],
    3: [(2, 5, 3), (3, 2, 8), (2, 2, 32), (9, 1, 1), (3, 1, 16), (4, 4, 4)],
}


class Kernel(Values):
    """A portable kernel keeps to what every device has. Others use what only the CPU promises."""

    def __init__(self, seed: int, portable: bool) -> None:
        rng = random.Random(seed)
        super().__init__(rng, grouped=rng.random() < 0.65)
        self.seed = seed
        self.dimensions = self.pick(1, 1, 2, 2, 3)
        self.synchronises = self.grouped and self.chance(0.8)
        self.sub_groups = self.synchronises and self.chance(0.5)
        self.required_size = self.pick_group_size() if self.grouped and self.chance(0.6) else None
        sizes = (0, 0, 1, 4, 8, 32, 64) if self.sub_groups and not portable else (0,)
        self.sub_group_size = self.pick(*sizes)
        self.returns_early = (
            self.synchronises and not self.sub_groups and not portable and self.chance(0.3)
        )
        self.locks = not portable and self.chance(0.05)
        self.names = 0

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def add_to_variable(self, value: str) -> str:
        v = self.variable()
        return f"{v} = {self.variables[v]}(u64({v}) + u64({value}));"

    def assignment(self) -> str:
        v, x = self.variable(), self.value()
        return self.pick(
            f"{v} = {x};", f"{v} = {self.linear()};", self.add_to_variable(x),
            self.add_to_variable(x), f"{self.element()} = {x};",
            f"mixed.words[u32({v}) % 2] = {x};")  # fmt: skip

    def store(self) -> str:
        x, k, bits = self.value(), self.rng.randrange(4), self.pick(8, 16, 32, 32, 64)
        at = self.pick("0", f"u32({self.variable()})", self.uniform)
        choices = [
            f"a.out->out{bits}[{k % 2}][id] += {x};", f"a.out->out{bits}[{k % 2}][w.id] = {x};",
            f"a.out->pairs[id][{k % 2}] ^= {x};", f"a.out->reversed[max_items - 1 - id] = {x};",
            *[f"if (w.id == a.who[{k}]) a.out->single{bits}[{k}] = {x};"] * 2,
            f"atomic<u32>(a.out->sums[{at} % 8]).fetch_add({x});",
            f"atomic<u32>(a.out->maxima[{at} % 8]).fetch_max({x});"]  # fmt: skip
        if self.grouped:
            choices.append(
                f"if (w.local == a.local_who[{k}]) a.out->per_group[w.group][{k}] = {x};"
            )
        if self.locks:
            lock = "atomic<u32, sycl::memory_order::acq_rel>(a.out->lock)"
            section = f"{{ a.out->locked_sum += {x}; {lock}.store(0); held = true; }}"
            choices += [
                f"for (bool held = false; !held;) if ({lock}.exchange(1) == 0) {section}"
            ] * 8
        return self.pick(*choices)

    def hazard(self) -> str:
        """Code that traps or makes poison for the work-items that its test keeps out."""
        x, y, add = self.pick(self.linear, lambda: self.value(0, "u32")), self.value(0), self.add_to_variable  # fmt: skip
        return self.pick(
            f"if (const u32 d = {x} % 3) {add(f'{y} / d')}",
            f"if (const i64 d = i64({x} % 5) - 2; d > 0) {add(f'i64({y}) % d')}",
            f"if (const u32 s = {x} % 100; s < 32) {add('a.in32[u16(id << s)]')}",
            f"if (const i32 k = {x} * 77; k > -9000 && k < 9000) {add('a.in16[k * 7]')}",
            f"if (const u32 bits = {x} & 0x11) {add('a.in64[__builtin_clz(bits)]')}",
            f"if (const u64 at = u64({x} % 3) << 44 | id; at < max_items) {add('a.in8[at]')}",
            f"if (const u32 *p = {self.condition()} ? &a.in32[{self.index()}] : nullptr) {add('*p')}",
            f"if (const u32 e = {x} % 7; e < 4) {{ four[e] = {y}; {add('four[3 - e]')} }}",
            f"if (const float f = float({x} * 99991) * 3; f < 6e4f) {add('a.in32[i32(f)]')}")  # fmt: skip

    def neighbours(self) -> str:
        """Accesses that lie side by side, among others that may or may not meet them."""
        bits = self.pick(32, 64)

        def cell() -> str:
            return f"row[{self.rng.randrange(6) if self.chance(0.8) else 'place'}]"

        def source() -> str:
            return self.pick(cell, f"from[{self.rng.randrange(4)}]")

        def step() -> str:
            return self.pick(
                f"{cell()} = {source()} * 3 + {source()};", f"{cell()} += {source()} * id;",
                self.add_to_variable(f"{source()} * {source()}"))  # fmt: skip

        steps = " ".join(step() for _ in range(self.rng.randint(2, 6)))
        if self.chance(0.4):
            turns = self.pick(self.uniform, lambda: self.value(0))
            read = self.pick("row[k]", "row[7 - k]", "from[k]")
            steps = f"for (u64 k = 0, end = {turns} % 9; k < end; ++k) {{ {cell()} += {read} * 3 + 1; {self.pick('', step)} }}"
        return (f"{{ u{bits} *row = a.out->rows{bits}[id]; const u32 place = {self.value(0)} % 8; "
                f"const u{bits} *from = &a.in{bits}[u8({self.value(0)})]; {steps} }}")  # fmt: skip

    def simple(self) -> str:
        return self.pick(
            self.assignment, self.assignment, self.store, self.store, self.hazard, self.neighbours
        )

    def exchange(self, team: str) -> str:
        """Passes values through local memory, which may be read as another type."""
        barrier = f"w.template barrier<{team}>();"
        if team == "work_group":
            memory, own, size = "w.memory", "w.local", "w.group_size"
        else:
            memory, own, size = "w.memory + max_group_size + w.local - w.lane", "w.lane", "w.lanes"
        widths = {"u8": 1, "u16": 2, "u32": 4, "float": 4, "u64": 8, "double": 8}
        written = self.pick("u32", "float", *widths)
        read = self.pick(written, *(name for name in UNSIGNED if widths[name] <= widths[written]))
        at = f"{self.pick(self.uniform, lambda: self.linear(1))} % {size}"
        value = self.value() if written in UNSIGNED else f"u16({self.value()})"
        cells = f"reinterpret_cast<{written} *>({memory})"
        steps = [f"{cells}[{own}] = {value};"]
        if written == "u32" and self.chance(0.4):
            steps.append(f"atomic<u32>({cells}[{self.value(0)} % {size}]).fetch_add(id);")
        steps.append(self.add_to_variable(f"reinterpret_cast<{read} *>({memory})[{at}]"))
        return "{ " + " ".join(f"{step} {barrier}" for step in steps) + " }"

    def combination(self, team: str, kind: str) -> str:
        element = self.pick("u32", "u32", "float", *UNSIGNED, *SIGNED)
        value = f"{element}({self.value()})"
        operations = ["minimum", "maximum", "bit_xor"]
        if element in UNSIGNED:
            operations += ["plus", "plus", "multiplies", "bit_and", "bit_or"]
        if element == "float":
            value, operations = f"float(u8({self.value()}))", ["plus"]
        return f"w.template {kind}<{team}, sycl::{self.pick(*operations)}<{element}>>({value})"

    def collective(self, together: Together) -> str:
        teams = ["work_group"] * (together == WORK_GROUP) + ["sub_group"] * self.sub_groups
        team, add = self.pick(*teams), self.add_to_variable
        size = "w.group_size" if team == "work_group" else "w.lanes"
        source = "0" if self.returns_early else self.pick("0", f"{self.uniform()} % {size}")
        kind = self.pick("reduce", "inclusive_scan", "exclusive_scan")
        choices = [
            f"w.template barrier<{team}>();", self.exchange(team), self.exchange(team), self.exchange(team),
            add(self.combination(team, kind)), add(self.combination(team, kind)),
            add(f"w.template broadcast<{team}>({self.variable()}, {source})"),
            add(f"w.template any<{team}>({self.condition()})")]  # fmt: skip
        if team == "sub_group":
            lane = self.pick("w.lane / 2", "0", f"{self.value(0)} % w.lanes")
            return self.pick(*choices, *[add(f"w.shuffle({self.variable()}, {lane})")] * 2)
        row, barrier = "a.out->exchanged[w.group]", "w.template barrier<work_group>();"
        return self.pick(
            *choices, f"u = u32(u64({self.combination(team, 'reduce')}));",
            f"{{ {row}[w.local] = {self.value()}; {barrier} "
            f"{add(f'{row}[{self.linear(1)} % w.group_size]')} {barrier} }}")  # fmt: skip

    def agreement(self, together: Together) -> Together:
        """Who is to agree on a condition, given who reaches it."""
        choices = [NONE, NONE, WORK_GROUP] + [WORK_GROUP] * (self.synchronises and together > NONE)
        return self.pick(*choices, *[SUB_GROUP] * self.sub_groups)

    def loop(self, depth: int, together: Together) -> str:
        i, among = self.name("turn"), self.agreement(together)
        if among != NONE:
            head = f"u32 {i} = 0, end = {self.uniform(among)} % 4; {i} < end; ++{i}"
        else:
            head = self.pick(
                f"u32 {i} = 0, end = {self.value()} % 5; {i} < end; ++{i}",
                f"u32 {i} = {self.linear(1)} % 256; {i} < 200; {i} += 64",
                f"u32 {i} = id; {i} < a.n * 5; {i} += 96")  # fmt: skip
        inside = min(together, among) if self.chance(0.7) else NONE
        self.counters.append(i)
        body = self.block(depth - 1, inside, loop=inside)
        self.counters.pop()
        return f"for ({head}) {body}"

    def leave(self, together: Together, loop: Together | None) -> str:
        """Work-items that must stay together in a loop leave it together."""
        if loop is not None and together >= loop:
            among = max(loop, self.agreement(NONE))
            return f"if ({self.condition(among)}) {self.pick('break', 'continue')};"
        if not self.synchronises and self.chance(0.3):
            return f"if ({self.condition()}) goto done;"
        return self.simple()

    def statement(self, depth: int, together: Together, loop: Together | None) -> str:
        def inner(among: Together = NONE) -> str:
            return self.block(depth - 1, min(together, among), loop)

        def branch() -> str:
            among = self.agreement(together)
            rest = self.pick("", lambda: f" else {inner(among)}")
            return f"if ({self.condition(among)}) {inner(among)}{rest}"

        def jump() -> str:
            label = self.name("skip")
            first, second = (self.condition(self.agreement(NONE)) for _ in range(2))
            return (f"if ({first}) {{ {self.simple()} if ({second}) goto {label}; }} "
                    f"{inner()} {label}:;")  # fmt: skip

        def switch() -> str:
            # A break in here would leave the switch, so none is made.
            first = self.block(depth - 1, NONE, None)
            return (f"switch ({self.value(0)} % 4) {{ case 0: {first} case 1: {self.simple()} "
                    f"break; case 3: {self.simple()} }}")  # fmt: skip

        choices: list[str | Callable[[], str]] = [self.simple, self.simple]
        choices.append(lambda: self.leave(together, loop))
        if together == WORK_GROUP:
            choices.append(f"u = u * 5 + {self.uniform()};")
        if self.synchronises and together != NONE:
            choices += [lambda: self.collective(together)] * 4
        if depth > 0:
            choices += [branch, branch, self.pick(lambda: jump, lambda: switch)]
            choices += [lambda: self.loop(depth, together)] * 3
        return self.pick(*choices)

    def block(self, depth: int, together: Together, loop: Together | None, length: int = 0) -> str:
        count = length or self.rng.randint(1, 2)
        return "\n".join(["{", *(self.statement(depth, together, loop) for _ in range(count)), "}"])

    def body(self) -> str:
        starts = ["id", "a.in32[id]", "a.m", "0"]
        lines = ["const u32 id = w.id;", "u32 u = a.n + 1, spare;", "four_words four = {1, 2, 3, id};"]  # fmt: skip
        lines += [f"{kind} {v} = {x};" for (v, kind), x in zip(self.variables.items(), starts)]
        lines.append("union { u32 words[2]; u8 bytes[8]; } mixed = {};")
        array = f"{self.array_type} own[{self.array_length}]"
        if self.array_length == 6 or self.chance(0.3):
            lines.append(f"const u32 used = {self.array_length}; {array} = {{1, 2, 3}};")
        else:
            lines.append(f"const u32 used = least(a.n * 3, {self.array_length}u); {array};")
            lines.append("for (u32 k = 0; k < used; ++k) own[k] = k * id + 1;")
        if self.returns_early:
            lines.append("w.memory[w.local] = 0; w.template barrier<work_group>();")
            lines.append("if (id >= a.n * 4) return;")
        lines.append(self.block(3, WORK_GROUP, None, length=3))
        total = "((u64(v0) * 31 + v1) * 31 + v2) * 31 + v3 + own[a.m % used] + mixed.words[1] + u"
        return "\n".join([*lines, f"done: a.out->last[id] = {total};"])

    def pick_group_size(self) -> tuple[int, ...]:
        return self.rng.choice(GROUP_SIZES[self.dimensions])

    def launch(self) -> str:
        def three(sizes: Iterable[int]) -> str:
            return "{" + ", ".join(map(str, [1, 1, *sizes][-3:])) + "}"

        groups, size = self.rng.choice(RANGES[self.dimensions]), (1,) * self.dimensions
        if self.grouped:
            size = self.required_size or self.pick_group_size()
            while math.prod(groups) > min(16, 600 // math.prod(size)):
                groups = tuple(self.rng.randint(1, 3) for _ in size)
        return f"{{{three(groups)}, {three(size)}, {self.pick(3, 16, 32, 50, 97)}}}"

    def definition(self) -> str:
        d, attributes = self.dimensions, ""
        if self.required_size:
            attributes += (
                f"[[sycl::reqd_work_group_size({', '.join(map(str, self.required_size))})]]"
            )
        if self.sub_group_size:
            attributes += f"[[sycl::reqd_sub_group_size({self.sub_group_size})]]"
        prefix, memory = ("nd_", ", &memory[0]") if self.grouped else ("", "")
        return f"""struct kernel_{self.seed} : {prefix}range_kernel {{
{attributes} void operator()(sycl::{prefix}item<{d}> it) const {{
body(device_{prefix}item<{d}>(it{memory}), a);
}}
template <typename Item> static void body(const Item &w, const arguments &a) {{
{self.body()}
}}
}};"""

    def test_case(self) -> str:
        name, launches = f"kernel_{self.seed}", ", ".join(self.launch() for _ in range(4))
        return (f"{{{self.seed}, {self.sub_group_size}, {{{launches}}}, "
                f"{name}::submit<{name}, {self.dimensions}>, {name}::body}},")  # fmt: skip


def source(seeds: range, portable: bool) -> str:
    """A file that defines test_cases() with a kernel for each seed."""
    kernels = [Kernel(seed, portable) for seed in seeds]
    definitions = "\n".join(kernel.definition() for kernel in kernels)
    cases = "\n".join(kernel.test_case() for kernel in kernels)
    return f"{PROLOGUE}{definitions}\nstd::vector<test_case> test_cases() {{ return {{\n{cases}\n}}; }}\n"
