"""The two models of `check`: one picks sentences, and one judges a claim by them."""

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from tdb.db import TdbError
from tdb.db.errors import first_line

log = logging.getLogger("tdb")

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


class Inference(NamedTuple):
    """The probabilities that a passage entails a claim, and that it contradicts it."""

    entailment: float
    contradiction: float


class CrossEncoders:
    """Raises ImportError without the extra `models`."""

    def __init__(self) -> None:
        self._reranker, self._judge = _load(RERANKER, 160), _load(JUDGE, 384)

    def relevance(self, claim: str, passages: Sequence[str]) -> list[float]:
        """For each passage, a score from about -10 to 10."""
        pairs = [(claim, passage) for passage in passages]
        return list(self._reranker.predict(pairs, batch_size=8, show_progress_bar=False).tolist())

    def inferences(self, claim: str, passages: Sequence[str]) -> list[Inference]:
        pairs = [(passage, claim) for passage in passages]
        logits = self._judge.predict(pairs, convert_to_tensor=True, show_progress_bar=False)
        labels = self._judge.config.label2id
        return [
            Inference(*(row[labels[label]] for label in Inference._fields))
            for row in logits.float().softmax(dim=1).tolist()
        ]


@cache
def load() -> CrossEncoders:
    """The models, loaded once in a process."""
    return CrossEncoders()


def _load(model: str, max_tokens: int) -> Any:
    import torch
    from sentence_transformers import CrossEncoder
    from transformers.utils import logging as transformers_logging

    transformers_logging.disable_progress_bar()
    # Half precision is three times as fast on a processor that has it, and slower on any other.
    native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    dtype = torch.bfloat16 if native else torch.float32
    options = {"max_length": max_tokens, "model_kwargs": {"dtype": dtype}}
    try:  # The cached copy needs no network.
        return CrossEncoder(model, local_files_only=True, **options)
    except (OSError, ValueError):
        log.info("Downloading the model %s. This happens once.", model)
    try:
        return CrossEncoder(model, **options)
    except (OSError, ValueError) as error:
        raise TdbError(
            f"Cannot download {model} from the Hugging Face Hub: {first_line(error)}. "
            "Check the network, or set HF_HOME to a cache that holds it."
        ) from error
