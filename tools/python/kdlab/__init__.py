"""Entity and relation extraction from Python. All the work is done by the kdlab executable."""

from kdlab._commands import Results, results, run, score
from kdlab._documents import Document, Entity, Relation
from kdlab._executable import VERSION as __version__
from kdlab._executable import Error, InputError
from kdlab._model import Model, TextError, load

__all__ = [
    "Document",
    "Entity",
    "Error",
    "InputError",
    "Model",
    "Relation",
    "Results",
    "TextError",
    "__version__",
    "load",
    "results",
    "run",
    "score",
]
