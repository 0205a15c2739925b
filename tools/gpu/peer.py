"""Transformers' side of the timings. It answers the same requests as timing.cpp."""

import argparse
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers

# random_network.cpp has the same three.
LABEL_COUNT, BEGIN_ID, END_ID = 9, 0, 2
IGNORED = -100  # the label of a piece that has none
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

Batch = dict[str, torch.Tensor]


def padded(sentences: list[list[int]], config: Any, multiple: int) -> Batch:
    longest = 2 + max(map(len, sentences))
    length = longest + -longest % multiple
    ids, mask, labels = [], [], []
    for pieces in sentences:
        padding = length - 2 - len(pieces)
        tags = [IGNORED if i % 3 == 2 else piece % LABEL_COUNT for i, piece in enumerate(pieces)]
        ids.append([BEGIN_ID, *pieces, END_ID] + [config.pad_token_id] * padding)
        mask.append([True] * (length - padding) + [False] * padding)
        labels.append([IGNORED, *tags, IGNORED] + [IGNORED] * padding)
    batch = {
        "input_ids": torch.tensor(ids),
        "attention_mask": torch.tensor(mask),
        "labels": torch.tensor(labels),
    }
    # Given a mask of two dimensions, a model waits for the GPU to learn whether anything is padded. These two
    # families take no other.
    if config.model_type not in ("modernbert", "deberta-v2"):
        batch["attention_mask"] = batch["attention_mask"][:, None, None, :]
    return {name: tensor.pin_memory() if DEVICE == "cuda" else tensor for name, tensor in batch.items()}


def grouped_batches(path: Path, size: int, config: Any, multiple: int) -> list[Batch]:
    """Sentences of like length share a batch, so that little is padded."""
    sentences = sorted(
        ([int(word) for word in line.split()] for line in path.read_text().splitlines()), key=len
    )
    batches = [padded(sentences[i : i + size], config, multiple) for i in range(0, len(sentences), size)]
    random.Random(1).shuffle(batches)
    return batches


def on_device(batch: Batch, *names: str) -> Batch:
    return {name: batch[name].to(DEVICE, non_blocking=True) for name in names}


def trainer(model: Any, forward: Any) -> Callable[[list[Batch]], None]:
    """The steps that Transformers' Trainer takes, without its bookkeeping."""
    parameters = list(model.parameters())
    optimiser = torch.optim.AdamW(parameters, lr=5e-5, weight_decay=0, fused=True)

    def train(batches: list[Batch]) -> None:
        for batch in batches:
            torch.compiler.cudagraph_mark_step_begin()
            with torch.autocast(DEVICE, torch.bfloat16):
                loss = forward(**on_device(batch, *batch)).loss
            loss.backward()
            norm = torch.nn.utils.clip_grad_norm_(parameters, 1, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
        if not norm.isfinite():
            raise SystemExit("training diverged")

    return train


def predictor(forward: Any) -> Callable[[list[Batch]], None]:
    @torch.inference_mode()
    def predict(batches: list[Batch]) -> None:
        parts = []
        for batch in batches:
            torch.compiler.cudagraph_mark_step_begin()
            logits = forward(**on_device(batch, "input_ids", "attention_mask")).logits
            parts.append(logits.softmax(-1).flatten())
        torch.cat(parts).cpu()

    return predict


def wait_for_device() -> None:
    if DEVICE == "cuda":
        torch.cuda.synchronize()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["train", "predict"])
    parser.add_argument("config", type=Path, help="a folder with config.json")
    parser.add_argument("setting", choices=["eager", "eager-no-cudnn", "compiled", "cuda-graphs"])
    arguments = parser.parse_args()
    training, setting = arguments.job == "train", arguments.setting

    transformers.logging.set_verbosity_error()
    torch.manual_seed(1)
    torch.backends.cuda.enable_cudnn_sdp(setting != "eager-no-cudnn")
    config = transformers.AutoConfig.from_pretrained(arguments.config, num_labels=LABEL_COUNT)
    with torch.device(DEVICE):
        model = transformers.AutoModelForTokenClassification.from_config(
            config, dtype=torch.float32 if training else torch.bfloat16
        )
    model.train(training)
    forward = model
    if setting in ("compiled", "cuda-graphs"):
        forward = torch.compile(
            model, dynamic=True, mode="reduce-overhead" if setting == "cuda-graphs" else None
        )
    work = trainer(model, forward) if training else predictor(forward)

    warm_shapes = set()
    for line in sys.stdin:
        size, path = line.rstrip("\n").split(" ", 1)
        batches = grouped_batches(Path(path), int(size), config, multiple=8)
        # Compiling for a new shape and recording its graph are not timed.
        for batch in batches:
            if batch["input_ids"].shape not in warm_shapes:
                warm_shapes.add(batch["input_ids"].shape)
                work([batch] * 3)
        wait_for_device()
        start = time.perf_counter()
        work(batches)
        wait_for_device()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
