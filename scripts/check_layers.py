#!/usr/bin/env python3
"""Fails if a file of the runtime includes one from a higher layer.

docs/internals/architecture.md says what each layer is for.
"""

import re
import sys
from pathlib import Path

# Lowest first. A file belongs to the longest of these that its folder starts with.
LAYERS = [
    "support",
    "backends",
    "log",
    "trace",
    "devices",
    "programs",
    "scheduler",
    "memory",
    "memory/allocation",
    "memory/ordering",
    "memory/coherence",
    "memory/buffers",
    "submit",
    "interop",
    "graphs",
    "api",
]
INCLUDE = re.compile(r'\s*#\s*include\s*["<]runtime/([^">]+)')


def layer_of(path: Path) -> str | None:
    """The layer of a file, given its path inside runtime/."""
    holders = [layer for layer in LAYERS if path.is_relative_to(layer)]
    return max(holders, key=len) if holders else None


def faults_in(runtime: Path, path: Path) -> list[str]:
    own = layer_of(path)
    if own is None:
        return [f"runtime/{path}: its folder is in no layer; add it to scripts/check_layers.py"]
    faults = []
    for number, line in enumerate((runtime / path).read_text().splitlines(), 1):
        found = INCLUDE.match(line)
        other = layer_of(Path(found[1])) if found else None
        if other and LAYERS.index(other) > LAYERS.index(own):
            faults.append(
                f"runtime/{path}:{number}: {own}/ includes {other}/, which is above it; "
                "have the higher layer pass in what is needed"
            )
    return faults


def main() -> int:
    runtime = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "runtime"
    faults = [
        fault
        for file in sorted(runtime.rglob("*"))
        if file.suffix in (".h", ".cpp") and not file.is_relative_to(runtime / "include")
        for fault in faults_in(runtime, file.relative_to(runtime))
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
