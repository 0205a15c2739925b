"""Records what each normalizer and pre-tokenizer of the `tokenizers` library makes of some odd texts."""

import json
from typing import Any

from recording import REFERENCES, write_reference
from tokenizers import Regex
from tokenizers import normalizers as n
from tokenizers import pre_tokenizers as p

TEXTS = [
    *(
        " ",
        "  Niño,,  cafe\u0301! ",
        "ΟΔΟΣ İ ﬁ½",
        "-a--b-",
        "x12٣²y_z",
        "it's\u00a0▁ok\t\n",
        "a\x07\u200b糖\ufffd💊",
    ),
    "मधुमेह\x0b\x85한",
]
BEHAVIORS = ["removed", "isolated", "contiguous", "merged_with_previous", "merged_with_next"]
NORMALIZERS = [
    *(n.NFC(), n.NFD(), n.NFKC(), n.NFKD(), n.Lowercase(), n.StripAccents(), n.Nmt(), n.Prepend("▁")),
    *(
        n.Strip(),
        n.Strip(left=False),
        n.Strip(right=False),
        n.Replace(",", "<>"),
        n.Replace(Regex(r"\s+"), "_"),
    ),
    *(
        n.BertNormalizer(),
        n.BertNormalizer(False, False, True, False),
        n.Sequence([n.NFKD(), n.StripAccents()]),
    ),
]
PRE_TOKENIZERS = [
    *(p.BertPreTokenizer(), p.Whitespace(), p.WhitespaceSplit(), p.CharDelimiterSplit("-")),
    *(p.Digits(), p.Digits(individual_digits=True), p.Punctuation(), p.Punctuation("contiguous")),
    *(p.ByteLevel(), p.ByteLevel(add_prefix_space=False), p.ByteLevel(use_regex=False)),
    *(p.Metaspace(), p.Metaspace(prepend_scheme="never"), p.Metaspace("_", split=False)),
    p.Sequence([p.Punctuation(), p.Metaspace(prepend_scheme="first")]),
    *(p.Split("-", behavior) for behavior in BEHAVIORS),
    *(p.Split(Regex(r"\p{L}"), behavior, invert=True) for behavior in BEHAVIORS),
]


def description(step: Any) -> Any:
    return json.loads(step.__getstate__())


if __name__ == "__main__":
    fields = {
        "texts": TEXTS,
        "normalizers": [
            [description(step), [step.normalize_str(text) for text in TEXTS]] for step in NORMALIZERS
        ],
        "pre_tokenizers": [
            [description(step), [[part for part, _ in step.pre_tokenize_str(text)] for text in TEXTS]]
            for step in PRE_TOKENIZERS
        ],
    }
    write_reference(REFERENCES, "steps", "tokenizers", fields)
