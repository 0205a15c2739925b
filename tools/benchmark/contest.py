"""Times two programs in alternation, so that a change in the machine's speed hits both."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[object]
    variables: dict[str, str] = field(default_factory=dict)

    def start(self, stderr: int | None = None) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [str(word) for word in self.command],
            env=os.environ | self.variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )

    def output(self) -> str:
        """Runs the program to its end."""
        process = self.start(stderr=subprocess.PIPE)
        out, errors = process.communicate()
        if process.returncode != 0:
            raise ChildProcessError(f"{self.name} failed:\n{errors}")
        return out


@dataclass
class Worker:
    """A running program that works through a part of the workload whenever it reads that part's name."""

    name: str
    process: subprocess.Popen[str]

    def work(self, part: str) -> None:
        assert self.process.stdin and self.process.stdout
        print(part, file=self.process.stdin, flush=True)
        if self.process.stdout.readline() != "done\n":
            raise ChildProcessError(f"{self.name} failed")

    def seconds(self, part: str, cpu_time: bool) -> float:
        return seconds(lambda: self.work(part), clock_of(self.process.pid, cpu_time))

    def peak_megabytes(self) -> float:
        return peak_megabytes(self.process.pid)


def clock_of(pid: int, cpu_time: bool) -> Callable[[], float]:
    """A process's CPU time, unlike the wall clock, leaves out what other programs take."""

    def cpu_seconds() -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")  # in user and in kernel mode

    return cpu_seconds if cpu_time else time.perf_counter


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


@contextmanager
def warmed_up(program: Program, parts: Sequence[str]) -> Iterator[Worker]:
    """A worker that has been through these parts, so that it has compiled and cached what it can."""
    print(f"  starting {program.name}", file=sys.stderr)
    with program.start() as process:
        worker = Worker(program.name, process)
        for part in parts:
            worker.work(part)
        yield worker


def seconds(action: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    action()
    return clock() - start


def alternate(
    ours: Callable[[], float], theirs: Callable[[], float], rounds: int
) -> list[tuple[float, float]]:
    """The seconds that we and they report in each round. The two take turns at going first."""
    times = []
    for number in range(rounds):
        order = -1 if number % 2 else 1
        our_time, their_time = [timed() for timed in (ours, theirs)[::order]][::order]
        times.append((our_time, their_time))
    return times


def summary(times: Sequence[tuple[float, float]]) -> dict[str, float]:
    ratios = [theirs / ours for ours, theirs in times]
    return {
        "ratio": statistics.median(ratios),
        "lowest_ratio": min(ratios),
        "highest_ratio": max(ratios),
        "seconds": statistics.median(ours for ours, _ in times),
        "peer_seconds": statistics.median(theirs for _, theirs in times),
    }
