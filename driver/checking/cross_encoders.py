"""The two models of a verdict, on onnxruntime: one picks sentences, and one judges a claim."""

import json
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdb.checking import conversion
from tdb.db import TdbError
from tdb.embedding.encoders import import_onnxruntime

_LOADING = threading.Lock()
_PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")


class Inference(NamedTuple):
    """The probabilities that a passage entails a claim, and that it contradicts it."""

    entailment: float
    contradiction: float


class CrossEncoder:
    """A converted model that reads two texts together, on a GPU if onnxruntime has one."""

    def __init__(self, folder: Path, max_tokens: int) -> None:
        from tokenizers import Tokenizer

        onnxruntime = import_onnxruntime()
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(max_tokens)
        options = onnxruntime.SessionOptions()
        # Threads that spin while they wait would take the cores from the other model.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        providers = [each for each in _PROVIDERS if each in onnxruntime.get_available_providers()]
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, providers)

    def logits(self, first: str, second: str) -> NDArray[np.float32]:
        tokens = self._tokenizer.encode(first, second)
        known = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        names = (each.name for each in self._session.get_inputs())
        inputs = {name: np.array([known[name]], np.int64) for name in names}
        return np.asarray(self._session.run(None, inputs)[0][0])


class Models:
    """The reranker, and a judge that was trained on natural language inference (NLI)."""

    def __init__(self, judge: str) -> None:
        folder = conversion.converted(judge)
        labels = json.loads((folder / "config.json").read_bytes()).get("id2label", {})
        self._places = {label.lower(): int(place) for place, label in labels.items()}
        if "entailment" not in self._places:
            raise TdbError(
                f"{judge} cannot judge claims: none of its labels is 'entailment'. "
                f"Give an NLI model, such as {conversion.BASE_JUDGE}."
            )
        self._judge = CrossEncoder(folder, 384)
        self._reranker = CrossEncoder(conversion.converted(conversion.RERANKER), 160)

    def relevance(self, claim: str, passages: Sequence[str]) -> list[float]:
        """For each passage, a score from about -10 to 10."""
        return [float(self._reranker.logits(claim, passage)[0]) for passage in passages]

    def inference(self, claim: str, passage: str) -> Inference:
        """A judge with no label for contradiction never finds one."""
        logits = self._judge.logits(passage, claim).astype(float)
        odds = np.exp(logits - logits.max())
        shares = {label: float(odds[place] / odds.sum()) for label, place in self._places.items()}
        return Inference(shares["entailment"], shares.get("contradiction", 0.0))


def load(judge: str) -> Models:
    """The models, loaded once in a process, though a Dask worker's threads all ask at once."""
    with _LOADING:
        return _loaded(judge)


_loaded = cache(Models)
