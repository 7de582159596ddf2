import os
import subprocess
import sys

import numpy as np
import pytest

from tdb import TdbError
from tdb.embedding import encoders

TEXTS = [
    "Albedo. Fresh snow reflects most of the light that falls on it.",
    "",
    "Ångström's “café” in Zürich—東京 😀",
    "[SEP] is a token, and so is [PAD].",
    "Past the 128 tokens at which the ONNX repository's tokenizer cuts: " + "word " * 150 + "end",
    "Past the model's own limit. " * 100,
]


def test_onnxruntime_and_sentence_transformers_give_the_same_vectors():
    pytest.importorskip("sentence_transformers")
    ours = encoders.load(encoders.DEFAULT_MODEL)
    theirs = encoders.TorchEncoder(encoders.DEFAULT_MODEL)
    assert isinstance(ours, encoders.OnnxEncoder)
    np.testing.assert_allclose(ours.encode(TEXTS), theirs.encode(TEXTS), atol=1e-5)


@pytest.mark.onnx
def test_a_vector_does_not_depend_on_its_batch():
    encoder = encoders.load(encoders.DEFAULT_MODEL)
    texts = [f"Sentence number {n}." for n in range(200)] + TEXTS
    alone = [encoder.encode([text])[0] for text in texts[-10:]]
    np.testing.assert_allclose(encoder.encode(texts)[-10:], alone, atol=1e-6)


@pytest.mark.onnx
def test_a_cached_default_model_needs_neither_torch_nor_an_http_client():
    encoders.load(encoders.DEFAULT_MODEL)
    script = (
        "import sys; from tdb.embedding import encoders;"
        "print(encoders.load(encoders.DEFAULT_MODEL).encode(['snow']).shape,"
        " 'torch' in sys.modules, 'huggingface_hub.hf_api' in sys.modules)"
    )
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=offline, text=True)
    assert printed == "(1, 384) False False\n"


def test_a_model_has_one_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    assert encoders.full_name("all-MiniLM-L6-v2") == encoders.DEFAULT_MODEL
    assert encoders.full_name("intfloat/e5-small-v2") == "intfloat/e5-small-v2"
    assert encoders.full_name("mine") == encoders.full_name("./mine/") == str(tmp_path / "mine")


def test_word_vectors_are_averaged(word_vectors):
    vectors = encoders.load(str(word_vectors)).encode(["Snow and light.", "guitar", "unknown"])
    np.testing.assert_allclose(vectors, [[0.5**0.5, 0.5**0.5, 0], [0, 0, 1], [0, 0, 0]], atol=1e-6)


def test_another_model_without_the_extra_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(TdbError, match="extra `models`"):
        encoders.load("someone/some-model")


@pytest.mark.parametrize("name", ["missing", ".", "notes.txt", "empty.txt"])
def test_a_path_that_holds_no_model_is_named(tmp_path, name):
    pytest.importorskip("sentence_transformers")
    (tmp_path / "notes.txt").write_text("These are not vectors.\n")
    (tmp_path / "empty.txt").touch()
    with pytest.raises(TdbError, match=f"Cannot load the model {tmp_path}"):
        encoders.load(str(tmp_path / name))


def test_a_model_without_its_tokenizer_is_refused(tmp_path):
    pytest.importorskip("sentence_transformers")
    from transformers import BertConfig, BertModel

    tiny = BertConfig(hidden_size=12, num_hidden_layers=1, intermediate_size=12)
    BertModel(tiny).save_pretrained(tmp_path)
    with pytest.raises(TdbError, match="knows no words"):
        encoders.load(str(tmp_path))
