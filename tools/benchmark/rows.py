"""The rows of the benchmark. Each yields its measurements by name."""

import argparse
import json
import math
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from contest import Program, alternate, seconds, summary, warmed_up
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from peers import TRANSFORMERS_CHOICES, Setting, fastest, script

Results = Iterator[tuple[str, dict[str, Any]]]


@dataclass
class Bench:
    options: argparse.Namespace
    scratch: Path
    failed_settings: list[str] = field(default_factory=list)

    def kdlab(self, *arguments: object, executable: str = "kdlab-benchmark") -> Program:
        return Program("kdlab", [self.options.build / "bin" / executable, *arguments])

    @cached_property
    def encoder(self) -> Path:
        fetch = self.kdlab("data", "fetch", "--encoder", self.options.encoder, executable="kdlab")
        return Path(fetch.output().rstrip("\n"))

    def workload(self, batches: int) -> Path:
        file = self.scratch / f"workload-{batches}.json"
        if not file.exists():
            corpus = f"--corpus={self.options.corpus}"
            file.write_text(self.kdlab("workload", self.encoder, corpus, f"--batches={batches}").output())
        return file

    def tuned(self, peer: Program, choices: Sequence[Sequence[Setting]], parts: Sequence[str]) -> Program:
        def time(candidate: Program) -> float:
            try:
                with warmed_up(candidate, parts) as worker:
                    taken = min(
                        sum(worker.seconds(part, self.options.cpu_time) for part in parts) for _ in range(2)
                    )
                    print(f"    {taken:.2f} s, {worker.peak_megabytes():.0f} MB", file=sys.stderr)
            except (ChildProcessError, BrokenPipeError):
                self.failed_settings.append(candidate.name)
                return math.inf
            return taken

        return fastest(peer, choices if self.options.tune else [settings[:1] for settings in choices], time)

    def race(self, job: str, precision: str, workload: Path, peer: Program, parts: Sequence[str]) -> Results:
        """Yields each part, and under the name "" all of them together."""
        batches = json.loads(workload.read_text())["parts"]
        tokens = {part: sum(2 + len(e["pieces"]) for batch in batches[part] for e in batch) for part in parts}
        rows = sum(tokens.values()) // sum(len(batches[part]) for part in parts)
        limit = self.kdlab("limit", self.encoder, f"--precision={precision}", f"--rows={rows}")
        cpu_time = self.options.cpu_time
        limits = [] if cpu_time else [float(limit.output())]  # a busy machine has no limit to measure

        kdlab = self.kdlab("work", job, self.encoder, workload, f"--precision={precision}")
        with warmed_up(kdlab, parts) as ours, warmed_up(peer, parts) as theirs:
            times = {
                part: alternate(
                    partial(ours.seconds, part, cpu_time),
                    partial(theirs.seconds, part, cpu_time),
                    self.options.rounds,
                )
                for part in parts
            }
            memory = {"peak_megabytes": ours.peak_megabytes(), "peer_peak_megabytes": theirs.peak_megabytes()}
        if limits:
            limits += [
                float(limit.output()) for _ in range(4)
            ]  # each is so brief that other load can spoil it
        # Training multiplies three times as much: the two gradients each cost what the forward matmul does.
        most = max(limits, default=0) / (3 if job == "train" else 1)
        rounds = zip(*times.values(), strict=True)
        times[""] = [(sum(a for a, _ in pairs), sum(b for _, b in pairs)) for pairs in rounds]
        tokens[""] = sum(tokens.values())
        for part in ["", *parts] if len(parts) > 1 else [""]:
            result = summary(times[part])
            speed, peer_speed = tokens[part] / result["seconds"], tokens[part] / result["peer_seconds"]
            speeds = {"tokens_per_second": speed, "peer_tokens_per_second": peer_speed}
            share = {"share_of_limit": speed / most} if limits else {}
            yield part, {"peer": peer.name, **result, **speeds, **share, **memory}

    def against_transformers(self, job: str, precision: str, batches: int, parts: Sequence[str]) -> Results:
        workload = self.workload(batches)
        arguments = (job, self.encoder, workload, f"--precision={precision}")
        peer = self.tuned(
            script("Transformers", "peer_transformers.py", *arguments), TRANSFORMERS_CHOICES, parts
        )
        return self.race(job, precision, workload, peer, parts)

    def whole_processes(self, ours: Program, peer: Program, rounds: int) -> Results:
        times = alternate(partial(seconds, ours.output), partial(seconds, peer.output), 1 + rounds)
        yield "", {"peer": peer.name, **summary(times[1:])}  # the first round fills the file cache


BOTH = ["entities", "relations"]


def train(bench: Bench) -> Results:
    return bench.against_transformers("train", "bf16", bench.options.batches, BOTH)


def train_fp32(bench: Bench) -> Results:
    return bench.against_transformers("train", "fp32", max(1, bench.options.batches // 2), BOTH)


def train_families(bench: Bench, precision: str, batches: int) -> Results:
    for family in bench.options.families:
        folder = bench.scratch / family
        script("The encoder", "random_encoder.py", family, folder).output()
        own = Bench(
            argparse.Namespace(**vars(bench.options) | {"encoder": folder}), folder, bench.failed_settings
        )
        for _, result in own.against_transformers("train", precision, batches, ["entities"]):
            yield family, result
        shutil.rmtree(folder)


def families(bench: Bench) -> Results:
    return train_families(bench, "bf16", bench.options.batches)


def families_fp32(bench: Bench) -> Results:
    return train_families(bench, "fp32", max(1, bench.options.batches // 2))


def predict_bf16(bench: Bench) -> Results:
    return bench.against_transformers("predict", "bf16", 3 * bench.options.batches, BOTH)


def predict_int8(bench: Bench) -> Results:
    workload = bench.workload(3 * bench.options.batches)
    print("  exporting to ONNX", file=sys.stderr)
    script("The export", "export_onnx.py", bench.encoder, workload, bench.scratch).output()
    graphs = [Setting(f"int8, {name} graph", [bench.scratch / f"{name}.onnx"]) for name in ("fused", "plain")]
    peer = bench.tuned(script("ONNX Runtime", "peer_onnx.py", bench.encoder, workload), [graphs], BOTH)
    return bench.race("predict", "int8", workload, peer, BOTH)


def start(bench: Bench) -> Results:
    if bench.encoder.parent.name == "snapshots":  # the peer's fastest tokenizer, which kdlab does not fetch
        with suppress(EntryNotFoundError):
            hf_hub_download(bench.options.encoder, "tokenizer.json", revision=bench.encoder.name)
    text = "El asma es una enfermedad de los pulmones"
    peer = script("Transformers", "peer_first.py", bench.encoder, text)
    return bench.whole_processes(bench.kdlab("first", bench.encoder, text), peer, bench.options.rounds)


def score(bench: Bench) -> Results:
    checkout = bench.options.organisers
    folders = (
        "--gold",
        checkout / "2021/eval/testing",
        "--submit",
        checkout / "2021/submissions/baseline/testing",
    )
    peer = Program("the organisers' score.py", [sys.executable, checkout / "scripts/score.py", *folders])
    return bench.whole_processes(
        bench.kdlab("score", *folders, executable="kdlab"), peer, 3 * bench.options.rounds
    )


ROWS: dict[str, Callable[[Bench], Results]] = {
    row.__name__: row
    for row in (train, predict_bf16, predict_int8, train_fp32, score, start, families, families_fp32)
}
