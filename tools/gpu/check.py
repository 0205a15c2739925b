"""Builds the encoder, the heads' layers and the optimiser against this Python's PyTorch, compares the GPU
with the CPU, and times training and prediction beside Transformers. Without a GPU it takes the same steps on
the CPU, with a small encoder. The status is not 0 if a comparison fails; speed does not decide it."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from random_encoder import FAMILIES

HERE = Path(__file__).resolve().parent
GPU = torch.cuda.is_available()
PIECES_IN_USE = 10_000  # the distinct pieces of the training set
ROUNDS = 5
# For each job, the sentences in a batch and the batches in a round. `kdlab predict` takes about 512.
WORK = (
    {"train": {12: 40, 40: 40}, "predict": {12: 100, 40: 100, 512: 20}}
    if GPU
    else {"train": {12: 3}, "predict": {40: 3}}
)
SMALL = {"num_hidden_layers": 2, "hidden_size": 64, "num_attention_heads": 2, "vocab_size": 51_000}


class Worker:
    """A process that times one job on request."""

    def __init__(self, name: str, process: subprocess.Popen[str]) -> None:
        self.name, self.process = name, process

    def ask(self, size: int, sentences: Path) -> None:
        print(size, sentences, file=self.process.stdin, flush=True)

    def seconds(self) -> float:
        assert self.process.stdout
        if answer := self.process.stdout.readline():
            return float(answer)
        raise SystemExit(f"gpu-check: the worker '{self.name}' failed")


@contextmanager
def worker(name: str, command: list[Any]) -> Iterator[Worker]:
    words = list(map(str, command))
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Worker(name, process)
        finally:
            process.terminate()


def build(folder: Path) -> Path:
    cores = len(os.sched_getaffinity(0))
    options = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CXX_FLAGS_RELEASE": "-O2 -DNDEBUG",
        "CMAKE_PREFIX_PATH": Path(torch.__file__).parent,
        # libtorch's headers take most of the time, so each core gets one translation unit.
        "CMAKE_UNITY_BUILD": "ON",
        "CMAKE_UNITY_BUILD_BATCH_SIZE": 1 + 24 // cores,
    }
    settings = [f"-D{name}={value}" for name, value in options.items()]
    for step in (["-S", str(HERE), "-B", str(folder), *settings], ["--build", str(folder), "-j", str(cores)]):
        if subprocess.run(["cmake", *step], stdout=subprocess.DEVNULL).returncode != 0:
            raise SystemExit("gpu-check: the build failed")
    return folder / "kdlab-gpu-check"


def write_sentences(path: Path, count: int) -> int:
    """Returns the number of tokens. Lengths are log-normal, 27 pieces on average, and pieces Zipfian."""
    draw = random.Random(path.name)
    lengths = [min(max(round(24 * draw.lognormvariate(0, 0.5)), 4), 158) for _ in range(count)]
    sentences = [[int(3 * (PIECES_IN_USE / 3) ** draw.random()) for _ in range(length)] for length in lengths]
    path.write_text("".join(" ".join(map(str, sentence)) + "\n" for sentence in sentences))
    return sum(lengths) + 2 * count


def sizes_of(config: Any) -> list[int]:
    """As `kdlab-gpu-check` takes them."""
    inner_width = getattr(config, "intermediate_size", None) or config.hidden_dim
    sizes = [
        config.vocab_size,
        config.num_hidden_layers,
        config.hidden_size,
        config.num_attention_heads,
        inner_width,
    ]
    return [*sizes, getattr(config, "local_attention", 0) // 2, getattr(config, "position_buckets", 0)]


def warm_up(workers: list[Worker], job: str, folder: Path) -> None:
    """Does not wait: the answers are left for time_job()."""
    for size in WORK[job]:
        for each in workers:
            each.ask(size, folder / f"{job}-{size}-warm-up")


def time_job(workers: list[Worker], job: str, folder: Path) -> None:
    """The workers take turns, on fresh sentences in each round. The first is kdlab."""
    for size, batches in WORK[job].items():
        speeds: dict[str, list[float]] = {each.name: [] for each in workers}
        for number in range(ROUNDS):
            sentences = folder / f"{job}-{size}-{number}"
            tokens = write_sentences(sentences, size * batches)
            for each in workers:
                each.ask(size, sentences)
                speeds[each.name].append(tokens / each.seconds())
        for name, rounds in speeds.items():
            row = f"{job:8}{size:>6}  {name:16}{statistics.median(rounds):>12,.0f}"
            ratios = [ours / theirs for ours, theirs in zip(speeds["kdlab"], rounds, strict=True)]
            if name != "kdlab":
                row += f"  {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/gpu-check", description=__doc__)
    parser.add_argument(
        "--family", choices=FAMILIES, default="xlm-roberta", help="the base model that is timed"
    )
    parser.add_argument("--no-compile", action="store_true", help="leave out the peers with torch.compile")
    parser.add_argument("--no-compare", action="store_true", help="only time")
    parser.add_argument(
        "--build", type=Path, default=HERE.parents[1] / "build/gpu-check", help="the build folder"
    )
    arguments = parser.parse_args()
    start = time.monotonic()
    device = torch.cuda.get_device_name() if GPU else "No GPU: the CPU"
    print(f"{device}, PyTorch {torch.__version__}, Transformers {transformers.__version__}", flush=True)

    settings = ["eager", "eager-no-cudnn"] if GPU else ["eager"]
    if GPU and not arguments.no_compile:
        settings += ["compiled", "cuda-graphs"]
    config = transformers.AutoConfig.for_model(
        arguments.family, **FAMILIES[arguments.family] | ({} if GPU else SMALL)
    )
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        config.save_pretrained(folder)
        # The peers compile while kdlab does.
        workers: dict[str, list[Worker]] = {}
        for job, sizes in WORK.items():
            for size, batches in sizes.items():
                write_sentences(folder / f"{job}-{size}-warm-up", size * batches)
            command = [sys.executable, HERE / "peer.py", job, folder]
            workers[job] = [stack.enter_context(worker(name, [*command, name])) for name in settings]
            warm_up(workers[job], job, folder)
        program = build(arguments.build)
        print(f"Built after {time.monotonic() - start:.0f} s", flush=True)
        passed = arguments.no_compare or subprocess.run([program, "compare"]).returncode == 0

        for job in WORK:
            command = [program, job, arguments.family, PIECES_IN_USE, *sizes_of(config)]
            workers[job].insert(0, stack.enter_context(worker("kdlab", command)))
            warm_up(workers[job][:1], job, folder)
        for job in WORK:
            for each in workers[job] * len(WORK[job]):
                each.seconds()
        print(f"\nWarm after {time.monotonic() - start:.0f} s. {arguments.family} in bf16:")
        print(f"{'job':8}{'batch':>6}  {'':16}{'tokens/s':>12}  kdlab's ratio to it")
        for job in WORK:
            time_job(workers[job], job, folder)
    print(f"{'Passed' if passed else 'FAILED'} after {time.monotonic() - start:.0f} s")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
