"""Checks the way from kdlab to Transformers and back, for a small random encoder of each family.

kdlab trains the paper's labellers and exports them. Transformers must give the same annotations with them,
and what it then saves must train in kdlab again. One family's saved models and annotations are recorded for
tests/tools/round_trip_test.cpp.

    python tools/references/round_trip.py build/bin/kdlab [MODEL]...
"""

import argparse
import itertools
import json
import math
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
from recording import REFERENCES, SAMPLE
from small_encoders import CONFIGS
from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification, AutoTokenizer

# A folder of tests/references/tokenizers for each family, and for each form that a tokenizer comes in.
TOKENIZERS = [
    *("bert-vocab", "bert-spm", "distilbert-vocab", "electra-saved", "roberta-merges", "xlm-roberta-spm"),
    *("camembert-saved", "modernbert", "mmbert", "deberta-spm"),
]
RECORDED = "xlm-roberta-spm"
SPARE_ROWS = 3  # of the embedding table, as where its size is rounded up
NONE_BIAS = -4.5  # so that even these weak models find relations
EXPERIMENT = f"""extends = "smoke"
compute = {{precision = "fp32", threads = 1}}
relations = {{steps = 200, keep_unrelated = 1.0, select = "last", none_bias_predicted = {NONE_BIAS}}}
"""

Entity = tuple[str, int, int]  # a label, and its first and last word


class Labeller:
    """A model of an export, as Transformers loads it."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model, loading = AutoModelForTokenClassification.from_pretrained(
            folder, output_loading_info=True
        )
        assert not any(loading.values()), loading
        self.labels = [label for _, label in sorted(self.model.config.id2label.items())]

    def probabilities(self, words: list[str]) -> Any:
        """[words, labels], at each word's first piece."""
        inputs = self.tokenizer(words, is_split_into_words=True, return_tensors="pt")
        with torch.no_grad():
            logits = self.model(**inputs).logits[0]
        return logits[[inputs.word_ids().index(word) for word in range(len(words))]].softmax(1)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def find_entities(labeller: Labeller, words: list[str]) -> list[Entity]:
    entities: list[Entity] = []
    for word, index in enumerate(labeller.probabilities(words).argmax(1).tolist()):
        prefix, _, label = labeller.labels[index].partition("-")
        if prefix == "I" and entities and entities[-1][0] == label and entities[-1][2] == word - 1:
            entities[-1] = (label, entities[-1][1], word)
        elif prefix != "O":
            entities.append((label, word, word))
    return entities


def find_relation(labeller: Labeller, words: list[str], head: Entity, tail: Entity) -> str:
    """The label whose tags are likeliest over the words of both entities. It is empty for no relation."""
    marked: list[str] = []
    named = []
    for index, word in enumerate(words):
        marked += [marker for marker, entity in (("<head>", head), ("<tail>", tail)) if entity[1] == index]
        if any(first <= index <= last for _, first, last in (head, tail)):
            named.append(len(marked))
        marked.append(word)
        marked += [marker for marker, entity in (("</head>", head), ("</tail>", tail)) if entity[2] == index]
    scores: dict[str, float] = {}
    for tag, score in zip(
        labeller.labels, labeller.probabilities(marked)[named].sum(0).tolist(), strict=True
    ):
        scores[tag[2:]] = scores.get(tag[2:], 0) + score
    scores[""] *= math.exp(NONE_BIAS)
    return max(scores, key=lambda label: scores[label])


def annotate(entity_labeller: Labeller, relation_labeller: Labeller, text: str) -> dict[str, Any]:
    """Entities as [label, start, end], and relations as [label, the head's start, the tail's start]."""
    matches = list(re.finditer(r"\w+|[^\w\s]", text))
    words = [match[0] for match in matches]
    entities = find_entities(entity_labeller, words)
    relations = [
        [label, matches[head[1]].start(), matches[tail[1]].start()]
        for head, tail in itertools.permutations(entities, 2)
        if (label := find_relation(relation_labeller, words, head, tail))
    ]
    spans = [[label, matches[first].start(), matches[last].end()] for label, first, last in entities]
    return {"text": text, "entities": sorted(spans), "relations": sorted(relations)}


