"""`kdlab run` as a side of the benchmark. Its progress bar tells when each step ends."""

import os
import pty
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from contest import Program, clock_of, peak_megabytes


@dataclass
class TrainingRun:
    """A run that is paused between its turns, and so never meets a batch again."""

    group: int  # of its processes
    terminal: BinaryIO
    tokens: Sequence[int]  # of each step
    printed: bytes = b""

    def next_step(self) -> int:
        """Waits until the bar is drawn again, and returns the number of steps done."""
        while not (found := re.search(rb"(\d+)/\d+ loss", self.printed)):
            try:
                self.printed += self.terminal.read(4096)
            except OSError as error:  # the terminal was closed
                raise ChildProcessError(f"kdlab run ended:\n{self.printed.decode()}") from error
        self.printed = self.printed[found.end() :]
        return int(found[1])

    def worker(self) -> int:
        return int(Path(f"/proc/{self.group}/task/{self.group}/children").read_text())

    def seconds_per_token(self, steps: int, cpu_time: bool = False) -> float:
        """Times at least so many whole steps. The one that was paused is left out."""
        os.killpg(self.group, signal.SIGCONT)
        first = last = self.next_step()
        clock = clock_of(self.worker(), cpu_time)
        start = clock()
        while last < first + steps:
            last = self.next_step()
        taken = clock() - start
        os.killpg(self.group, signal.SIGSTOP)
        return taken / sum(self.tokens[first:last])

    def peak_megabytes(self) -> float:
        return peak_megabytes(self.group) + peak_megabytes(self.worker())


@contextmanager
def started(run: Program, tokens: Sequence[int]) -> Iterator[TrainingRun]:
    """The run after its first steps, which pay for their memory."""
    print("  starting kdlab run", file=sys.stderr)
    ours, theirs = pty.openpty()
    command = [str(word) for word in run.command]
    with (
        open(ours, "rb", buffering=0) as terminal,
        subprocess.Popen(command, stdout=theirs, stderr=theirs, process_group=0) as process,
    ):
        os.close(theirs)
        try:
            training = TrainingRun(process.pid, terminal, tokens)
            training.seconds_per_token(steps=1)
            yield training
        finally:
            os.killpg(process.pid, signal.SIGKILL)
