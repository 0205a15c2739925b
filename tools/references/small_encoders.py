"""Has Transformers save a small random token classifier of each family, for tests/framework/encoder.

Their weights are whole or in shards, as safetensors or .bin files.
After this, run hidden_states.py and losses.py.
"""

import argparse
import json
import shutil
from pathlib import Path
from typing import Any
from unittest.mock import patch
from zipfile import ZipFile, ZipInfo

import torch
from recording import REFERENCES
from transformers import AutoConfig, AutoModelForTokenClassification

LABELS = 9
COMMON = {"vocab_size": 40, "max_position_embeddings": 66, "num_labels": LABELS}
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
ROBERTA = {**SIZES, "type_vocab_size": 1, "layer_norm_eps": 1e-5}
CONFIGS: dict[str, dict[str, Any]] = {
    "bert": SIZES,
    "xlm-roberta": ROBERTA,
    "roberta": ROBERTA,
    "camembert": ROBERTA,
    "distilbert": {"dim": 16, "n_layers": 2, "n_heads": 2, "hidden_dim": 24},
    "electra": {**SIZES, "embedding_size": 12},
    "modernbert": {
        **SIZES,
        **{f"{token}_token_id": 0 for token in ("pad", "bos", "eos", "cls", "sep")},
        "num_hidden_layers": 4,
        "max_position_embeddings": 1200,
        "local_attention": 8,
    },
    # DeBERTa-v3's options and its positions, so that the same distances share a bucket.
    "deberta-v2": {
        **SIZES,
        "max_position_embeddings": 512,
        "position_buckets": 256,
        "relative_attention": True,
        "position_biased_input": False,
        "share_att_key": True,
        "pos_att_type": "p2c|c2p",
        "norm_rel_ebd": "layer_norm",
    },
}
SMALL = [f"small-{family}" for family in CONFIGS]


def parse_options(description: str | None, models: list[str]) -> argparse.Namespace:
    """For the scripts that record these models, or others."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("models", nargs="*", default=models, help="small-FAMILY, a hub name or a folder")
    parser.add_argument("--out", type=Path, default=REFERENCES)
    return parser.parse_args()


def source_of(model: str) -> str | Path:
    return REFERENCES / model if model in SMALL else model


def random_ids(length: int) -> list[int]:
    """For a small model, which has no tokenizer. The padding's id is not among them."""
    return torch.randint(2, COMMON["vocab_size"], (length,)).tolist()


def save_bin_shards(state: dict[str, Any], folder: Path) -> None:
    """As Transformers did before it took up safetensors."""
    shards = {name: f"pytorch_model-0000{1 + i % 2}-of-00002.bin" for i, name in enumerate(state)}
    for shard in set(shards.values()):
        torch.save({name: state[name] for name in state if shards[name] == shard}, folder / shard)
    (folder / "pytorch_model.bin.index.json").write_text(json.dumps({"metadata": {}, "weight_map": shards}))


def save(family: str) -> None:
    torch.manual_seed(SMALL.index(f"small-{family}"))
    config = AutoConfig.for_model(family, **{**COMMON, **CONFIGS[family]})
    model = AutoModelForTokenClassification.from_config(config)
    # As initialised, biases are 0, gains are 1 and attention is even, which would hide most mistakes.
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.add_(0.25 * torch.randn_like(parameter))
    folder = REFERENCES / f"small-{family}"
    shutil.rmtree(folder, ignore_errors=True)
    if family == "deberta-v2":
        config.save_pretrained(folder)
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    elif family == "camembert":
        config.save_pretrained(folder)
        save_bin_shards(model.state_dict(), folder)
    else:
        model.save_pretrained(folder, max_shard_size="12KB" if family == "electra" else "1GB")


def save_views() -> None:
    """Files with all that a state dict may hold. Each floating-point tensor is a view of 0, 1, ... 23."""
    numbers = torch.arange(24.0)
    state = torch.nn.GELU().state_dict()  # empty, but of a model's own type
    state |= {
        "whole": numbers.view(4, 6),
        "transposed": numbers.view(4, 6).t(),
        "part": numbers.view(4, 6)[1:3, 2:5],
        "scalar": numbers[7],
        "empty": numbers[:0],
        "half": numbers.half(),
        "bfloat": numbers.bfloat16(),
        "parameter": torch.nn.Parameter(numbers.double()),
        "ids": torch.arange(5).expand(2, 5),
        "other": [None, True, 0.5, -(2**40), "text", {"nested": numbers.int()}],
    }
    torch.save(state, REFERENCES / "views.zip.bin")
    torch.save(state, REFERENCES / "views.protocol4.bin", pickle_protocol=4)
    torch.save(state, REFERENCES / "views.older.bin", _use_new_zipfile_serialization=False)
    # With 64-bit sizes and offsets throughout, as in an archive of more than 4 GB.
    with (
        patch("zipfile.ZIP64_LIMIT", 0),
        ZipFile(REFERENCES / "views.zip.bin") as narrow,
        ZipFile(REFERENCES / "views.zip64.bin", "w") as wide,
    ):
        for member in narrow.namelist():
            wide.writestr(ZipInfo(member), narrow.read(member))


if __name__ == "__main__":
    for name in CONFIGS:
        save(name)
    save_views()