def from_kdlab(line: str) -> dict[str, Any]:
    record = json.loads(line)
    start = {entity["id"]: entity["spans"][0][0] for entity in record["entities"]}
    spans = [[entity["label"], start[entity["id"]], entity["spans"][-1][1]] for entity in record["entities"]]
    relations = [[item["label"], start[item["head"]], start[item["tail"]]] for item in record["relations"]]
    return {"text": record["text"], "entities": sorted(spans), "relations": sorted(relations)}


def make_encoder(name: str, folder: Path) -> None:
    shutil.copytree(REFERENCES / "tokenizers" / name, folder)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    family = json.loads((folder / "config.json").read_text())["model_type"]
    sizes = {"vocab_size": len(tokenizer) + SPARE_ROWS, "max_position_embeddings": 130}
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, **{**CONFIGS[family], **sizes})
    config.pad_token_id = tokenizer.pad_token_id or 0
    AutoModel.from_config(config).save_pretrained(folder)


def check(executable: Path, name: str, work: Path, options: list[str]) -> list[dict[str, Any]]:
    """Leaves the export in work/export, with the files that Transformers saves in the place of kdlab's."""

    def kdlab(*arguments: str | Path) -> str:
        done = subprocess.run([executable, *arguments], cwd=work, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    encoder = work / "encoder" if name in TOKENIZERS else name
    if isinstance(encoder, Path):
        make_encoder(name, encoder)
    (work / "there.toml").write_text(EXPERIMENT)
    kdlab("run", "there.toml", "--set", f"encoder.model={encoder}", *options)
    kdlab("export", "there", "export")
    lines = kdlab("predict", "export", SAMPLE / "eval/develop/scenario1-main/input.txt").splitlines()
    predicted = [from_kdlab(line) for line in lines]

    labellers = {task: Labeller(work / "export" / task) for task in ("entities", "relations")}
    first = json.loads((work / "export/relations/labeller.json").read_text())["first_marker"]
    markers = labellers["relations"].tokenizer.convert_tokens_to_ids(
        ["<head>", "</head>", "<tail>", "</tail>"]
    )
    assert markers == list(range(first, first + 4))
    expected = [annotate(labellers["entities"], labellers["relations"], item["text"]) for item in predicted]
    assert predicted == expected
    counts = {kind: sum(len(item[kind]) for item in expected) for kind in labellers}
    assert all(counts.values()), counts

    for task, labeller in labellers.items():
        labeller.save(work / task)
        brief = ("--set", "entities.steps=4", "--set", "relations.steps=4")
        kdlab("run", "there.toml", "--set", f"encoder.model={work / task}", *options, *brief)
        shutil.copytree(work / task, work / "export" / task, dirs_exist_ok=True)
    print(f"{name}: the same annotations {counts}, and accepted again")
    return expected


def record(export: Path, annotations: list[dict[str, Any]]) -> None:
    folder = REFERENCES / "round-trip"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(export, folder)
    for file in folder.glob("*/tokenizer.json"):
        file.write_text(json.dumps(json.loads(file.read_text())) + "\n")  # without the indentation
    (folder / "annotations.jsonl").write_text("".join(json.dumps(item) + "\n" for item in annotations))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kdlab", type=Path)
    parser.add_argument("models", nargs="*", default=TOKENIZERS, help="small tokenizers, or names on the hub")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="passed on to kdlab run"
    )
    arguments = parser.parse_args()
    options = [word for setting in arguments.set for word in ("--set", setting)]
    for name in arguments.models:
        with tempfile.TemporaryDirectory() as folder:
            annotations = check(arguments.kdlab.resolve(), name, Path(folder), options)
            if name == RECORDED:
                record(Path(folder) / "export", annotations)


if __name__ == "__main__":
    main()
