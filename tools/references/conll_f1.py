"""Records seqeval's counts and scores for random IOB2 sequences in tests/references/seqeval.txt.

A line holds a gold sequence, a predicted one, and seqeval's correct, predicted and gold spans. A tag is one
character: `.` for O, `X` for B-X and `x` for I-X. The last line holds precision, recall and F1 over all.
"""

import random
from importlib.metadata import version
from pathlib import Path

from seqeval.metrics import f1_score, precision_score, recall_score
from seqeval.metrics.sequence_labeling import get_entities

LETTERS = "...XxxYyZz"


def tags(letters: str) -> list[str]:
    return ["O" if c == "." else f"{'B' if c.isupper() else 'I'}-{c.upper()}" for c in letters]


def main() -> None:
    draw = random.Random(1)
    lines = [f"# format 1, seqeval {version('seqeval')}"]
    all_gold, all_predicted = [], []
    for _ in range(3000):
        gold = "".join(draw.choices(LETTERS, k=draw.randint(1, 12)))
        predicted = "".join(c if draw.random() < 0.7 else draw.choice(LETTERS) for c in gold)
        all_gold.append(tags(gold))
        all_predicted.append(tags(predicted))
        wanted, found = set(get_entities(tags(gold))), set(get_entities(tags(predicted)))
        lines.append(f"{gold} {predicted} {len(wanted & found)} {len(found)} {len(wanted)}")
    scores = [float(score(all_gold, all_predicted)) for score in (precision_score, recall_score, f1_score)]
    lines.append("all " + " ".join(map(repr, scores)))
    (Path(__file__).resolve().parents[2] / "tests/references/seqeval.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
