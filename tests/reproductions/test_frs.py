"""The experiments on a corpus so small that their right values can be worked out by hand."""

import pytest
from dumps import cited, dump, page

import tdb
from tdb.reproductions import frs, frs_terms
from tdb.reproductions.split import hash_fraction

TITLES = [f"Page {n}" for n in range(40)]
TRAINING = [title for title in TITLES if hash_fraction(title) >= 0.2][:2]
TEST = next(title for title in TITLES if hash_fraction(title) < 0.2)


@pytest.fixture
def corpus(db, tmp_path):
    """Of three queries, two are like a training sentence that cites their source."""
    texts = {
        TRAINING[0]: [("Fresh snow reflects light.", "snow"), ("A guitar has strings.", "guitar")],
        TRAINING[1]: [("A guitar needs tuning.", "guitar"), ("Fresh snow is cold.", "snow")],
        TEST: [
            ("Fresh snow reflects heat.", "snow"),
            ("A guitar has frets.", "guitar"),
            ("Fresh snow is slippery.", "guitar"),
            ("Only this article cites this.", "lone"),
        ],
    }
    pages = [
        page(n, title, " ".join(cited(*sentence) for sentence in sentences))
        for n, (title, sentences) in enumerate(texts.items(), 1)
    ]
    (tmp_path / "dump.xml").write_bytes(dump(*pages))
    tdb.load_wikipedia(tmp_path / "dump.xml")
    (tmp_path / "SUPPORTS.csv").write_text("A guitar has strings.\tURL:http://example.org/guitar\t")
    tdb.load_fever(tmp_path / "SUPPORTS.csv")


@pytest.fixture
def words(vector_db, tmp_path, monkeypatch):
    """A file of word vectors in place of Sentence-BERT, and no model in place of USE."""
    pytest.importorskip("sentence_transformers")
    path = tmp_path / "words.txt"
    path.write_text("snow 1 0.1\nguitar 0.1 1\n")
    monkeypatch.setattr(frs, "SENTENCE_BERT", str(path))
    monkeypatch.setattr(frs, "USE", str(tmp_path / "absent"))
    return path


@pytest.fixture
def spacy_model():
    try:
        frs_terms.parser()
    except tdb.TdbError as error:
        pytest.skip(str(error))


def measured(name, **options):
    return {cell[:2]: cell for cell in tdb.reproduce(name, **options).table.cells}


def test_table_2_counts(corpus):
    assert [cell.measured for cell in measured("frs-table-2").values()] == [3, 8, 3, 8, 1]


def test_table_3_scores_each_row_or_says_why_not(corpus, words):
    before = list(tdb.query("TABLE tdb.corpora"))
    cells = measured("frs-table-3", glove=words)
    # The third query's source comes second by vector, and shares no word with it.
    assert cells["GloVe", "Wikipedia MAP"][2:4] == (0.2239, pytest.approx(2.5 / 3))
    assert cells["Words", "Wikipedia NDCG"].measured == pytest.approx(2 / 3)
    assert cells["Words @5", "supports NDCG"][2:4] == (None, 1)
    assert "tdb load fever" in cells["Words", "refutes NDCG"].note
    absent = cells["USE, distilled", "Wikipedia NDCG"]
    assert absent.measured is None and "Cannot load the model" in absent.note
    assert list(tdb.query("TABLE tdb.corpora")) == before and not tdb.query("TABLE tdb.embeddings")


def test_table_3_has_noun_phrases_and_claims(corpus, words, spacy_model):
    cells = measured("frs-table-3", glove=words)
    for row in ("Noun phrases", "Claims"):
        assert cells[row, "Wikipedia NDCG"].measured == pytest.approx(2 / 3)


def test_table_4_crosses_the_contexts(corpus, words):
    cells = measured("frs-table-4")
    assert cells["title+sentence", "sentence MAP"][2:4] == (0.2442, pytest.approx(2.5 / 3))
    assert cells["sentence", "title+sentence NDCG"].published == 0.2550
    assert sum(cell.measured is not None for cell in cells.values()) == 4 * 3 * 2 * 2


def test_figure_2_finds_more_with_more_neighbours(corpus, words, tmp_path):
    cells = measured("frs-figure-2", figure=tmp_path / "k.svg")
    line = [cells[k, "Sentence-BERT MAP"].measured for k in ("1", "2", "4", "512")]
    assert line == pytest.approx([2 / 3, 2 / 3, 2.5 / 3, 2.5 / 3])
    assert "Words NDCG" in (tmp_path / "k.svg").read_text()


def test_a_split_with_nothing_to_find_is_refused(corpus, cli, tmp_path):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text("title_a\ttitle_b\n" + "".join(f"{TEST}\t{title}\n" for title in TRAINING))
    assert "nothing to find" in cli("reproduce", "frs-table-4", "--together", pairs).stderr
    assert "at most 1" in cli("reproduce", "frs-table-4", "--sample", 500).stderr


def test_noun_phrases_are_the_longest_that_recur():
    chunks = [("new", "york"), ("new", "york", "times"), ("times", "square"), ("york",)]
    training = frs_terms.Parsed((), [*chunks, *chunks, ("once",)], [])
    sentence = frs_terms.Parsed(("once", "new", "york", "times", "square", "york"), [], [])
    found = frs_terms.NounPhrases([training])(sentence)
    assert found == ["new york times", "times square", "york"]


def test_claims_pair_each_verb_with_its_arguments(spacy_model):
    [parsed] = frs_terms.parse(["Marie Curie discovered radium and won two prizes in Paris."])
    assert set(parsed.claims) == {
        "discover:marie curie", "discover:radium", "win:marie curie", "win:two prize", "win:paris",
    }  # fmt: skip
