"""Records a slice of Transformers' fp32 hidden states, for tests/framework/encoder."""

from typing import Any

import torch
from recording import MODELS, rounded, sample_sentences, write_reference
from small_encoders import SMALL, parse_options, random_ids, source_of
from transformers import AutoModel, AutoTokenizer


def sequences_for(model: str, longest: int) -> list[list[int]]:
    """The last one fills all positions."""
    if model in SMALL:
        torch.manual_seed(1)
        return [random_ids(length) for length in (11, 1, longest)]
    tokenizer = AutoTokenizer.from_pretrained(model)
    sentences = sample_sentences()
    texts = [sentences[4], sentences[36], "Tos seca.", " ".join(sentences * 10)]
    return tokenizer(texts, truncation=True, max_length=longest)["input_ids"]


def record(model: str) -> dict[str, Any]:
    encoder = AutoModel.from_pretrained(source_of(model), dtype=torch.float32).eval()
    # RoBERTa and its kin count their positions from the padding's id + 1.
    longest = encoder.config.max_position_embeddings - getattr(encoder.embeddings, "padding_idx", -1) - 1
    column_step = encoder.config.hidden_size // 16
    sequences = []
    for ids in sequences_for(model, longest):
        row_step = 1 if len(ids) < longest else (longest - 1) // 7
        with torch.no_grad():
            states = encoder(torch.tensor([ids])).last_hidden_state[0, ::row_step, ::column_step]
        sequences.append({"ids": ids, "row_step": row_step, "states": rounded(states.flatten().tolist())})
    return {"column_step": column_step, "sequences": sequences}


if __name__ == "__main__":
    options = parse_options(__doc__, [*MODELS, *SMALL])
    for name in options.models:
        write_reference(options.out, "hidden_states", name, record(name))
