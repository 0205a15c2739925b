"""What the scripts that record Transformers' results share. They need tools/requirements.txt."""

import json
from pathlib import Path
from typing import Any

import transformers

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "datasets/sample"
REFERENCES = ROOT / "tests/references"
MODELS = ["FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased"]


def sample_sentences() -> list[str]:
    """The sample's training sentences, English and then Spanish."""
    files = sorted((SAMPLE / "ref/training").glob("*.txt"))
    return [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def rounded(values: list[float]) -> list[float]:
    """To seven digits, about what fp32 holds."""
    return [float(f"{value:.7g}") for value in values]


def write_reference(folder: Path, kind: str, model: str, fields: dict[str, Any]) -> None:
    """Writes KIND.MODEL.json, with a line for each item of a list so that changes can be read."""

    def layout(value: Any) -> str:
        if not isinstance(value, list):
            return json.dumps(value)
        return "[\n" + ",\n".join(json.dumps(item) for item in value) + "\n]"

    fields = {"format": 1, "model": model, "transformers": transformers.__version__, **fields}
    body = ",\n".join(f'"{key}": {layout(value)}' for key, value in fields.items())
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{kind}.{Path(model).name}.json").write_text(f"{{\n{body}\n}}\n")
