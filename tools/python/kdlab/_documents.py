"""Annotated text. Offsets index the Python string."""

import html
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from kdlab._executable import call

Span = tuple[int, int]


@dataclass(frozen=True)
class Entity:
    label: str
    spans: Sequence[Span]  # its fragments: one, unless it is discontinuous
    text: str = ""
    confidence: float = 1.0


@dataclass(frozen=True)
class Relation:
    label: str
    head: Entity
    tail: Entity
    confidence: float = 1.0


@dataclass
class Document:
    text: str
    entities: list[Entity] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    sentences: list[Span] = field(default_factory=list, repr=False)

    def html(self) -> str:
        """A page that draws its entities and relations."""
        relations = [
            {
                "label": relation.label,
                "head": self.entities.index(relation.head),
                "tail": self.entities.index(relation.tail),
                "confidence": relation.confidence,
            }
            for relation in self.relations
        ]
        return call(
            ["draw"], json_line(self.text, self.entities, relations=relations, sentences=self.sentences)
        )

    def _repr_html_(self) -> str:
        page = html.escape(self.html())
        return f'<iframe title="Annotated text" style="width: 100%; border: 0" srcdoc="{page}"></iframe>'


def json_line(text: str, entities: Sequence[Entity] | None, **more: object) -> bytes:
    """A document as the executable reads it. A lone surrogate is passed on, for it to refuse."""
    if entities is not None:
        more["entities"] = [vars(entity) for entity in entities]
    return json.dumps({"text": text, **more}, ensure_ascii=False).encode(errors="surrogatepass") + b"\n"


def document_from(answer: dict[str, Any]) -> Document:
    entities = [
        Entity(
            item["label"],
            tuple((start, end) for start, end in item["spans"]),
            item["text"],
            item["confidence"],
        )
        for item in answer["entities"]
    ]
    relations = [
        Relation(item["label"], entities[item["head"]], entities[item["tail"]], item["confidence"])
        for item in answer["relations"]
    ]
    return Document(answer["text"], entities, relations, [(start, end) for start, end in answer["sentences"]])
