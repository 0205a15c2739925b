"""Records the ids that Transformers' tokenizers give each word, for tests/framework/tokenize.

By default it covers the sample's develop split and some odd words, with two models of the hub and the folders
that small_tokenizers.py has made. To check other corpora, models or folders:

    python tools/references/tokens.py --corpus $KDLAB_CORPUS --models FacebookAI/roberta-base --out /tmp/ids
    KDLAB_REFERENCES=/tmp/ids tools/test -R "token ids"
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recording import MODELS, REFERENCES, SAMPLE, write_reference
from tokenizers.pre_tokenizers import ByteLevel
from transformers import AutoTokenizer

ODD_WORDS = [
    *("", " ", "\u200b", "\u00ad", "\ufeff", "\x07", "\ufffd", "▁", "a▁b"),
    *("two words", "no\u00a0break", "tab\there", "ﬁbrosis", "½", "m²", "µg", "ＤＮＡ", "…", "™"),
    *("37°C", "5mg/dL", "p<0.05", "1,5", "(COVID-19),", "¿Qué?", "cafe\u0301", "\u0301", "NIÑO", "İyot"),
    *("ΟΔΟΣ", "Straße", "l’asthme", "«tos»", "TNF-α", "anti\u00adviral", "💊", "fiebre🤒alta"),
    *("👩\u200d⚕️", "𓀀𓀁", "\ue000", "糖尿病", "ぜんそく", "당뇨병", "диабет", "سكري", "मधुमेह", "ไข้"),
    *("##ing", "ab" * 50, "ab" * 50 + "a", "ñ" * 100, "it's", "we'll've", "1000000", "a   b", " a ", "....."),
    *("e\u0323\u0302", "\u1112\u1161\u11ab", "ｶﾞ", "a\r\nb", "🇪🇸", "👍🏽"),
    # Some of the small tokenizers have these as added tokens.
    *("covid19", "postCOVID19s", "mRNA", "mrna", "mRNAs", "(mRNA)", "a [unused0] b", "a <br> b", "<br><br>"),
]


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def corpus_texts(corpus: Path) -> Iterator[str]:
    """Each text file, and each string in the JSON and JSON-lines files."""
    for file in corpus.rglob("*.txt"):
        yield file.read_text(encoding="utf-8")
    for file in corpus.rglob("*.json*"):
        text = file.read_text(encoding="utf-8")
        for record in text.splitlines() if "}\n{" in text else [text]:
            yield from strings_in(json.loads(record))


def corpus_words(corpora: list[Path]) -> set[str]:
    """The words of every text: split at white space alone, at punctuation too, and with compounds whole."""
    text = "\n".join(text for corpus in corpora for text in corpus_texts(corpus))
    compounds = re.findall(r"\w+(?:-\w+|(?<=\d)[.,:]\d\w*|(?<=\d)%)*", text)
    return {*text.split(), *re.findall(r"\w+|[^\w\s]", text), *compounds}


def load_tokenizer(model: str) -> Any:
    """`model` is a name on the hub, or a folder: absolute, or relative to tests/references."""
    folder = REFERENCES / model
    tokenizer = AutoTokenizer.from_pretrained(folder if folder.is_dir() else model, add_prefix_space=True)
    # Transformers 5 takes the option for its generic class too, but does not pass it on.
    if isinstance(tokenizer.backend_tokenizer.pre_tokenizer, ByteLevel):
        tokenizer.backend_tokenizer.pre_tokenizer.add_prefix_space = True
    return tokenizer


def pieces_by_word(tokenizer: Any, words: list[str]) -> list[tuple[str, list[int]]]:
    encoded = tokenizer(words, is_split_into_words=True, verbose=False)
    pieces: list[list[int]] = [[] for _ in words]
    for word, piece in zip(encoded.word_ids(), encoded["input_ids"], strict=True):
        if word is not None:
            pieces[word].append(piece)
    return list(zip(words, pieces, strict=True))


def main() -> None:
    small = sorted(f"tokenizers/{folder.name}" for folder in (REFERENCES / "tokenizers").iterdir())
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", type=Path, nargs="+", default=[SAMPLE / "ref/develop"])
    parser.add_argument("--out", type=Path, default=REFERENCES)
    parser.add_argument("--models", nargs="+", default=MODELS + small)
    arguments = parser.parse_args()
    words = ODD_WORDS + sorted(corpus_words(arguments.corpus))
    for model in arguments.models:
        tokenizer = load_tokenizer(model)
        begin, end = tokenizer("")["input_ids"]
        special = {
            "begin": begin,
            "end": end,
            "unknown": tokenizer.unk_token_id,
            "mask": tokenizer.mask_token_id,
        }
        write_reference(
            arguments.out, "tokens", model, {**special, "words": pieces_by_word(tokenizer, words)}
        )


if __name__ == "__main__":
    main()
