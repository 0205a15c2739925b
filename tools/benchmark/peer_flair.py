"""Flair as a benchmark worker: its tagger, and then its relation extractor.

Neither is trained. The tagger's time does not depend on that. The extractor's depends on the entities, so it
is given those that kdlab found. Both are in their fastest form: no LSTM or CRF, and one pass for all the
pairs of a sentence.
"""

import argparse
import json
import logging
import sys
from pathlib import Path
from typing import Any

import torch
from flair.data import Dictionary, Sentence
from flair.embeddings import TransformerWordEmbeddings
from flair.models import RelationExtractor, SequenceTagger


def labels_of(records: list[dict[str, Any]], kind: str) -> Any:
    labels = Dictionary(add_unk=False)
    for label in sorted({item["label"] for record in records for item in record[kind]}):
        labels.add_item(label)
    labels.span_labels = kind == "entities"
    return labels


def give_entities(sentence: Any, record: dict[str, Any]) -> None:
    for entity in record["entities"]:
        start, end = entity["spans"][0][0], entity["spans"][-1][1]
        covered = [
            i for i, token in enumerate(sentence) if token.start_position < end and start < token.end_position
        ]
        sentence[covered[0] : covered[-1] + 1].add_label("given", entity["label"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder")
    parser.add_argument("annotated", type=Path, help="the JSON lines of kdlab predict")
    parser.add_argument("--precision", choices=["bf16", "fp32"], required=True)
    parser.add_argument("--batch-size", type=int, required=True)
    arguments = parser.parse_args()
    records = [json.loads(line) for line in arguments.annotated.read_text().splitlines()]

    logging.getLogger("flair").setLevel(logging.ERROR)  # it logs to standard output
    tagger = SequenceTagger(
        TransformerWordEmbeddings(arguments.encoder),
        labels_of(records, "entities"),
        "found",
        use_crf=False,
        use_rnn=False,
        reproject_embeddings=False,
    ).eval()
    extractor = RelationExtractor(
        TransformerWordEmbeddings(arguments.encoder),
        label_type="relation",
        entity_label_type="given",
        label_dictionary=labels_of(records, "relations"),
    ).eval()
    for _ in sys.stdin:
        sentences = [Sentence(record["text"]) for record in records]
        with torch.autocast("cpu", torch.bfloat16, enabled=arguments.precision == "bf16"):
            tagger.predict(sentences, mini_batch_size=arguments.batch_size)
            for sentence, record in zip(sentences, records, strict=True):
                give_entities(sentence, record)
            extractor.predict(sentences, mini_batch_size=arguments.batch_size)
        print("done", flush=True)


if __name__ == "__main__":
    main()
