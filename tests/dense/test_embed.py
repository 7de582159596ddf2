import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from processes import finish, start_tdb, wait_until

import tdb
from tdb.embedding import encoders, filling, vectors

SNOW = "Fresh snow reflects most light."
GUITAR = "The guitar has six strings."
COAL = "Charcoal is among the darkest substances."


@pytest.fixture
def corpus(corpus, vector_db):
    corpus.write("Albedo", SNOW, COAL)
    corpus.write("Guitar", GUITAR)
    return corpus


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the default model."""
    vectors.probe(encoders.DEFAULT_MODEL)
    texts, encode = [], encoders.OnnxEncoder.encode

    def watch(self, batch, claims=False):
        texts.extend(batch)
        return encode(self, batch, claims)

    monkeypatch.setattr(encoders.OnnxEncoder, "encode", watch)
    return texts


def best(corpus, claim, n=1):
    [vector] = vectors.encode_claims(corpus.conn, corpus.id, [claim])
    return [text for text, _ in corpus.nearest(vector, n)]


def relations(conn):
    query = "SELECT relname FROM pg_class WHERE relname ~ '^vectors_\\d+(_hnsw)?$' ORDER BY 1"
    return [name for (name,) in conn.execute(query)]


def stored(conn, table="vectors_1"):
    rows = conn.execute(f"SELECT sentence_id, vector::real[] FROM tdb_wiki.{table} ORDER BY 1")
    return dict(rows.fetchall())


@pytest.mark.onnx
def test_the_runtime_keeps_no_record_of_its_use(tmp_path):
    from huggingface_hub.constants import HF_HOME

    env = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    env |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HF_HOME": HF_HOME}
    script = "from tdb.embedding.encoders import OnnxEncoder; OnnxEncoder().encode(['Snow'])"
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))


@pytest.mark.onnx
def test_embedding_finds_by_meaning(corpus, cli):
    assert vectors.encode_claims(corpus.conn, corpus.id, ["anything"]) is None
    result = cli("embed")
    assert result.stdout == "" and "3 vectors, 3 of them new" in result.stderr
    assert "about 1 MB on disk" in result.stderr
    assert best(corpus, "A plucked musical instrument") == [GUITAR]
    assert relations(corpus.conn) == ["vectors_1", "vectors_1_hnsw"]
    assert corpus.conn.execute("TABLE tdb.embeddings").fetchall()[0][:6] == (
        ("wikipedia", encoders.DEFAULT_MODEL, "title+sentence", 384, True, True)
    )


@pytest.mark.onnx
def test_only_new_texts_are_encoded(corpus, encoded):
    tdb.embed()
    assert encoded == [f"Albedo. {SNOW}", f"Albedo. {COAL}", f"Guitar. {GUITAR}"]
    corpus.write("Albedo", "Ice is bright.", SNOW, "Ice is bright.")
    assert best(corpus, "charcoal", 10) == [GUITAR]
    encoded.clear()
    assert tdb.embed()[2:] == (4, 3)
    assert tdb.embed()[2:] == (4, 0)
    assert encoded == ["Albedo. Ice is bright."]
    assert best(corpus, "snow") == [SNOW]
    assert list(stored(corpus.conn)) == [3, 4, 5, 6]


@pytest.mark.onnx
def test_find_says_once_that_vectors_are_missing(corpus, cli, tmp_path):
    tdb.embed()
    assert "words alone" not in cli("find", "snow").stderr
    corpus.write("Light", "Light is fast.")
    claims = tmp_path / "claims.txt"
    claims.write_text("".join(f"Claim {n}\n" for n in range(300)))
    assert cli("find", "--file", claims).stderr.count("words alone") == 1


@pytest.mark.onnx
def test_a_small_change_keeps_the_index(corpus):
    corpus.write("Numbers", *map(str, range(20)))
    tdb.embed()
    index = "SELECT 'tdb_wiki.vectors_1_hnsw'::regclass::oid"
    before = corpus.conn.execute(index).fetchall()
    corpus.write("Guitar", "The violin has four strings.")
    tdb.embed()
    assert corpus.conn.execute(index).fetchall() == before
    assert best(corpus, GUITAR) == ["The violin has four strings."]


def test_the_last_embedding_is_used_and_continued(corpus, word_vectors):
    tdb.embed()
    tdb.embed(model=str(word_vectors), context="sentence")
    assert corpus.nearest([0, 0, 5], 1) == [(GUITAR, 1)]
    corpus.write("Light", "Light is fast.")
    assert tdb.embed() == (str(word_vectors), "sentence", 4, 1)
    assert tdb.embed(model="all-MiniLM-L6-v2", context="title+sentence").added == 1
    assert best(corpus, "speed of photons") == ["Light is fast."]


def test_a_model_that_changed_is_refused(corpus, word_vectors):
    tdb.embed()
    tdb.embed(model=str(word_vectors))
    word_vectors.write_text("snow 0 0 1\nguitar 1 0 0\nmap 1 -1 0\n")
    encoders.load.cache_clear()
    vectors.probe.cache_clear()
    for command in (tdb.embed, lambda: best(corpus, "snow")):
        with pytest.raises(tdb.TdbError, match=r"has changed.*--replace"):
            command()
    assert tdb.embed(replace=True).added == 3
    assert tdb.embed(replace=True).added == 0
    assert best(corpus, "snow") == [SNOW]
    assert len(stored(corpus.conn, "vectors_1")) == 3


@pytest.mark.onnx
def test_vectors_go_with_their_corpus(corpus):
    tdb.embed()
    tdb.drop_corpus("wikipedia")
    assert relations(corpus.conn) == []


@pytest.mark.onnx
def test_a_mistake_changes_nothing(corpus, cli, tmp_path):
    tdb.embed()
    assert "no corpus called 'wiki'" in cli("embed", "--corpus", "wiki").stderr
    assert cli("embed", "--replace", "--model", tmp_path).exit_code == 1
    with pytest.raises(tdb.TdbError, match="Choose one of"):
        tdb.embed(context="paragraph")
    assert len(corpus.conn.execute("TABLE tdb.embeddings").fetchall()) == 1
    assert best(corpus, "snow") == [SNOW]


@pytest.mark.onnx
def test_pgvector_may_live_in_any_schema(corpus, databases, db):
    databases.as_admin(
        'CREATE SCHEMA "Add ons"; GRANT USAGE ON SCHEMA "Add ons" TO public;'
        'ALTER EXTENSION vector SET SCHEMA "Add ons"',
        db,
    )
    tdb.embed()
    assert best(corpus, "snow") == [SNOW]


def test_a_missing_extension_names_the_fix(corpus, cli, databases, db):
    databases.as_admin("DROP EXTENSION vector", db)
    result = cli("embed")
    assert result.exit_code == 1 and "CREATE EXTENSION vector;" in result.stderr


def fill_with_numbers(corpus, batches):
    """Short sentences, and the vectors that an unbroken run gives some of them."""
    corpus.write("N", *map(str, range(batches * filling.BATCH)))
    rows = corpus.conn.execute("SELECT sentence_id, text FROM tdb_wiki.sentences").fetchall()
    ids, texts = zip(*rows[::50], strict=True)
    return len(rows), ids, encoders.load(encoders.DEFAULT_MODEL).encode(texts)


def start_embedding(conn, *options):
    """A process that has stored its first batch."""
    process = start_tdb("embed", "--context", "sentence", *options)
    wait_until(lambda: relations(conn) and stored(conn))
    return process


def assert_whole(corpus, total, ids, expected):
    found = stored(corpus.conn)
    assert list(found) == list(range(1, total + 1))
    np.testing.assert_allclose([found[id] for id in ids], expected, atol=2e-4)
    assert relations(corpus.conn) == ["vectors_1", "vectors_1_hnsw"]


@pytest.mark.onnx
def test_a_killed_run_resumes(corpus):
    total, ids, expected = fill_with_numbers(corpus, batches=6)
    with start_embedding(corpus.conn) as process:
        process.kill()
    assert vectors.encode_claims(corpus.conn, corpus.id, ["unfinished"]) is None
    assert 0 < tdb.embed().added < total
    assert_whole(corpus, total, ids, expected)


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker_gives_the_same_vectors(corpus):
    distributed = pytest.importorskip("distributed")
    psutil = pytest.importorskip("psutil")
    total, ids, expected = fill_with_numbers(corpus, batches=10)
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        process = start_embedding(corpus.conn, "--scheduler", cluster.scheduler_address)
        psutil.Process(cluster.workers[0].pid).kill()
        finish(process)
    assert_whole(corpus, total, ids, expected)


def test_the_estimate_leaves_out_the_start(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    said = []
    monkeypatch.setattr(filling, "time", clock)
    monkeypatch.setattr(filling.log, "info", lambda text, *values: said.append(text % values))
    report = filling._reporter(1000, None)
    for done in (100, 200, 300, 400):
        now = 60 + done / 10
        report(done)
    assert said == ["About 0:01:10 to go."]


@pytest.fixture
def heard(monkeypatch):
    """Each model and text that is encoded, other than the probe. No model is loaded."""
    heard = []

    def load(model):
        def encode(texts, claims=False):
            heard.extend((model, text) for text in texts if "America" not in text)
            return np.ones((len(texts), 2), np.float32)

        return SimpleNamespace(encode=encode)

    monkeypatch.setattr(encoders, "load", load)
    vectors.probe.cache_clear()
    yield heard
    vectors.probe.cache_clear()


def test_another_language_gets_the_multilingual_model(corpus, heard):
    corpus.conn.execute("UPDATE tdb_wiki.corpora SET language = 'fr'")
    assert tdb.embed().model == encoders.MULTILINGUAL_MODEL
    assert {model for model, _ in heard} == {encoders.MULTILINGUAL_MODEL}


def test_a_model_gets_its_prefixes(corpus, heard):
    def encoded(**options):
        heard.clear()
        tdb.embed(context="sentence", **options)
        best(corpus, "Claim")
        return [text for _, text in heard[-2:]]

    assert encoded(model="intfloat/e5-small-v2") == [f"passage: {GUITAR}", "query: Claim"]
    with pytest.raises(tdb.TdbError, match="--replace"):
        encoded(query_prefix="q: ")
    assert encoded(query_prefix="q: ", replace=True) == [GUITAR, "q: Claim"]
    assert encoded() == ["q: Claim"]
