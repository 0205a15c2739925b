"""Records 20 steps of Transformers' loss in fp32 without dropout, for tests/framework/training."""

from typing import Any

import torch
from recording import MODELS, REFERENCES, rounded, sample_sentences, write_reference
from transformers import AutoModelForTokenClassification, AutoTokenizer, get_linear_schedule_with_warmup

MODEL = MODELS[0]
STEPS = 20
LABELS = 9


def prepare(tokenizer: Any, texts: list[str]) -> tuple[dict[str, Any], list[dict[str, list[int]]]]:
    """A batch for Transformers, and the same for kdlab. A word's first piece is labelled with its length."""
    sentences = [text.split() for text in texts]
    inputs = tokenizer(sentences, is_split_into_words=True, padding=True, return_tensors="pt")
    targets = torch.full_like(inputs["input_ids"], -100)
    examples = []
    for i, words in enumerate(sentences):
        rows = [inputs.word_ids(i).index(word) for word in range(len(words))]
        labels = [len(word) % LABELS for word in words]
        targets[i, rows] = torch.tensor(labels)
        pieces = inputs["input_ids"][i, 1 : inputs["attention_mask"][i].sum() - 1].tolist()
        examples.append({"pieces": pieces, "reads": [row - 1 for row in rows], "labels": labels})
    return {**inputs, "labels": targets}, examples


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForTokenClassification.from_pretrained(MODEL, num_labels=LABELS, dtype=torch.float32)
    model.eval()  # no dropout
    head = model.classifier
    with torch.no_grad():
        head.weight.copy_(0.02 * torch.arange(head.weight.numel()).sin().view_as(head.weight))
        head.bias.zero_()
    optimiser = torch.optim.AdamW(model.parameters(), lr=5e-5, weight_decay=0, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, 0, STEPS)

    # Five batches in turn, so that an embedding row goes some steps without a gradient.
    texts = sample_sentences()[::10]
    batches = [prepare(tokenizer, texts[i::5]) for i in range(5)]
    losses = []
    for step in range(STEPS):
        loss = model(**batches[step % len(batches)][0]).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
    fields = {"batches": [examples for _, examples in batches], "losses": rounded(losses)}
    write_reference(REFERENCES, "losses", MODEL, fields)


if __name__ == "__main__":
    main()
