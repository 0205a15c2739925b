"""Records a slice of Transformers' fp32 hidden states, for tests/framework/encoder."""

from typing import Any

import torch
from recording import MODELS, REFERENCES, rounded, sample_sentences, write_reference
from transformers import AutoModel, AutoTokenizer

COLUMN_STEP = 48


def record(model: str) -> list[dict[str, Any]]:
    tokenizer = AutoTokenizer.from_pretrained(model)
    encoder = AutoModel.from_pretrained(model, dtype=torch.float32).eval()
    sentences = sample_sentences()
    sequences = []
    # The last one fills all 512 positions.
    for text in (sentences[4], sentences[36], "Tos seca.", " ".join(sentences)):
        ids = tokenizer(text, truncation=True, max_length=512)["input_ids"]
        row_step = 1 if len(ids) < 512 else 73
        with torch.no_grad():
            states = encoder(torch.tensor([ids])).last_hidden_state[0, ::row_step, ::COLUMN_STEP]
        sequences.append({"ids": ids, "row_step": row_step, "states": rounded(states.flatten().tolist())})
    return sequences


if __name__ == "__main__":
    for name in MODELS:
        write_reference(
            REFERENCES, "hidden_states", name, {"column_step": COLUMN_STEP, "sequences": record(name)}
        )
