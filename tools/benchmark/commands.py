"""Times each command on a tenth of the official training split, on all of it, and on ten times as much."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

KDLAB = Path(__file__).resolve().parents[2] / "build/bin/kdlab"
SIZES = (150, 1500, 15000)  # sentences

# The tiny encoder leaves kdlab's own work to be seen.
TINY = """
encoder.model = "tiny-random"
data.corpus = "corpus.jsonl"
entities = {epochs = 1, batch_size = 8, learning_rate = 3e-3}
relations = {labeller = "pair-scorer", per_head_layers = 1, epochs = 1, reordered_copies = 1}
compute.threads = 1
"""
DICTIONARY = 'extends = "baseline"\ndata.corpus = "corpus.jsonl"\n'
SWEEP = """
extends = "baseline"
data.corpus = "sample"
sweep = {{sampler = "tpe", trials = {}, parameters.entities.min_confidence = {{low = 0.0, high = 1.0}}}}
"""


def output(*arguments: str) -> str:
    return subprocess.run([KDLAB, *arguments], capture_output=True, text=True, check=True).stdout


def measure(command: str) -> str:
    """Seconds and peak memory, the worker's included."""
    start = time.perf_counter()
    subprocess.run(
        ["/usr/bin/time", "-f", "%M", "-o", "peak", KDLAB, *command.split()],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    return f"{time.perf_counter() - start:.2f} s, {int(Path('peak').read_text()) / 1000:.0f} MB"


def commands(lines: list[str], size: int) -> Iterator[str]:
    """Writes each command's input into the working folder, and yields the command."""
    sentences = [json.loads(lines[i % len(lines)]) for i in range(size)]
    for number, sentence in enumerate(sentences):
        sentence["text"] += f" {number}"  # so that none is a repeat
        del sentence["document"], sentence["sentence"]  # so that each is a document of its own
    Path("corpus.jsonl").write_text("".join(json.dumps(sentence) + "\n" for sentence in sentences))
    Path("text.txt").write_text("".join(sentence["text"] + "\n" for sentence in sentences))
    for name, config in {"tiny": TINY, "words": DICTIONARY, "search": SWEEP.format(size // 500 + 1)}.items():
        Path(f"{name}.toml").write_text(config)
    yield "data convert corpus.jsonl --to brat --out brat"
    yield "data convert brat --to conll --out tags.conll"
    yield "data check brat"
    for folder in ("gold/scenario1-main", "team/run1/scenario1-main"):
        Path(folder).mkdir(parents=True)
        for file in Path("brat").glob("corpus.*"):
            Path(folder, "output").with_suffix(file.suffix).write_bytes(file.read_bytes())
    yield "score --gold gold --submit team --scenarios 1"
    rows = [line.split() for line in Path("tags.conll").read_text().splitlines()]
    Path("both.conll").write_text("".join(" ".join(row + row[-1:]) + "\n" for row in rows))
    yield "score --conll both.conll"
    yield "init study --corpus brat"
    yield "run words.toml"
    yield "run tiny.toml"
    yield "predict tiny text.txt --out predicted"
    yield "export tiny model"
    yield "report --breakdowns"
    yield "report --format html --out page.html"
    yield "compare tiny words"
    yield "runs show tiny"
    yield "sweep search.toml"
    yield "runs list"
    yield "runs prune"
    yield "runs delete tiny"


def main() -> None:
    training = Path(output("data", "fetch").strip(), "ref/training")
    lines = output("data", "convert", str(training), "--to", "jsonl").splitlines()
    table: dict[str, list[str]] = {}
    for size in SIZES:
        print(f"{size} sentences", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            for command in commands(lines, size):
                table.setdefault(command, []).append(measure(command))
    for command, cells in table.items():
        print(f"| `{command}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
