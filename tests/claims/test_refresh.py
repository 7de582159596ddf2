"""Later loads, and the account that each load gives."""

import itertools
import random
from collections import Counter

import pytest
from feeds import claims, counts, revision, write

import tdb
from tdb import TdbError
from tdb.claims import staging

pytestmark = pytest.mark.usefixtures("db")

MESSY = """
    source,object,value
    a,x,red
    a,x,RED
    a,x,blue
    b,x,
    b,y,?
    ,y,green
    c,y,green,too many
    c,y,green
"""
TIMED = {"columns": "source,object,value,at", "time": "at"}


def test_every_row_is_accounted_for(tmp_path):
    path = write(tmp_path, MESSY)
    loaded = tdb.load_claims(path, dataset="d", missing="?")
    assert counts(loaded) == {
        "total": 8,
        "added": 2,
        "repeated": 1,
        "contradicted": 1,
        "empty": 1,
        "missing": 1,
        "rejected": 2,
    }
    assert claims(columns="source, value, line") == [("a", "RED", 3), ("c", "green", 9)]
    assert tdb.query("SELECT source, raw_value, kept_value, line FROM tdb.contradictions").rows == [
        ("a", "blue", "RED", 4)
    ]
    assert tdb.query("SELECT file, line, reason FROM tdb.rejected_rows ORDER BY line").rows == [
        (str(path), 7, "no source"),
        (str(path), 8, "expected 3 cells, found 4"),
    ]
    assert tdb.query("SELECT total, rejected FROM tdb.loads").rows == [(8, 2)]


def test_loading_the_same_file_again_changes_nothing(tmp_path):
    def everything():
        views = ("observations", "loads", "rejected_rows", "attributes", "datasets")
        return [sorted(tdb.query(f"SELECT * FROM tdb.{view}"), key=str) for view in views]

    path = write(tmp_path, MESSY)
    tdb.load_claims(path, dataset="d", missing="?")
    before = everything()
    for replace in (False, True):
        again = tdb.load_claims(path, dataset="d", missing="?", replace=replace)
        assert (again.load_id, again.unchanged, everything()) == (None, 2, before)


def test_a_new_flaw_is_recorded_though_no_claim_changes():
    tdb.load_claims([("a", "x", "1")], dataset="d")
    assert tdb.load_claims([("a", "x", "1"), ("", "x", "2")], dataset="d").load_id
    assert tdb.load_claims([("a", "x", "1"), ("a", "x", "2")], dataset="d").load_id
    assert revision() == 1


def test_a_later_load_updates_and_replace_withdraws():
    tdb.load_claims([("a", o, "1") for o in "xyz"] + [("b", "z", "2")], dataset="d")
    later = tdb.load_claims([("a", "x", "5"), ("a", "y", "1"), ("a", "w", "1")], dataset="d")
    assert counts(later) == {"total": 3, "added": 1, "changed": 1, "unchanged": 1}
    replaced = tdb.load_claims([("a", "x", "5"), ("a", "y", "")], dataset="d", replace=True)
    assert replaced.withdrawn == 3
    assert claims() == [("a", "x", "5"), ("b", "z", "2")]
    assert tdb.query("SELECT count(*) FROM tdb_truth.facts WHERE until_revision IS NULL").rows == [
        (2,)
    ]
    assert dict(tdb.query("SELECT status, count(*) FROM tdb.observations GROUP BY status")) == {
        "claim": 2,
        "replaced": 1,
        "withdrawn": 3,
    }


def test_a_feed_sent_again_stores_only_what_a_change_of_rules_could_need():
    def send(day, x):
        rows = [("a", "x", x), ("a", "y", "1"), ("a", "day", str(day))]
        return tdb.load_claims(rows, dataset="d", missing="?").unchanged

    assert [send(day, x) for day, x in enumerate("1?111")] == [0, 1, 2, 2, 2]
    stored = "SELECT object, status FROM tdb.observations WHERE object != 'day' ORDER BY 1, load_id"
    assert tdb.query(stored).rows == [
        ("x", "replaced"),
        ("x", "missing"),
        ("x", "claim"),
        ("y", "claim"),
    ]
    tdb.load_claims(dataset="d", missing="")
    assert claims() == [("a", "day", "4"), ("a", "x", "1"), ("a", "y", "1")]


def test_a_source_contradicts_itself_among_many_others():
    rows = [(f"s{n}", name, "1") for name in "xy" for n in range(130)]
    loaded = tdb.load_claims([*rows, ("s129", "x", "2")], dataset="d")
    assert counts(loaded) == {"total": 261, "added": 260, "contradicted": 1}


@pytest.mark.parametrize("text", ["", "source,object,value\n", "source,object,value\na,x,\n"])
def test_replace_refuses_an_empty_file(tmp_path, text):
    tdb.load_claims([("a", "x", "1")], dataset="d")
    with pytest.raises(TdbError, match=r"no rows|no values"):
        tdb.load_claims(write(tmp_path, text), dataset="d", replace=True)
    assert claims() == [("a", "x", "1")]


def test_replace_refuses_blank_rows_though_the_name_gives_them_a_source(tmp_path):
    files = [write(tmp_path, f"object,value\n{row}\n", s) for s, row in [("a", ","), ("b", "x,1")]]
    with pytest.raises(TdbError, match="a has no rows"):
        tdb.load_claims(files, dataset="d", from_name="{source}", replace=True)


