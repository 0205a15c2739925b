"""Trains small tokenizers on the sample, in each form that kdlab reads, into tests/references/tokenizers.

Run tokens.py afterwards, which records the ids that Transformers gives with them.
"""

import contextlib
import io
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import sentencepiece
from recording import REFERENCES, sample_sentences
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

FOLDER = REFERENCES / "tokenizers"
TEXTS = [*sample_sentences(), "糖尿病 диабет it's 1000 ... ệ 한 ガ"]
BRACKETS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
ANGLES = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
# SentencePiece's own rules take 240 kB. These few have the same shapes: longer, shorter, empty and nested.
RULES = {
    **{"ﬁ": "fi", "½": "1/2", "Ｄ": "D", "…": "...", "\u00a0": " ", "\t": " ", "\u200b": " ", "\x07": ""},
    **{
        "e\u0301": "é",
        "e\u0323": "ẹ",
        "e\u0323\u0302": "ệ",
        "ｶ": "カ",
        "ｶﾞ": "ガ",
        "\u1112\u1161\u11ab": "한",
    },
}


def write_json(file: Path, value: Any) -> None:
    file.write_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def new_folder(name: str, model_type: str, **settings: Any) -> Path:
    folder = FOLDER / name
    folder.mkdir(parents=True)
    write_json(folder / "config.json", {"model_type": model_type})
    if settings:
        write_json(folder / "tokenizer_config.json", settings)
    return folder


def save(tokenizer: Any, name: str, model_type: str) -> None:
    """As Transformers saves a tokenizer, without the indentation."""
    folder = new_folder(name, model_type)
    tokenizer.save_pretrained(folder)
    for file in folder.glob("*.json"):
        write_json(file, json.loads(file.read_text(encoding="utf-8")))


def save_again(source: Path, name: str, model_type: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(source)
    tokenizer.add_tokens(["covid19", AddedToken("mRNA", single_word=True, normalized=False)])
    tokenizer.add_tokens([AddedToken("<br>", lstrip=True, rstrip=True)])
    save(tokenizer, name, model_type)


def train_sentence_piece(**options: Any) -> bytes:
    def code_points(text: str) -> str:
        return " ".join(f"{ord(c):X}" for c in text)

    model = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        rules = Path("rules.tsv")  # the model records this path
        rules.write_text("".join(f"{code_points(old)}\t{code_points(new)}\n" for old, new in RULES.items()))
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(TEXTS),
            model_writer=model,
            vocab_size=220,
            character_coverage=1,
            normalization_rule_tsv=rules,
            num_threads=1,
            minloglevel=2,
            **options,
        )
    return model.getvalue()


def make_word_piece() -> None:
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.train_from_iterator(TEXTS, trainers.WordPieceTrainer(vocab_size=300, special_tokens=BRACKETS))
    uncased = new_folder("distilbert-vocab", "distilbert")
    tokenizer.model.save(str(uncased))
    cased = new_folder("bert-vocab", "bert", do_lower_case=False)
    tokenizer.model.save(str(cased))
    write_json(cased / "added_tokens.json", {"mRNA": 301, "covid19": 300})
    save_again(uncased, "electra-saved", "electra")


def make_byte_level() -> None:
    def train(special: list[str]) -> Any:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(vocab_size=420, special_tokens=special, initial_alphabet=alphabet)
        tokenizer.train_from_iterator(TEXTS, trainer)
        return tokenizer

    roberta = new_folder("roberta-merges", "roberta")
    train(ANGLES).model.save(str(roberta))
    save_again(roberta, "roberta-saved", "roberta")

    modern = train([])
    modern.normalizer = normalizers.NFC()
    modern.add_tokens(["   ", "  ", "[unused0]"])
    modern.add_special_tokens(BRACKETS)
    save(generic(modern, cls="[CLS]", sep="[SEP]", unk="[UNK]", mask="[MASK]"), "modernbert", "modernbert")


