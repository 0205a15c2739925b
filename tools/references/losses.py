"""Records 20 steps of Transformers' loss in fp32 without dropout, for the tests of training and encoders."""

from typing import Any

import torch
from recording import MODELS, rounded, sample_sentences, write_reference
from small_encoders import LABELS, SMALL, parse_options, random_ids, source_of
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForTokenClassification, AutoTokenizer, get_linear_schedule_with_warmup

STEPS = 20

# "pieces" without the CLS and SEP tokens, the positions among them that are labelled ("reads"), and "labels".
Example = dict[str, list[int]]


def text_example(tokenizer: Any, text: str) -> Example:
    """A word's first piece is labelled with its length."""
    words = text.split()
    encoded = tokenizer(words, is_split_into_words=True, add_special_tokens=False)
    reads = [encoded.word_ids().index(word) for word in range(len(words))]
    return {"pieces": encoded["input_ids"], "reads": reads, "labels": [len(word) % LABELS for word in words]}


def random_example(length: int) -> Example:
    """Every other piece is labelled with the id of the one before it, which only attention can tell."""
    pieces = random_ids(length)
    reads = list(range(1, length, 2))
    return {"pieces": pieces, "reads": reads, "labels": [pieces[read - 1] % LABELS for read in reads]}


def padded(batch: list[Example], begin_id: int, end_id: int, pad_id: int) -> dict[str, Any]:
    ids = [torch.tensor([begin_id, *example["pieces"], end_id]) for example in batch]
    inputs = pad_sequence(ids, batch_first=True, padding_value=pad_id)
    labels = torch.full_like(inputs, -100)
    for row, example in enumerate(batch):
        labels[row, [1 + read for read in example["reads"]]] = torch.tensor(example["labels"])
    return {"input_ids": inputs, "attention_mask": (inputs != pad_id).long(), "labels": labels}


def record(name: str) -> dict[str, Any]:
    torch.manual_seed(1)
    if name in SMALL:
        examples = [random_example(length) for length in range(4, 24, 2)]
        begin_id, end_id, rate = 2, 3, 1e-2
    else:
        tokenizer = AutoTokenizer.from_pretrained(name)
        examples = [text_example(tokenizer, text) for text in sample_sentences()[::10]]
        begin_id, end_id, rate = tokenizer.cls_token_id, tokenizer.sep_token_id, 5e-5
    # Five batches in turn, so that an embedding row goes some steps without a gradient.
    batches = [examples[i::5] for i in range(5)]

    model = AutoModelForTokenClassification.from_pretrained(
        source_of(name), num_labels=LABELS, dtype=torch.float32
    )
    model.eval()  # no dropout
    head = model.classifier
    with torch.no_grad():
        head.weight.copy_(0.02 * torch.arange(head.weight.numel()).sin().view_as(head.weight))
        head.bias.zero_()
    optimiser = torch.optim.AdamW(model.parameters(), lr=rate, weight_decay=0, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, 0, STEPS)
    losses = []
    for step in range(STEPS):
        loss = model(**padded(batches[step % len(batches)], begin_id, end_id, model.config.pad_token_id)).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
    return {
        "begin_id": begin_id,
        "end_id": end_id,
        "rate": rate,
        "batches": batches,
        "losses": rounded(losses),
    }


if __name__ == "__main__":
    options = parse_options(__doc__, [MODELS[0], *SMALL])
    for encoder in options.models:
        write_reference(options.out, "losses", encoder, record(encoder))
