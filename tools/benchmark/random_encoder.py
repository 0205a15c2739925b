"""Saves an encoder of a family's base size with random weights, which take as long to train as real ones."""

import argparse
from pathlib import Path
from typing import Any

ROBERTA = {"max_position_embeddings": 514, "type_vocab_size": 1}
BASE = {"hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12, "intermediate_size": 3072}

# Where the base model differs from the defaults in Transformers.
FAMILIES: dict[str, dict[str, Any]] = {
    "bert": {},
    "xlm-roberta": {**ROBERTA, "vocab_size": 250002},
    "roberta": ROBERTA,
    "camembert": {**ROBERTA, "vocab_size": 32005},
    "distilbert": {},
    "electra": {**BASE, "embedding_size": 768},
    # It has no dropout by default, and the others have kdlab's.
    "modernbert": {f"{part}_dropout": 0.1 for part in ("embedding", "attention", "mlp", "classifier")},
    "deberta-v2": {
        **BASE,
        "position_buckets": 256,
        "relative_attention": True,
        "position_biased_input": False,
        "share_att_key": True,
        "pos_att_type": "p2c|c2p",
        "norm_rel_ebd": "layer_norm",
    },
}
# Its ids fit into every family's vocabulary, so that all get the same batches.
TOKENIZER = "google-bert/bert-base-uncased"


def main() -> None:
    import transformers  # here, so that reading FAMILIES costs nothing

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    transformers.set_seed(1)
    config = transformers.AutoConfig.for_model(arguments.family, **FAMILIES[arguments.family])
    transformers.AutoModelForTokenClassification.from_config(config).base_model.save_pretrained(
        arguments.folder
    )
    transformers.AutoTokenizer.from_pretrained(TOKENIZER).save_pretrained(arguments.folder)


if __name__ == "__main__":
    main()
