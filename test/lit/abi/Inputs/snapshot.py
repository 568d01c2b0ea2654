#!/usr/bin/env python3
"""Compares what stored objects depend on, in the headers and the library, with a snapshot."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[3]
HEADERS = [
    *sorted(ROOT.glob("runtime/include/falx/*.h")),
    *(header for header in sorted(ROOT.glob("format/*.h")) if not header.name.startswith("Jit")),
    ROOT / "runtime/include/sycl/detail/device_builtins.hpp",
    ROOT / "runtime/include/sycl/detail/matrix_kind.hpp",
]
INCLUDES = "".join(f'#include "{header}"\n' for header in HEADERS)
CLANG = ["clang++-22", "-std=c++20", "-w", f"-I{ROOT}", f"-I{ROOT}/runtime/include", "-xc++", "-"]

# Besides these, the size of any structure that starts with struct_size.
MAY_RISE = {
    "FALX_RECORD_VERSION",
    "falx::format::ImageVersion",
    "sizeof(falx::format::Checker)",
    "sizeof(falx::format::KernelFacts)",
    "sizeof(falx_device_facts)",
    "sizeof(falx_module_record)",
}

Node = dict[str, Any]
Facts = dict[str, str]


def run(command: list[str], given: str = "") -> str:
    return subprocess.check_output(command, input=given, text=True)


def declarations(part_of_name: str) -> Iterator[Node]:
    dump = ["-Xclang", "-ast-dump=json", "-Xclang", f"-ast-dump-filter={part_of_name}"]
    text = run([*CLANG, "-fsyntax-only", *dump], INCLUDES)
    # The dump is a sequence of objects, each of which starts a line.
    nodes = json.loads("[" + text.replace("\n{", ",{") + "]")
    # The filter also matches paths, which are part of the names of unnamed types and lambdas.
    yield from (node for node in nodes if part_of_name in node.get("name", ""))


def visit(node: Node, scope: str, types: Facts, values: set[str]) -> None:
    """Notes the types that `node` declares, and the expressions whose values matter."""
    kind, name = node["kind"], scope + node.get("name", "")
    if node.get("isImplicit") or node.get("constexpr") and kind == "FunctionDecl":
        return
    type_ = node.get("type", {}).get("qualType", "")
    is_callback = kind in {"TypedefDecl", "TypeAliasDecl"} and "(" in type_
    if kind in {"FunctionDecl", "FieldDecl"} or is_callback:
        types[name] = type_
    if kind == "FieldDecl":
        values.add(f"offsetof({scope[:-2]}, {node['name']})")
    elif kind in {"EnumConstantDecl", "VarDecl"}:
        values.add(name)
    elif kind in {"NamespaceDecl", "EnumDecl"} or node.get("completeDefinition"):
        if kind == "CXXRecordDecl":
            values.add(f"sizeof({name})")
        is_scope = kind != "EnumDecl" or "scopedEnumTag" in node
        for child in node.get("inner", []):
            visit(child, name + "::" if is_scope else scope, types, values)


def evaluate(expressions: set[str]) -> Facts:
    program = f"""{INCLUDES}#include <cstdio>
        void show(std::string_view text) {{ printf("%.*s\\n", int(text.size()), text.data()); }}
        void show(auto n) requires requires {{ long(n); }} {{ printf("%ld\\n", long(n)); }}
        int main() {{ {"".join(f"show({each});" for each in expressions)} }}"""
    with tempfile.TemporaryDirectory() as folder:
        run([*CLANG, "-o", f"{folder}/probe"], program)
        return dict(zip(expressions, run([f"{folder}/probe"]).splitlines(), strict=True))


def describe(build: Path) -> Facts:
    types: Facts = {}
    values: set[str] = set()
    for node in [*declarations("falx"), *declarations("FALX_"), *declarations("sycl")]:
        visit(node, "", types, values)
    facts = types | evaluate(values)

    symbols = run(["llvm-nm-22", "-Dj", "--defined-only", str(build / "lib/libfalx.so.1")])
    exported = dict(symbol.split("@@") for symbol in symbols.split())
    declared = {name for name, type_ in types.items() if name.startswith("falx_") and "(" in type_}
    for name, version in exported.items():
        if name not in declared:
            sys.exit(f"libfalx.so exports {name}, which no header in falx/ declares")
        facts[name] += f", exported as {version}"
    return facts


def is_compatible(name: str, old: str, facts: Facts) -> bool:
    structure = name.removeprefix("sizeof(").removesuffix(")")
    may_rise = name in MAY_RISE or f"{structure}::struct_size" in facts
    return name in facts and (int(facts[name]) >= int(old) if may_rise else facts[name] == old)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--snapshot", type=Path, default=HERE / "snapshot.txt")
    parser.add_argument("--record", action="store_true", help="add what is new to the snapshot")
    options = parser.parse_args()

    facts = describe(options.build)
    recorded = dict(line.split(": ", 1) for line in options.snapshot.read_text().splitlines())
    breaks = [
        f"{name} was {old} and is now {facts.get(name, 'gone')}, which breaks stored objects"
        for name, old in recorded.items()
        if not is_compatible(name, old, facts)
    ]
    news = [f"{name} is new" for name in sorted(facts.keys() - recorded.keys())]
    if options.record and not breaks:
        options.snapshot.write_text("".join(f"{name}: {facts[name]}\n" for name in sorted(facts)))
    elif breaks or news:
        advice = [f"To record additions: {sys.argv[0]} {options.build} --record"] if news else []
        sys.exit("\n".join(breaks + news + advice))


if __name__ == "__main__":
    main()
