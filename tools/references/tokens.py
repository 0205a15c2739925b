"""Records the ids that Transformers' tokenizers give each word, for tests/framework/tokenize.

By default it covers the sample's develop split and some odd words. To check another corpus:

    python tools/references/tokens.py --corpus $KDLAB_CORPUS --out /tmp/references
    KDLAB_REFERENCES=/tmp/references tools/test -R tokenize
"""

import argparse
import re
from pathlib import Path

from recording import MODELS, REFERENCES, SAMPLE, write_reference
from transformers import AutoTokenizer

ODD_WORDS = [
    *("", " ", "\u200b", "\u00ad", "\ufeff", "\x07", "\ufffd", "▁", "a▁b"),
    *("two words", "no\u00a0break", "tab\there", "ﬁbrosis", "½", "m²", "µg", "ＤＮＡ", "…", "™"),
    *("37°C", "5mg/dL", "p<0.05", "1,5", "(COVID-19),", "¿Qué?", "cafe\u0301", "\u0301", "NIÑO", "İyot"),
    *("ΟΔΟΣ", "Straße", "l’asthme", "«tos»", "TNF-α", "anti\u00adviral", "💊", "fiebre🤒alta"),
    *("👩\u200d⚕️", "𓀀𓀁", "\ue000", "糖尿病", "ぜんそく", "당뇨병", "диабет", "سكري", "मधुमेह", "ไข้"),
    *("##ing", "ab" * 50, "ab" * 50 + "a", "ñ" * 100),
]


def corpus_words(corpus: Path) -> set[str]:
    """The words of every text, split at white space alone and at punctuation too."""
    text = "\n".join(file.read_text(encoding="utf-8") for file in corpus.rglob("*.txt"))
    return {*text.split(), *re.findall(r"\w+|[^\w\s]", text)}


def pieces_by_word(model: str, words: list[str]) -> list[tuple[str, list[int]]]:
    tokenizer = AutoTokenizer.from_pretrained(model)
    encoded = tokenizer(words, is_split_into_words=True, verbose=False)
    pieces: list[list[int]] = [[] for _ in words]
    for word, piece in zip(encoded.word_ids(), encoded["input_ids"], strict=True):
        if word is not None:
            pieces[word].append(piece)
    return list(zip(words, pieces, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", type=Path, default=SAMPLE / "ref/develop")
    parser.add_argument("--out", type=Path, default=REFERENCES)
    parser.add_argument("--models", nargs="+", default=MODELS)
    arguments = parser.parse_args()
    words = ODD_WORDS + sorted(corpus_words(arguments.corpus))
    for model in arguments.models:
        tokenizer = AutoTokenizer.from_pretrained(model)
        special = {
            "begin": tokenizer.cls_token_id,
            "end": tokenizer.sep_token_id,
            "unknown": tokenizer.unk_token_id,
        }
        write_reference(arguments.out, "tokens", model, {**special, "words": pieces_by_word(model, words)})


if __name__ == "__main__":
    main()
