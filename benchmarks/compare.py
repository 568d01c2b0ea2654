#!/usr/bin/env python3
"""Builds the workloads with Falx and its peers, runs them in turn, and prints the ratios."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import plot

HERE = Path(__file__).resolve().parent

# A GPU needs larger problems than the defaults, which suit a few CPU cores.
GPU_SIZES = {
    "black_scholes": 1 << 26,
    "convolution_3d": 256,
    "gemm_matrix": 8192,
    "gemm_tiled": 4096,
    "mandelbrot": 4096,
    "maths": 1 << 21,
    "nbody": 1 << 18,
    "scan_histogram": 1 << 26,
    "spmv": 1 << 22,
    "stencil": 2048,
    "stream": 1 << 27,
    "stream_f32": 1 << 28,
    "sub_group_reduce": 1 << 19,
    "transpose": 8192,
}
# The many figures of maths would swamp the mean of the others. gemm_matrix's twins need libraries.
ON_REQUEST = ("maths", "gemm_matrix")
TIME_UNITS = {"s", "ms", "us"}


@dataclass
class Contender:
    name: str
    compiler: list[str]
    pattern: str  # its source of a workload, with {} for the workload's name
    environment: dict[str, str] = field(default_factory=dict)


# The best value of each contender, by figure and unit.
Figures = dict[tuple[str, str], dict[str, float]]


def choose_contenders(options: argparse.Namespace) -> list[Contender]:
    falx = shlex.split(options.falx) + ["-O3"]
    chosen = [Contender("Falx", falx, "{}.cpp", {"FALX_DEVICE": options.device})]
    if options.device == "cpu":
        openmp = ["clang++-22", "-O3", "-march=native", "-fopenmp"]
        chosen.append(Contender("OpenMP", openmp, "openmp/{}.cpp"))
    elif options.device == "cuda":
        nvcc = shlex.split(options.nvcc) + ["-O3", "--extended-lambda"]
        chosen.append(Contender("CUDA", nvcc, "twins/{}.cu"))
        chosen.append(Contender("cuBLAS", [*nvcc, "-lcublas"], "cublas/{}.cu"))
    else:
        chosen.append(Contender("HIP", ["hipcc", "-O3", "-std=c++17"], "twins/{}.cu"))
    if options.dpcpp:
        chosen.append(Contender("DPC++", shlex.split(options.dpcpp) + ["-fsycl", "-O3"], "{}.cpp"))
    return chosen


def execute(command: list[str], environment: dict[str, str]) -> str:
    try:
        return subprocess.check_output(command, env=os.environ | environment, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"compare.py: {shlex.join(command)} failed: {error}")


def keep_best(figures: Figures, contender: str, report: str) -> None:
    for line in report.splitlines():
        name, text, unit = line.split()
        best = min if unit in TIME_UNITS else max
        row = figures[name, unit]
        row[contender] = best(row.get(contender, float(text)), float(text))


def measure(
    workload: str, contenders: list[Contender], options: argparse.Namespace, figures: Figures
) -> None:
    sizes = {} if options.device == "cpu" else GPU_SIZES
    size = [str(sizes[workload])] if workload in sizes else []
    for repeat in range(options.runs):
        for contender in contenders:
            source = HERE / contender.pattern.format(workload)
            if not source.exists():
                continue
            program = str(options.programs / f"{workload}.{contender.name}")
            # hello is the probe for compile time.
            if not options.prebuilt and (repeat == 0 or workload == "hello"):
                start = time.perf_counter()
                execute([*contender.compiler, str(source), "-o", program], {})
                if workload == "hello":
                    seconds = time.perf_counter() - start
                    keep_best(figures, contender.name, f"hello_compile {seconds} s")
            keep_best(figures, contender.name, execute([program, *size], contender.environment))


def print_table(figures: Figures, peers: list[str]) -> None:
    def ratio(row: dict[str, float], peer: str) -> str:
        return f"{row['Falx'] / row[peer]:.2f}" if "Falx" in row and peer in row else ""

    columns = ["Figure", "Falx", *peers, *(f"Falx / {peer}" for peer in peers)]
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for (name, unit), row in figures.items():
        values = [f"{row[each]:.6g}" if each in row else "" for each in ["Falx", *peers]]
        ratios = [ratio(row, peer) for peer in peers]
        print("| " + " | ".join([f"{name}, {unit}", *values, *ratios]) + " |")
    print()
    rates = [row for (_, unit), row in figures.items() if unit not in TIME_UNITS and "Falx" in row]
    for peer in peers:
        if shared := [row["Falx"] / row[peer] for row in rates if peer in row]:
            mean = statistics.geometric_mean(shared)
            print(f"Geometric mean of {len(shared)} throughputs, Falx / {peer}: {mean:.2f}")


def write_plot(figures: Figures, peers: list[str], file: Path) -> None:
    ratios = {
        name: row["Falx"] / max(row[peer] for peer in peers if peer in row)
        for (name, unit), row in figures.items()
        if unit not in TIME_UNITS and "Falx" in row and len(row) > 1
    }
    file.write_text(plot.draw(f"Falx's throughput over the best of {', '.join(peers)}", ratios))


def main() -> None:
    build = HERE.parent / "build"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "hip", "cuda"])
    parser.add_argument("workloads", nargs="*", help=f"default: all but {' and '.join(ON_REQUEST)}")
    parser.add_argument("--runs", type=int, default=3, help="the best of these is kept")
    parser.add_argument("--falx", default=shlex.quote(str(build / "bin/falx++")), metavar="COMMAND")
    parser.add_argument("--nvcc", default="nvcc -arch=native", metavar="COMMAND")
    parser.add_argument("--dpcpp", metavar="COMMAND", help="adds DPC++ as a peer: icpx")
    parser.add_argument("--programs", type=Path, default=build / "benchmarks", metavar="FOLDER")
    parser.add_argument("--prebuilt", action="store_true", help="runs the folder's programs as is")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draws the ratios as SVG")
    options = parser.parse_intermixed_args()

    known = sorted(source.stem for source in HERE.glob("*.cpp"))
    if unknown := set(options.workloads) - set(known):
        parser.error(f"no workload is called {', '.join(unknown)}; choose from {', '.join(known)}")
    options.programs.mkdir(parents=True, exist_ok=True)
    contenders = choose_contenders(options)
    figures: Figures = defaultdict(dict)
    for workload in options.workloads or [name for name in known if name not in ON_REQUEST]:
        measure(workload, contenders, options, figures)
    measured = {name for row in figures.values() for name in row}
    peers = [contender.name for contender in contenders[1:] if contender.name in measured]
    print_table(figures, peers)
    if options.plot:
        write_plot(figures, peers, options.plot)


if __name__ == "__main__":
    main()
