"""Transformers as a benchmark worker: the steps that its Trainer takes, without the bookkeeping."""

import argparse
import json
from pathlib import Path
from typing import Any

import torch
import transformers
from workload import serve


def load_tagger(folder: Path, workload: Path, **options: Any) -> Any:
    """The encoder with the workload's labels, and with rows for its markers."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(1)
    sizes = json.loads(workload.read_text())
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        folder, num_labels=sizes["labels"], **options
    )
    model.resize_token_embeddings(model.config.vocab_size + sizes["markers"], mean_resizing=False)
    return model


def freeze(model: Any, layers: int, dtype: torch.dtype) -> None:
    """Freezes the embeddings and the lowest layers, whose matrices are cast now rather than at every step."""
    model.base_model.embeddings.requires_grad_(False)
    stack = next(module for module in model.modules() if isinstance(module, torch.nn.ModuleList))
    for module in stack[:layers].requires_grad_(False).modules():
        if isinstance(module, torch.nn.Linear):
            module.to(dtype)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["train", "predict"])
    parser.add_argument("encoder", type=Path)
    parser.add_argument("workload", type=Path)
    parser.add_argument("--precision", choices=["bf16", "fp32"], required=True)
    parser.add_argument("--attention", choices=["eager"], help="the default is SDPA, where the family has it")
    parser.add_argument("--frozen-layers", type=int, default=0)
    parser.add_argument("--compile", action="store_true")
    arguments = parser.parse_args()
    training, bf16 = arguments.job == "train", arguments.precision == "bf16"

    dtype = torch.bfloat16 if bf16 and not training else torch.float32
    model = load_tagger(
        arguments.encoder, arguments.workload, dtype=dtype, attn_implementation=arguments.attention
    )
    model.train(training)
    if arguments.frozen_layers:
        freeze(model, arguments.frozen_layers, torch.bfloat16 if bf16 else torch.float32)
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    forward = torch.compile(model, dynamic=True) if arguments.compile else model
    optimiser = torch.optim.AdamW(trained, lr=5e-5, weight_decay=0, fused=True)

    def train(batch: dict[str, Any]) -> None:
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            loss = forward(**{name: torch.from_numpy(values) for name, values in batch.items()}).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1, foreach=True)
        optimiser.step()
        optimiser.zero_grad()

    @torch.inference_mode()
    def predict(batch: dict[str, Any]) -> None:
        inputs = {name: torch.from_numpy(batch[name]) for name in ("input_ids", "attention_mask")}
        forward(**inputs).logits.softmax(-1)

    serve(arguments.encoder, arguments.workload, train if training else predict)


if __name__ == "__main__":
    main()
