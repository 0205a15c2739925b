"""The peers' side of the workload that `kdlab-benchmark workload` writes."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

IGNORED = -100  # the label of a piece that has none


def padded(examples: list[dict[str, list[int]]], begin_id: int, end_id: int, pad_id: int) -> dict[str, Any]:
    shape = (len(examples), 2 + max(len(example["pieces"]) for example in examples))
    ids, mask, labels = np.full(shape, pad_id), np.full(shape, 0), np.full(shape, IGNORED)
    for i, example in enumerate(examples):
        sequence = [begin_id, *example["pieces"], end_id]
        ids[i, : len(sequence)] = sequence
        mask[i, : len(sequence)] = 1
        labels[i, [1 + position for position in example["positions"]]] = example["labels"]
    return {"input_ids": ids, "attention_mask": mask, "labels": labels}


def serve(folder: Path, workload: Path, step: Callable[[dict[str, Any]], object]) -> None:
    """Steps through the batches of each part that standard input names. Padding them is not timed."""
    pad_id = json.loads((folder / "config.json").read_text())["pad_token_id"]
    work = json.loads(workload.read_text())
    special = (work["begin_id"], work["end_id"], pad_id)
    batches = {name: [padded(batch, *special) for batch in part] for name, part in work["parts"].items()}
    for line in sys.stdin:
        for batch in batches[line.strip()]:
            step(batch)
        print("done", flush=True)
