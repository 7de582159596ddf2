"""Turn texts into unit vectors, on onnxruntime or through sentence-transformers."""

import logging
import os
import re
import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tdb.db import TdbError
from tdb.db.errors import first_line

log = logging.getLogger("tdb")

Vectors = NDArray[np.float32]

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# The default model's weights in ONNX form. A cached file of a fixed revision needs no network.
_ONNX = {
    "repo_id": "Xenova/all-MiniLM-L6-v2",
    "revision": "751bff37182d3f1213fa05d7196b954e230abad9",
}
_MAX_TOKENS = 256  # as sentence-transformers cuts this model's texts
_TOKENS_PER_RUN = 1024  # longer runs are no faster, and take more memory


class Prefixes(NamedTuple):
    """What a model was trained to find before a claim, and before a context."""

    query: str = ""
    passage: str = ""


class Encoder(Protocol):
    """A model, ready to run."""

    def encode(self, texts: Sequence[str], claims: bool = False) -> Vectors:
        """A row for each text. Some models encode claims and contexts differently."""


class OnnxEncoder:
    """The default model on one core. Whole batches side by side scale better than threads."""

    def __init__(self) -> None:
        from tokenizers import Tokenizer

        onnxruntime = import_onnxruntime()
        self._tokenizer = Tokenizer.from_file(_download("tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            _download("onnx/model.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def encode(self, texts: Sequence[str], claims: bool = False) -> Vectors:
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        # Only texts of one length run together, so no work goes into padding.
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        vectors = np.empty((len(texts), self._session.get_outputs()[0].shape[-1]), np.float32)
        for length, rows in by_length.items():
            step = _TOKENS_PER_RUN // length
            for run in (rows[start : start + step] for start in range(0, len(rows), step)):
                vectors[run] = self._mean_state(np.array([tokens[row] for row in run], np.int64))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _mean_state(self, ids: NDArray[np.int64]) -> Any:
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return self._session.run(None, inputs)[0].mean(axis=1)


class TorchEncoder:
    """Any sentence-transformers model, on a GPU where there is one and else on all cores."""

    def __init__(self, model: str) -> None:
        try:
            self._model = _word_vectors(model) if Path(model).is_file() else _transformer(model)
        except ImportError as error:
            raise TdbError(
                f"The model {model} needs sentence-transformers ({first_line(error)}). "
                "Install tdb with its extra `models`."
            ) from error
        except (OSError, ValueError) as error:
            raise TdbError(
                f"Cannot load the model {model}: {first_line(error)}. "
                "Give a name on the Hugging Face Hub, or the path of a model."
            ) from error
        self._lock = threading.Lock()  # a Dask worker's threads would share the tokenizer

    def encode(self, texts: Sequence[str], claims: bool = False) -> Vectors:
        encode = self._model.encode_query if claims else self._model.encode_document
        size = 32 if self._model.device.type == "cpu" else 128
        with self._lock:
            vectors = encode(
                list(texts), batch_size=size, normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(vectors, np.float32)


def import_onnxruntime() -> Any:
    # It would otherwise report its use to its maker. It reads this when it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    except ModuleNotFoundError as error:
        raise TdbError(
            "The models run on onnxruntime, which is not installed. Run pip install onnxruntime, "
            "with an older Python if it has no build for this one. --mode lexical needs no model."
        ) from error
    return onnxruntime


def full_name(model: str) -> str:
    """The one name under which a model is recorded: an absolute path, or OWNER/NAME on the Hub."""
    path = Path(model).expanduser()
    if model and path.exists():
        return str(path.resolve())
    return model if "/" in model else f"sentence-transformers/{model}"


def prefixes_of(model: str) -> Prefixes:
    """The E5 models need prefixes that their configuration does not name."""
    is_e5 = re.fullmatch(r"(multilingual-)?e5-(small|base|large)(-v2)?", Path(model).name)
    return Prefixes("query: ", "passage: ") if is_e5 else Prefixes()


@cache
def load(model: str) -> Encoder:
    """The encoder of a model's full name, loaded once in a process."""
    return OnnxEncoder() if model == DEFAULT_MODEL else TorchEncoder(model)


def _download(file: str) -> str:
    from huggingface_hub import try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(filename=file, **_ONNX), str):
        return cached
    from huggingface_hub import hf_hub_download

    log.info("Downloading %s of %s. This happens once.", file, _ONNX["repo_id"])
    try:
        return hf_hub_download(_ONNX["repo_id"], file, revision=_ONNX["revision"])
    except OSError as error:
        raise TdbError(
            f"Cannot download {_ONNX['repo_id']} from the Hugging Face Hub. Check the network, "
            "or set HF_HOME to a cache that holds it."
        ) from error


def _transformer(model: str) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging as transformers_logging

    transformers_logging.disable_progress_bar()
    try:  # The cached copy made the stored vectors, and it needs no network.
        return _with_vocabulary(SentenceTransformer(model, local_files_only=True))
    except (OSError, ValueError):
        return _with_vocabulary(SentenceTransformer(model))


def _with_vocabulary(model: Any) -> Any:
    """A copy that lacks its tokenizer's files still loads, and takes every word for unknown."""
    one, two = model.encode(["one", "two"], show_progress_bar=False)
    if np.allclose(one, two, atol=1e-6):
        raise ValueError("its tokenizer knows no words")
    return model


def _word_vectors(file: str) -> Any:
    """The mean of the vectors of a text's words, from a file in GloVe's format."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, WordEmbeddings

    words = WordEmbeddings.from_text_file(file)
    return SentenceTransformer(modules=[words, Pooling(words.get_embedding_dimension())])
