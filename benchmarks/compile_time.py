#!/usr/bin/env python3
"""Times the compiler beside DPC++: on hello.cpp, with more targets, and on files of many kernels."""

import argparse
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

HERE: Path = Path(__file__).resolve().parent


def write_kernels(folder: Path, count: int) -> Path:
    """A program of `count` different kernels, alternately over USM and over a buffer."""
    lines = ["#include <sycl/sycl.hpp>"]
    for index in range(count):
        kernel = f"[=](sycl::id<1> i) {{ a[i] = a[i] * {index}.5f + b[i]; }}"
        if index % 2 == 0:
            start = f"void f{index}(sycl::queue &q, float *a, const float *b, std::size_t n)"
            lines.append(f"{start} {{ q.parallel_for(sycl::range<1>(n), {kernel}); }}")
        else:
            start = f"void f{index}(sycl::queue &q, sycl::buffer<float> &data, const float *b)"
            group = f"sycl::accessor a(data, h); h.parallel_for(data.get_range(), {kernel});"
            lines.append(f"{start} {{ q.submit([&](sycl::handler &h) {{ {group} }}); }}")
    path = folder / f"kernels_{count}.cpp"
    path.write_text("\n".join([*lines, "int main() {}", ""]))
    return path


def best_times(commands: list[list[str]], runs: int) -> list[float]:
    """The commands take turns, so that a change in load falls on all of them."""
    best = [float("inf")] * len(commands)
    for _ in range(runs):
        for index, command in enumerate(commands):
            start = time.perf_counter()
            subprocess.run(command, check=True)
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="*", help="of hello, targets, 200, 2000 (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="the best of these is kept")
    parser.add_argument("--falx", default=shlex.quote(str(HERE.parent / "build/bin/falx++")))
    parser.add_argument("--dpcpp", default="icpx", metavar="COMMAND")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        common = ["-O2", "-o", str(folder / "program")]
        falx = [*shlex.split(options.falx), *common]
        dpcpp = [*shlex.split(options.dpcpp), "-fsycl", *common]
        hello = str(HERE / "hello.cpp")
        few, many = (str(write_kernels(folder, count)) for count in (200, 2000))
        one = [*falx, hello, "--offload-arch=gfx942"]
        comparisons = {
            "hello": ("hello", [*falx, hello], "DPC++", [*dpcpp, hello]),
            "targets": (
                "hello, 4 AMD targets",
                [*one, "--offload-arch=gfx90a,gfx1100,gfx1201"],
                "1 AMD target",
                one,
            ),
            "200": ("200 kernels", [*falx, few], "DPC++", [*dpcpp, few]),
            "2000": ("2,000 kernels", [*falx, many], "200 kernels", [*falx, few]),
        }
        for figure in options.figures or comparisons:
            if figure not in comparisons:
                parser.error(f"there is no figure '{figure}'; choose from {', '.join(comparisons)}")
            label, ours, peer, theirs = comparisons[figure]
            first, second = best_times([ours, theirs], options.runs)
            print(f"{label}: {first:.2f} s; {peer}: {second:.2f} s; ratio {first / second:.2f}")


if __name__ == "__main__":
    main()
