"""The rows of the benchmark. Each yields its measurements by name."""

import argparse
import json
import math
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from contest import Program, Worker, alternate, seconds, summary, warmed_up
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from peers import FLAIR_CHOICES, ONNX_GRAPHS, TRANSFORMERS_CHOICES, Setting, fastest, preferring, script
from training_run import started

Results = Iterator[tuple[str, dict[str, Any]]]


@dataclass(frozen=True)
class Workload:
    """A file that `kdlab-benchmark workload` wrote."""

    file: Path
    tokens: dict[str, int]  # of each part


def speeds(times: Sequence[tuple[float, float]], megabytes: float, peer: Worker) -> dict[str, Any]:
    """A row of the table, from each round's seconds per token."""
    row = summary(times)
    return {
        "peer": peer.name,
        "tokens_per_second": 1 / row.pop("seconds"),
        "peer_tokens_per_second": 1 / row.pop("peer_seconds"),
        **row,
        "peak_megabytes": megabytes,
        "peer_peak_megabytes": peer.peak_megabytes(),
    }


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

    def workload(self, batches: int, batch_size: int = 40, rounds: int = 1) -> Workload:
        file = self.scratch / f"workload-{batches}-{batch_size}-{rounds}.json"
        if not file.exists():
            sizes = (f"--batches={batches}", f"--batch-size={batch_size}", f"--rounds={rounds}")
            file.write_text(
                self.kdlab("workload", self.encoder, f"--corpus={self.options.corpus}", *sizes).output()
            )
        parts = json.loads(file.read_text())["parts"]
        tokens = {
            name: sum(2 + len(e["pieces"]) for batch in part for e in batch) for name, part in parts.items()
        }
        return Workload(file, tokens)

    def tuned(
        self, peer: Program, choices: Sequence[Sequence[Setting]], turns: Sequence[Sequence[str]]
    ) -> Program:
        """The peer with its fastest settings. Each turn is a list of parts, and the first is not timed."""

        def time(candidate: Program) -> float:
            try:
                with warmed_up(candidate, turns[0]) as worker:
                    taken = min(
                        sum(worker.seconds(part, self.options.cpu_time) for part in turn)
                        for turn in turns[1:]
                    )
                    print(f"    {taken:.2f} s, {worker.peak_megabytes():.0f} MB", file=sys.stderr)
            except (ChildProcessError, BrokenPipeError):
                self.failed_settings.append(candidate.name)
                return math.inf
            return taken

        choices = preferring(self.options.settings, choices)
        return fastest(peer, choices if self.options.tune else [settings[:1] for settings in choices], time)

    def transformers(self, job: str, precision: str, workload: Workload, *more: str) -> Program:
        precision = precision.replace("int16", "fp32")
        arguments = (job, self.encoder, workload.file, f"--precision={precision}", *more)
        return script("Transformers", "peer_transformers.py", *arguments)

    def share_of_limit(
        self, speed: float, precision: str, frozen_layers: int | None = None
    ) -> dict[str, float]:
        """For prediction, or for training with so many frozen layers."""
        # A busy machine has no limit to measure, and oneDNN has no int16 to show it with.
        if self.options.cpu_time or self.options.precision == "int16":
            return {}
        trained = [] if frozen_layers is None else [f"--trained-from={frozen_layers}"]
        limit = self.kdlab("limit", self.encoder, f"--precision={precision}", "--rows=1024", *trained)
        # Each try is so brief that other load can spoil it.
        return {"share_of_limit": speed / max(float(limit.output()) for _ in range(3))}

    def predict(
        self, precision: str, workload: Workload, peer: Program, choices: Sequence[Sequence[Setting]]
    ) -> Results:
        parts = list(workload.tokens)
        peer = self.tuned(peer, choices, 3 * [parts])

        def seconds_per_token(worker: Worker) -> float:
            return sum(worker.seconds(part, self.options.cpu_time) for part in parts) / sum(
                workload.tokens.values()
            )

        kdlab = self.kdlab("predict", self.encoder, workload.file, f"--precision={precision}")
        with warmed_up(kdlab, parts) as ours, warmed_up(peer, parts) as theirs:
            times = alternate(
                partial(seconds_per_token, ours), partial(seconds_per_token, theirs), self.options.rounds
            )
            row = speeds(times, ours.peak_megabytes(), theirs)
        yield "", row | self.share_of_limit(row["tokens_per_second"], precision)

    def train(self, task: str, steps: int, batch_size: int = 40, frozen_layers: int = 0) -> dict[str, Any]:
        """`kdlab run` on its shuffled batches, beside Transformers on batches grouped by length."""
        precision = self.options.precision
        rounds = max(self.options.rounds, 2)
        workload = self.workload(steps, batch_size, 1 + rounds)
        parts = [f"{task}-{number}" for number in range(1 + rounds)]
        peer = self.transformers("train", precision, workload, f"--frozen-layers={frozen_layers}")
        peer = self.tuned(peer, TRANSFORMERS_CHOICES, [[part] for part in parts[:3]])

        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        config = folder / "bench.toml"
        settings = {
            "data.corpus": self.options.corpus,
            "encoder.model": str(self.encoder),
            "entities.labeller": "iob" if task == "entities" else "dictionary",
            "relations.labeller": "pair-markers" if task == "relations" else "dictionary",
            f"{task}.steps": 10_000,
            f"{task}.batch_size": batch_size,
            f"{task}.frozen_layers": frozen_layers,
            "compute.device": "cpu",
            "compute.precision": precision,
            "compute.checkpoint_seconds": 86_400,  # the peer saves none either
        }
        config.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
        tokens = [int(count) for count in self.kdlab("steps", config).output().split()]
        run = self.kdlab("run", config, f"--results={folder}", "--develop-only", executable="kdlab")

        cpu_time = self.options.cpu_time
        with started(run, tokens) as ours, warmed_up(peer, [parts.pop(0)]) as theirs:

            def their_turn() -> float:
                part = parts.pop(0)
                return theirs.seconds(part, cpu_time) / workload.tokens[part]

            times = alternate(
                partial(ours.seconds_per_token, steps, cpu_time), their_turn, self.options.rounds
            )
            row = speeds(times, ours.peak_megabytes(), theirs)
        return row | self.share_of_limit(row["tokens_per_second"], precision, frozen_layers)

    def whole_processes(self, ours: Program, peer: Program, rounds: int) -> Results:
        times = alternate(partial(seconds, ours.output), partial(seconds, peer.output), 1 + rounds)
        yield "", {"peer": peer.name, **summary(times[1:])}  # the first round fills the file cache