def generic(tokenizer: Any, **special: str) -> Any:
    """Wraps a tokenizer in the class that runs tokenizer.json as it is."""
    frame = [(special[role], tokenizer.token_to_id(special[role])) for role in ("cls", "sep")]
    tokenizer.post_processor = processors.TemplateProcessing(
        single=[special["cls"], "$A", special["sep"]], special_tokens=frame
    )
    roles = {f"{role}_token": piece for role, piece in special.items()}
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **roles)


def with_model(tokenizer: Any, change: Any) -> Any:
    """A copy in which `change` has edited the model's JSON."""
    description = json.loads(tokenizer.to_str())
    change(description["model"])
    return Tokenizer.from_str(json.dumps(description))


def make_character_bpe() -> None:
    """Gemma's kind, which mmBERT has, and one with marked word ends and no bytes to fall back on."""
    special = {"cls": "<bos>", "sep": "<eos>", "unk": "<unk>", "mask": "<mask>"}
    gemma = Tokenizer(models.BPE(unk_token="<unk>", fuse_unk=True, byte_fallback=True))
    gemma.normalizer = normalizers.Replace(" ", "▁")
    gemma.pre_tokenizer = pre_tokenizers.Metaspace()
    gemma.train_from_iterator(TEXTS, trainers.BpeTrainer(vocab_size=220, special_tokens=[*special.values()]))
    gemma = with_model(
        gemma, lambda model: model["vocab"].update({f"<0x{b:02X}>": 220 + b for b in range(256)})
    )
    gemma.add_tokens([AddedToken("<br>", normalized=False)])
    save(generic(gemma, **special), "mmbert", "modernbert")

    marked = Tokenizer(models.BPE(unk_token="<unk>", fuse_unk=True, ignore_merges=True))
    marked.pre_tokenizer = pre_tokenizers.Whitespace()
    marks = {"continuing_subword_prefix": "##", "end_of_word_suffix": "</w>"}
    marked.train_from_iterator(
        TEXTS, trainers.BpeTrainer(vocab_size=300, special_tokens=[*special.values()], **marks)
    )
    save(generic(marked, **special), "marked-bpe", "bert")


def make_unigram() -> None:
    model = train_sentence_piece()
    for family in ("xlm-roberta", "camembert"):
        folder = new_folder(f"{family}-spm", family)
        (folder / "sentencepiece.bpe.model").write_bytes(model)
        save_again(folder, f"{family}-saved", family)
    bert = new_folder("bert-spm", "bert", tokenizer_class="XLMRobertaTokenizer")
    (bert / "sentencepiece.bpe.model").write_bytes(model)

    spelt = with_model(
        AutoTokenizer.from_pretrained(bert).backend_tokenizer,
        lambda model: model.update(
            byte_fallback=True, vocab=model["vocab"] + [[f"<0x{b:02X}>", -20.0] for b in range(0xF0)]
        ),
    )
    save(generic(spelt, cls="<s>", sep="</s>", unk="<unk>", mask="<mask>"), "unigram-bytes", "bert")

    pieces = {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"}
    model = train_sentence_piece(pad_id=0, bos_id=1, eos_id=2, unk_id=3, **pieces)
    deberta = new_folder("deberta-spm", "deberta-v2", do_lower_case=False, vocab_type="spm")
    (deberta / "spm.model").write_bytes(model)
    save_again(deberta, "deberta-saved", "deberta-v2")
    uncased = new_folder("deberta-uncased-spm", "deberta-v2", do_lower_case=True, split_by_punct=True)
    (uncased / "spm.model").write_bytes(model)


def make_sentence_piece_bpe() -> None:
    """Transformers 5 reads a BPE file of SentencePiece as Unigram, so the library is the reference."""
    model = train_sentence_piece(model_type="bpe")
    processor = sentencepiece.SentencePieceProcessor(model_proto=model)
    words = sorted({word for text in TEXTS[::8] for word in text.split()} | {"💊💊a"})
    folder = REFERENCES / "sentencepiece-bpe"
    folder.mkdir(exist_ok=True)
    (folder / "sentencepiece.bpe.model").write_bytes(model)
    write_json(folder / "words.json", {word: processor.encode(word) for word in words})


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    make_word_piece()
    make_byte_level()
    make_character_bpe()
    make_unigram()
    make_sentence_piece_bpe()
