"""Times kdlab and its peers in alternation, on the same weights, batches, dropout and number of threads."""

import argparse
import json
import os
import re
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

from peers import SETTING_NAMES
from random_encoder import FAMILIES
from rows import ROWS, Bench

PROCESSOR = Path("/proc/cpuinfo").read_text()


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    add = parser.add_argument
    add("--rows", nargs="+", choices=ROWS, metavar="ROW", help=f"only these of: {', '.join(ROWS)}")
    add("--quick", action="store_true", help="--rounds 3 --batches 2 --no-tune, unless they are given")
    add("--rounds", type=positive, help="turns for each side (default 5)")
    add("--batches", type=positive, help="training batches of 40 in a turn; other rows scale it (default 4)")
    add("--tune", action=argparse.BooleanOptionalAction, help="search for the peers' best settings (default)")
    add(
        "--settings",
        nargs="+",
        choices=SETTING_NAMES,
        default=[],
        metavar="NAME",
        help=f"the peers' first settings, such as an earlier search found; of: {', '.join(SETTING_NAMES)}",
    )
    add(
        "--precision",
        choices=["bf16", "int16", "fp32"],
        default="bf16" if "avx512_bf16" in PROCESSOR else "fp32" if "avx512f" in PROCESSOR else "int16",
        help="Transformers has no int16, and meets it in fp32",
    )
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)))
    add("--encoder", default="FacebookAI/xlm-roberta-base", help="a hub name or a folder")
    add(
        "--families",
        nargs="+",
        choices=FAMILIES,
        default=list(FAMILIES),
        help="for the row families, which runs only when --rows names it",
    )
    add("--cpu-time", action="store_true", help="time steps by CPU time: with --threads 1, on a busy machine")
    add("--corpus", default="ehealthkd-2021")
    add("--organisers", type=Path, help="a checkout of github.com/ehealthkd/corpora, for the row score")
    add("--joint", type=Path, help="an exported joint model on --encoder, for the row joint")
    add("--texts", type=Path, help="a sentence on each line, for that row")
    add(
        "--labellers",
        type=Path,
        help="an export of two labellers on the same encoder and corpus, to set it beside",
    )
    add("--flair", type=Path, help="a python with Flair, to set it beside; Flair needs an older Transformers")
    add(
        "--build",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "build",
        help="kdlab's build folder",
    )
    add("--json", action="store_true")
    parser.set_defaults(rounds=5, batches=4, tune=True)
    if parser.parse_args().quick:
        parser.set_defaults(rounds=3, batches=2, tune=False)
    options = parser.parse_args()
    if "score" in (options.rows or []) and not options.organisers:
        parser.error("the row score needs --organisers")
    if "joint" in (options.rows or []) and not (
        options.joint and options.texts and (options.labellers or options.flair)
    ):
        parser.error("the row joint needs --joint, --texts, and --labellers or --flair")
    usual = [row for row in ROWS if row not in ("families", "joint")]
    options.rows = options.rows or [row for row in usual if row != "score" or options.organisers]
    return options


def describe(name: str, row: dict[str, Any]) -> str:
    ratio = f"{name:27} {row['ratio']:5.2f}x ({row['lowest_ratio']:.2f} to {row['highest_ratio']:.2f})"
    if "tokens_per_second" not in row:
        return f"{ratio}  {row['seconds']:.3f} s against {row['peer_seconds']:.3f} s, {row['peer']}"
    share = f" ({row['share_of_limit']:.0%} of the matmul limit)" if "share_of_limit" in row else ""
    return (
        f"{ratio}  {row['tokens_per_second']:.0f} tokens/s{share}"
        f" in {row['peak_megabytes']:.0f} MB against {row['peer_tokens_per_second']:.0f}"
        f" in {row['peer_peak_megabytes']:.0f} MB, {row['peer']}"
    )


def main() -> None:
    options = parse_options()
    os.environ["OMP_NUM_THREADS"] = str(options.threads)  # both sides follow it
    setup = {
        "processor": re.findall(r"model name\s*: (.*)", PROCESSOR)[0],
        **{
            name: getattr(options, name)
            for name in ("threads", "precision", "encoder", "corpus", "rounds", "batches", "tune", "cpu_time")
        },
        **{package: version(package) for package in ("torch", "transformers", "onnxruntime")},
    }
    table = sys.stderr if options.json else sys.stdout
    print(", ".join(f"{name} {value}" for name, value in setup.items()), file=table)
    rows = {}
    with tempfile.TemporaryDirectory(dir=options.build) as scratch:
        bench = Bench(options, Path(scratch))
        for row in options.rows:
            for part, result in ROWS[row](bench):
                name = f"{row}_{part}" if part else row
                rows[name] = result
                print(describe(name, result), file=table, flush=True)
    for name in bench.failed_settings:
        print(f"{name} failed, so it could not be compared", file=table)
    setup["failed_settings"] = bench.failed_settings
    if options.json:
        print(
            json.dumps({"ratios": {name: row["ratio"] for name, row in rows.items()}, "rows": rows, **setup})
        )


if __name__ == "__main__":
    main()