def train(bench: Bench) -> Results:
    yield "", bench.train("entities", bench.options.batches)


def train_relations(bench: Bench) -> Results:
    yield "", bench.train("relations", bench.options.batches)


def train_frozen(bench: Bench) -> Results:
    yield "", bench.train("entities", 4 * bench.options.batches, batch_size=12, frozen_layers=4)


def families(bench: Bench) -> Results:
    for family in bench.options.families:
        folder = bench.scratch / family
        script("The encoder", "random_encoder.py", family, folder).output()
        own = Bench(
            argparse.Namespace(**vars(bench.options) | {"encoder": folder}), folder, bench.failed_settings
        )
        yield family, own.train("entities", bench.options.batches)
        shutil.rmtree(folder)


def predict(bench: Bench) -> Results:
    workload = bench.workload(3 * bench.options.batches)
    precision = bench.options.precision
    return bench.predict(
        precision, workload, bench.transformers("predict", precision, workload), TRANSFORMERS_CHOICES
    )


def predict_int8(bench: Bench) -> Results:
    workload = bench.workload(3 * bench.options.batches)
    print("  exporting to ONNX", file=sys.stderr)
    script("The export", "export_onnx.py", bench.encoder, workload.file, bench.scratch).output()
    graphs = [Setting(f"{name} graph", [bench.scratch / f"{name}.onnx"]) for name in ONNX_GRAPHS]
    peer = script("ONNX Runtime", "peer_onnx.py", bench.encoder, workload.file)
    return bench.predict("int8", workload, peer, [graphs])


def joint(bench: Bench) -> Results:
    """From text to relations: a trained joint model beside two labellers, and beside Flair."""
    options = bench.options
    package = {
        "PYTHONPATH": str(options.build / "share/kdlab/python"),
        "KDLAB_BIN": str(options.build / "bin/kdlab"),
    }

    def annotator(name: str, model: Path) -> Program:
        command = script(name, "annotate.py", model, options.texts, options.precision).command
        return Program(name, command, package)

    peers = {}
    if options.labellers:
        peers["labellers"] = annotator("the two labellers", options.labellers)
    if options.flair:
        annotated = bench.scratch / "annotated.jsonl"
        annotated.write_text(
            bench.kdlab("predict", options.joint, options.texts, executable="kdlab").output()
        )
        precision = options.precision.replace("int16", "fp32")
        flair = script("Flair", "peer_flair.py", options.encoder, annotated, f"--precision={precision}")
        peers["flair"] = bench.tuned(
            Program(flair.name, [options.flair, *flair.command[1:]]), FLAIR_CHOICES, 2 * [["texts"]]
        )
    for name, peer in peers.items():
        with (
            warmed_up(annotator("kdlab", options.joint), ["texts"]) as ours,
            warmed_up(peer, ["texts"]) as theirs,
        ):
            turns = [partial(worker.seconds, "texts", cpu_time=False) for worker in (ours, theirs)]
            yield name, {"peer": peer.name, **summary(alternate(turns[0], turns[1], options.rounds))}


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
    for row in (train_frozen, train, train_relations, predict, predict_int8, score, start, families, joint)
}
