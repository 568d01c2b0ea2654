"""Builds random kernels, runs them, and compares their results with those of a serial run.

Every kernel is compiled for every target, and run on every device. The exit status is 1 if any
fails to compile, crashes, hangs or gives a wrong value.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import kernels

HERE = Path(__file__).resolve().parent
# A program that is still running after this many seconds has hung.
PATIENCE = 120


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many kernels")
    parser.add_argument("--offload-arch", default="native", help="one CPU level, and any GPUs")
    parser.add_argument("--devices", default="cpu", help="values of FALX_DEVICE, or '' for none")
    parser.add_argument("--optimise", default="2", help="the level for -O")
    parser.add_argument("--per-file", type=int, default=48, help="kernels in each program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="programs at a time")
    parser.add_argument("--keep", type=Path, help="a folder for the sources and programs")
    return parser.parse_args()


def run_program(program: Path, seeds: range, device: str) -> dict[int, str]:
    """The verdict on each seed. After a crash the program is started again at the next."""
    verdicts: dict[int, str] = {}
    while len(verdicts) < len(seeds):
        command = ["timeout", str(PATIENCE), str(program), str(seeds[len(verdicts)])]
        environment = {**os.environ, "FALX_DEVICE": device}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        for line in done.stdout.splitlines():
            seed, verdict = line.split(" ", 1)
            verdicts[int(seed)] = verdict
        if len(verdicts) < len(seeds):
            verdicts[seeds[len(verdicts)]] = f"failed: status {done.returncode} {done.stderr}"
    return verdicts


def describe(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in sorted(counts.items()))


class Campaign:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.folder = folder
        self.devices = [name for name in options.devices.split(",") if name]
        targets = options.offload_arch.split(",")
        self.portable = any(name.startswith(("gfx", "sm_")) for name in targets)
        self.compiler = ["falx++", "-w", f"-I{HERE}", f"--offload-arch={options.offload_arch}"]
        self.optimise = f"-O{options.optimise}"
        self.harness = folder / "harness.o"

    def build_harness(self) -> None:
        # As one file, it pays for the headers once.
        command = ["-O1", "-include", "serial.cpp", "-c", HERE / "main.cpp", "-o", self.harness]
        subprocess.run([*self.compiler, *command], check=True)

    def test(self, seeds: range) -> Counter[str]:
        program = self.folder / f"kernels-{seeds[0]}"
        source = program.with_suffix(".cpp")
        source.write_text(kernels.source(seeds, self.portable))
        command = [*self.compiler, self.optimise, source, self.harness, "-o", program]
        if subprocess.run(command, check=False).returncode != 0:
            print(f"seeds {seeds[0]} to {seeds[-1]} do not compile", flush=True)
            return Counter({"failed": len(seeds)})
        counts = Counter({"compiled": len(seeds)})
        for device in self.devices:
            for seed, verdict in run_program(program, seeds, device).items():
                counts[f"right on {device}" if verdict == "right" else "failed"] += 1
                if verdict != "right":
                    print(f"seed {seed} on {device}: {verdict}", flush=True)
        print(f"seeds {seeds[0]} to {seeds[-1]}: {describe(counts)}", flush=True)
        return counts


def runs_here(level: str) -> bool:
    """If this CPU lacks the level, the JIT would quietly compile the kernels for one that it has."""
    loader = ["/lib64/ld-linux-x86-64.so.2", "--help"]
    return f"{level} (supported" in subprocess.check_output(loader, text=True)


def main() -> int:
    options = parse_options()
    for target in options.offload_arch.split(","):
        if "cpu" in options.devices and target.startswith("x86-64-v") and not runs_here(target):
            sys.exit(f"this CPU cannot run {target}; with --devices= it is only compiled")
    seeds = range(options.first, options.first + options.count)
    batches = [seeds[at : at + options.per_file] for at in range(0, len(seeds), options.per_file)]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        campaign = Campaign(options, folder)
        campaign.build_harness()
        counts = sum(pool.map(campaign.test, batches), Counter())
    print(f"{len(seeds)} kernels for {options.offload_arch}: {describe(counts)}")
    return int(counts["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
