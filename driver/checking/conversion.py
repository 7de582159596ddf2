"""Convert a transformers model to ONNX once, so that later commands start without torch."""

import hashlib
import logging
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs
from filelock import FileLock

from tdb.db import TdbError
from tdb.embedding.encoders import import_onnxruntime

log = logging.getLogger("tdb")

JUDGE = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
BASE_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

_EXACT = "exact.onnx"
_REVISIONS = {
    JUDGE: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    BASE_JUDGE: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
}


def is_available(model: str) -> bool:
    """Whether the model is converted already, or the extra `models` is there to convert it."""
    converters = () if _folder(model).exists() else ("torch", "transformers", "onnxscript")
    return all(map(find_spec, ("onnxruntime", *converters)))


def converted(model: str) -> Path:
    """The folder that holds `model.onnx` and `tokenizer.json`, for a name on the Hub or a path."""
    folder = _folder(model)
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")), TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.exists():
            log.info("Fetching and converting the model %s. This happens once.", model)
            unfinished = Path(scratch, "model")
            for step in _STEPS:
                _run(step, model, unfinished)
            unfinished.rename(folder)
    return folder


def _run(step: str, model: str, folder: Path) -> None:
    """A process of its own gives back the step's memory, and keeps its warnings to itself."""
    command = [sys.executable, "-P", "-m", __name__, step, model, str(folder)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = done.stdout.strip() or "The conversion was stopped, perhaps for memory"
        raise TdbError(
            f"Cannot load the model {model}: {cause.splitlines()[-1].rstrip('.')}. "
            "Give a name on the Hugging Face Hub or the path of a model, and check the "
            "network, or set HF_HOME to a cache that holds it."
        )


def _folder(model: str) -> Path:
    """A model on disk is converted again when its files change."""
    path, version = Path(model), f"{model}@{_REVISIONS.get(model, 'main')}"
    if path.is_dir():
        version = str(
            sorted((str(file), file.stat().st_mtime) for file in path.resolve().iterdir())
        )
    digest = hashlib.sha256(version.encode()).hexdigest()[:16]
    return platformdirs.user_cache_path("tdb") / "models" / digest


def _export(model: str, folder: Path) -> None:
    """Write the tokenizer into the folder, and the exact network beside it."""
    import numpy as np
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    options = {"revision": _REVISIONS.get(model, "main"), "trust_remote_code": False}
    network = AutoModelForSequenceClassification.from_pretrained(
        model, dtype=torch.float32, **options
    ).eval()
    tokenizer = AutoTokenizer.from_pretrained(model, **options)
    tokenizer.save_pretrained(folder)
    network.config.save_pretrained(folder)
    example = dict(tokenizer(["Snow is white."], ["It has a colour."], return_tensors="pt"))
    torch.onnx.export(
        network,
        f=folder.with_name(_EXACT),
        kwargs=example,
        dynamic_shapes={name: {1: "tokens"} for name in example},
        verbose=False,
    )
    if model == RERANKER:  # `meaning` compares words by these vectors.
        vectors = network.get_input_embeddings().weight.detach().numpy()
        vectors = vectors - vectors.mean(axis=0)
        np.save(folder / "words.npy", vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _quantize(model: str, folder: Path) -> None:
    """Round the weights to 8 bits, which halves the time and the memory.

    Each block of weights or inputs has its own scale. With one scale for a whole matrix, a few
    large values would drown the others and change verdicts.
    """
    onnxruntime = import_onnxruntime()
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    # What does not depend on the input is worked out first, and so not at every start.
    exact, options = folder.with_name(_EXACT), onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = folded = str(exact.with_stem("folded"))
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", "folded.data"
    )
    onnxruntime.InferenceSession(exact, options, ["CPUExecutionProvider"])
    quantizer = MatMulNBitsQuantizer(folded, bits=8, is_symmetric=True, accuracy_level=4)
    quantizer.process()
    quantizer.model.save_model_to_file(str(folder / "model.onnx"), use_external_data_format=True)
    # onnx lets only its owner read the weights, but an image may be built by another user.
    for weights in folder.glob("model.onnx.*"):
        shutil.copymode(folder / "model.onnx", weights)


_STEPS = {"export": _export, "quantize": _quantize}


if __name__ == "__main__":
    from tdb.db.errors import first_line

    try:
        _STEPS[sys.argv[1]](sys.argv[2], Path(sys.argv[3]))
    except Exception as error:
        print(first_line(error))
        sys.exit(1)
