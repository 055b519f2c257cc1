#!/usr/bin/env python3
"""Times proftop beside pprof in one run, and prints the tables of docs/performance.md."""

import argparse
import fcntl
import os
import select
import statistics
import struct
import subprocess
import sys
import termios
import time
from dataclasses import dataclass
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
PEER = TOP / "build/peer"
REAL = TOP.parent / "shared/profiles/public/pprof/go-cpu-compiler.pgo"


@dataclass
class Cost:
    seconds: float
    mebibytes: float


def measure(*command: object) -> Cost:
    started = time.perf_counter()
    child = os.posix_spawn(str(command[0]), list(map(str, command)), os.environ,
                           file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)])
    _, status, usage = os.wait4(child, 0)
    if status:
        sys.exit(f"{command} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs),
                statistics.median(cost.mebibytes for cost in costs))


def synthetic(samples: int) -> Path:
    path = PEER / f"big-{samples}.pb.gz"
    if not path.exists():
        draft = path.with_suffix(".draft")
        subprocess.run([PEER / "bigprofile", f"-samples={samples}", "-o", draft], check=True)
        draft.rename(path)
    return path


def compare(proftop: Path, name: str, path: Path, rounds: int, speed: int, memory: int) -> bool:
    """The two take turns, so that a busy spell on the machine slows both. One run of proftop is
    too short to average such spells out, as a long run of pprof does, so it gets five."""
    runs, peer_runs = [], []
    for _ in range(rounds):
        runs += [measure(proftop, "-top", path) for _ in range(5)]
        peer_runs.append(measure(PEER / "pprof", "-symbolize=none", "-top", path))
    ours, theirs = median(runs), median(peer_runs)
    faster, smaller = theirs.seconds / ours.seconds, theirs.mebibytes / ours.mebibytes
    met = faster >= speed and smaller >= memory
    sizes = [f", {cost.mebibytes:.0f} MiB" if memory else "" for cost in (ours, theirs)]
    ratio = f"{faster:.1f}x" + (f", 1/{smaller:.1f}" if memory else "")
    target = f"{speed}x" + (f", 1/{memory}" if memory else "")
    print(f"| {name} | {ours.seconds:.3f} s{sizes[0]} | {theirs.seconds:.3f} s{sizes[1]} "
          f"| {ratio} | {target}: {'met' if met else 'MISSED'} |", flush=True)
    return met


def until_quiet(terminal: int, marker: bytes = b"") -> float:
    """The time of the last byte, once the marker has come and the output has stopped."""
    seen, last = b"", time.perf_counter()
    while select.select([terminal], [], [], 0.15 if seen and marker in seen else 30)[0]:
        seen += os.read(terminal, 65536)
        last = time.perf_counter()
    return last


def explore(proftop: Path, path: Path) -> None:
    master, slave = os.openpty()
    fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("4H", 48, 160, 0, 0))
    started = time.perf_counter()
    child = subprocess.Popen([proftop, path], stdin=slave, stdout=slave, stderr=slave,
                             env={"TERM": "xterm-256color", "LANG": "C.UTF-8"},
                             start_new_session=True,
                             preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
    print(f"| Start to the first screen | {(until_quiet(master, b'help') - started) * 1e3:.0f} | |")
    for name, keys in [("Move the cursor in Top", "j" * 20), ("Focus, ignore, undo", "\ruxuj" * 4),
                       ("Keep the next tenant", "]" * 10), ("Toggle a tenant", "02" + " j" * 8),
                       ("Type at `&`", "0&api/row")]:
        times = []
        for key in keys:
            started = time.perf_counter()
            os.write(master, key.encode())
            elapsed = (until_quiet(master) - started) * 1e3
            if key not in "02&" and (key != "j" or keys[0] == "j"):
                times.append(elapsed)
        print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} |", flush=True)
    os.write(master, b"\rq")
    usage = os.wait4(child.pid, 0)[2]
    child.returncode = 0
    print(f"\nPeak memory: {usage.ru_maxrss / 1024:.0f} MiB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=TOP / "build")
    parser.add_argument("--real", type=Path, default=REAL, help="Go's cmd/compile/default.pgo")
    args = parser.parse_args()
    proftop = args.build.resolve() / "proftop"
    medium, large = synthetic(100_000), synthetic(1_000_000)

    print(f"pprof from {(PEER / 'version').read_text().strip()}, {os.cpu_count()} cores\n")
    print("| `-top` of | proftop | pprof | Ratio | Target |\n|---|---|---|---|---|")
    met = compare(proftop, "100,000 samples, synthetic", medium, rounds=3, speed=50, memory=10)
    if args.real.exists():
        # Its memory is below what a child inherits from Python, so it cannot be measured here.
        met &= compare(proftop, "the Go compiler's profile", args.real, 31, speed=6, memory=0)
    else:
        print(f"\nSkipped: {args.real} is not there.")
    print("\n| 1,000,000 samples at 160x48 | Median, ms | Worst, ms |\n|---|---|---|")
    explore(proftop, large)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