def test_the_latest_time_wins_within_a_load_and_across_loads():
    rows = [("a", "x", "new", "2024-01-02 09:00+01"), ("a", "x", "early", "2 Jan 2024 7:30")]
    tdb.load_claims([*rows, ("a", "x", "dateless", "")], dataset="d", **TIMED)
    assert tdb.load_claims([("a", "x", "late", "2024-01-01")], dataset="d", **TIMED).outdated == 1
    assert tdb.load_claims([("a", "x", "new", "13/01/2024")], dataset="d", **TIMED).unchanged == 1
    assert tdb.load_claims([("a", "x", "late", "2024-01-05")], dataset="d", **TIMED).outdated == 1
    assert claims() == [("a", "x", "new")]
    for time, message in [("01/02/2024", "--date-order"), ("soon", "holds 'soon'")]:
        with pytest.raises(TdbError, match=message):
            tdb.load_claims([("b", "x", "1", time)], dataset="d", **TIMED)


def test_a_fault_in_the_last_file_undoes_the_first(tmp_path):
    tdb.load_claims([("a", "x", "1")], dataset="d")
    good = write(tmp_path, "source,object,value\na,x,2\n")
    with pytest.raises(TdbError, match="No such file"):
        tdb.load_claims([good, tmp_path / "absent.csv"], dataset="d", compare="exact")
    assert (claims(), revision()) == ([("a", "x", "1")], 1)
    assert tdb.query("SELECT comparison FROM tdb.attributes").rows == [("number",)]


def test_rows_without_attributes_do_not_slip_into_a_dataset_that_has_them():
    tdb.load_claims([("a", "x", "price", "1")], dataset="d")
    with pytest.raises(TdbError, match="Give --attribute COLUMN or --wide"):
        tdb.load_claims([("a", "x", "2")], dataset="d")


def test_codebooks_that_fill_up_start_afresh(monkeypatch):
    rows = [(f"s{n % 7}", f"o{n % 1000}", f"v{n % 3}") for n in range(7_000)]
    monkeypatch.setattr(staging, "MEMORY", 1_000)
    assert tdb.load_claims(rows, dataset="d").added == len(rows)
    assert claims() == sorted(rows, key=str)
    assert tdb.query("SELECT count(*) FROM tdb_truth.objects").rows == [(1000,)]


@pytest.mark.parametrize("seed", range(4))
def test_any_series_of_loads_gives_what_a_model_gives(seed):
    """Whatever the order of rows, and whether the comparison came first or last."""
    chance, model = random.Random(seed), {}
    for turn in range(5):
        rows = [
            (chance.choice("abcd"), chance.choice("wxyz"), chance.choice(["p", "P", "q", "r", "?"]))
            for _ in range(chance.randint(1, 12))
        ] + [(chance.choice("abcd"), "w", "q")]
        replace = chance.random() < 0.4
        if replace:
            speakers = {source for source, _, _ in rows}
            model = {pair: value for pair, value in model.items() if pair[0] not in speakers}
        times = Counter((source, name, value.lower()) for source, name, value in rows)
        by_preference = sorted(
            rows, key=lambda r: (-times[*r[:2], r[2].lower()], r[2].lower(), r[2])
        )
        for source, name, value in reversed(by_preference):
            if value != "?":
                model[source, name] = value
        tdb.load_claims(rows, dataset="first", missing="?", replace=replace)
        shuffled = chance.sample(rows, len(rows))
        tdb.load_claims(shuffled, dataset="last", compare="exact", replace=replace)
        expected = sorted(((*pair, value) for pair, value in model.items()), key=str)
        assert claims("first", "source, object, raw_value") == expected, turn
    tdb.load_claims(dataset="last", compare="text", missing="?")
    assert claims("last") == claims("first")
    facts_from_claims = """
        SELECT dataset_id, object_id, key, array_agg(source_id ORDER BY source_id)
        FROM tdb_truth.claims JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
        GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
    """
    facts = """
        SELECT dataset_id, object_id, key, sources
        FROM tdb_truth.facts JOIN tdb_truth.source_sets USING (dataset_id, source_set_id)
        WHERE until_revision IS NULL ORDER BY 1, 2, 3
    """
    assert tdb.query(facts).rows == tdb.query(facts_from_claims).rows
    patterns_from_facts = """
        SELECT dataset_id, pattern_id, sets, count(*) FROM (
            SELECT dataset_id, pattern_id, array_agg(source_set_id ORDER BY fact_number) AS sets
            FROM tdb_truth.facts WHERE until_revision IS NULL GROUP BY 1, 2, object_id
        ) AS objects GROUP BY 1, 2, 3 ORDER BY 1, 2
    """
    patterns = """
        SELECT dataset_id, pattern_id, source_sets, object_count FROM tdb_truth.vote_patterns
        ORDER BY 1, 2
    """
    assert tdb.query(patterns).rows == tdb.query(patterns_from_facts).rows


def test_rules_changed_back_and_forth_give_what_they_would_have_given_from_the_start():
    """The feeds mostly repeat themselves, and the two sets of rules prefer different values."""
    rules = {
        "one": {"compare": "exact", "missing": ["", "!"]},
        "other": {"compare": "text", "missing": ["", "?"]},
    }
    chance, feed, columns = random.Random(1), {}, "source, object, raw_value"
    for turn, replace in enumerate([False, True, False, True, False]):
        for pair in itertools.product("ab", range(60)):
            if pair not in feed or chance.random() < 0.3:
                feed[pair] = chance.choices("pQ?!", k=chance.choice([0, 1, 1, 1, 2]))
        rows = [(*pair, value) for pair, values in feed.items() for value in values]
        rows.append(("a", "turn", turn))  # A load without news would leave no record.
        for name, options in (rules | {"d": rules["one"]}).items():
            tdb.load_claims(rows, dataset=name, replace=replace, force=True, **options)
    for name in ("other", "one"):
        tdb.load_claims(dataset="d", **rules[name])
        assert claims("d", columns) == claims(name, columns)
