"""CALL tdb.iterate, the settings that a dataset remembers, --trust, and claims that have aged."""

import json
from datetime import timedelta

import psycopg
import pytest

import tdb

CLAIMS = [(s, f"o{n}", "few" if s == "c" else "most") for s in "abc" for n in range(3)]


def rows(query):
    return list(tdb.query(query))


def answers():
    return dict(rows("SELECT concat_ws('.', object, attribute), value FROM tdb.truths"))


def reliabilities():
    return dict(rows("SELECT source, reliability FROM tdb.reliability"))


def settings():
    [(method, written)] = rows("SELECT method, settings FROM tdb.runs WHERE is_current")
    return {"method": method, **json.loads(written)}


def load_dated(*claims):
    columns = ("source", "object", "value", "time")
    given = [dict(zip(columns, claim.split(), strict=True)) for claim in claims]
    tdb.load_claims(given, dataset="d", time="time")


def test_sql_runs_twice_in_the_callers_transaction_and_leaves_its_settings(conn):
    tdb.load_claims(CLAIMS, dataset="d")
    shown = "SELECT name, setting FROM pg_settings WHERE name !~ 'plpgsql'"
    with conn.transaction(force_rollback=True):
        conn.execute("CREATE TEMP TABLE candidate (mine text); SET LOCAL work_mem = '5MB'")
        before = conn.execute(shown).fetchall()
        conn.execute("CALL tdb.iterate('d')")
        conn.execute("CALL tdb.iterate('d', method => 'borda-a', trust => '{c}')")
        assert conn.execute("SELECT DISTINCT value FROM tdb.truths").fetchall() == [("few",)]
        assert conn.execute(shown).fetchall() == before
    assert rows("SELECT * FROM tdb.runs") == []


def test_only_a_role_that_was_granted_it_may_iterate(reader, conn):
    tdb.load_claims(CLAIMS, dataset="d")
    with psycopg.connect(reader, autocommit=True) as login:
        login.execute("SET default_transaction_read_only = off")
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            login.execute("CALL tdb.iterate('d')")
        conn.execute(f'GRANT EXECUTE ON PROCEDURE tdb.iterate TO "{login.info.user}"')
        login.execute("CALL tdb.iterate('d')")
    assert answers()["o0"] == "most"


def test_a_dataset_remembers_its_settings_until_told_otherwise(db, cli):
    tdb.load_claims(CLAIMS, dataset="d")
    assert "auto chose plurality: too few objects" in cli("iterate", "d").stderr
    tdb.iterate("d", scores=[2, 1], per_attribute=True, priors={"a": 0.5}, trust="c")
    asked = settings()
    assert (asked["method"], asked["scores"], asked["trust"]) == ("plurality", [2, 1], ["c"])
    cli("iterate", "d")
    assert settings() == asked

    # Scores belong to the method that they were given for.
    cli("iterate", "d", "--method", "sums", "--no-per-attribute")
    now = settings()
    assert ("scores" in now, now["per_attribute"], now["priors"]) == (False, False, True)
    assert answers()["o0"] == "few"
    cli("iterate", "d", "--trust", "")
    assert answers()["o0"] == "most"
    cli("iterate", "d", "--defaults")
    assert (settings()["method"], settings()["priors"]) == ("auto", False)


def test_a_remembered_source_may_be_dropped(db, cli):
    tdb.load_claims(CLAIMS, dataset="d")
    tdb.iterate("d", trust="c")
    tdb.drop_source("c", dataset="d")
    assert "It is ignored" in cli("iterate", "d").stderr
    assert (answers()["o0"], reliabilities()) == ("most", {"a": 1, "b": 1})


@pytest.mark.parametrize("method", ["auto", "sums", "one-coin"])
def test_trusted_sources_decide_by_their_own_majority_and_rate_the_rest(db, method):
    said = {"split": "xxyyyyy", "agreed": "xxxyyyy", "level": "xy-yyyz", "unseen": "---xyyy"}
    claims = [
        (source, item, value)
        for item, values in said.items()
        for source, value in zip(["e1", "e2", "e3", *"abcd"], values, strict=True)
        if value != "-"
    ]
    tdb.load_claims(claims, dataset="d", compare="exact")
    tdb.iterate("d", method=method, trust=["e1", "e2", "e3"])
    assert answers() == {"split": "x", "agreed": "x", "level": "y", "unseen": "y"}
    assert reliabilities()["e2"] > reliabilities()["b"]
    assert rows("SELECT object FROM tdb.truths WHERE pinned OR margin < 0") == []


def test_trust_may_cover_one_attribute_and_yields_to_a_pin(db):
    claims = [(s, item, a, v) for s, item, v in CLAIMS for a in ("size", "a=b")]
    tdb.load_claims(claims, dataset="d")
    tdb.load_pins([("o1", "a=b", "most")], dataset="d")
    tdb.iterate("d", trust={"a=b": "c"})
    assert [answers()[key] for key in ("o0.a=b", "o1.a=b", "o0.size")] == ["few", "most", "most"]


@pytest.mark.parametrize("method", ["auto", "voting", "accu"])
def test_silent_feeds_do_not_outvote_one_that_saw_the_value_change(db, method):
    load_dated(*(f"{source} ceo Ann 2019-03-01" for source in ("a", "b", "live")))
    load_dated("live ceo Bob 2026-03-01")
    tdb.iterate("d", method=method)
    assert answers() == {"ceo": "Bob"}
    assert rows("SELECT source, weight FROM tdb.votes ORDER BY 1") == [
        ("a", 0), ("b", 0), ("live", 1),
    ]  # fmt: skip
    assert rows("SELECT contested_claims FROM tdb.reliability WHERE source = 'live'") == [(0,)]
    assert reliabilities()["live"] > 0.8


def test_the_last_feed_to_arrive_does_not_win_with_a_typo(db):
    for day in (1, 2, 3):
        names = {"a": "Ann", "b": "Ann", "c": "Anm" if day == 3 else "Ann"}
        load_dated(*(f"{s} ceo {names[s]} 2026-03-0{day}T07:0{n}" for n, s in enumerate(names)))
        tdb.iterate("d")
        assert answers() == {"ceo": "Ann"}
        assert rows("SELECT DISTINCT extract(DAY FROM last_seen) FROM tdb.reliability") == [(day,)]


def test_a_half_life_lets_newer_claims_count_for_more(db):
    load_dated("a o old 2026-03-01", "b o old 2026-03-08", "c o new 2026-03-15")
    tdb.iterate("d")
    assert answers() == {"o": "old"}
    tdb.iterate("d", half_life=timedelta(days=7))
    assert answers() == {"o": "new"}
    assert rows("SELECT weight FROM tdb.votes ORDER BY source") == [(0.25,), (0.5,), (1,)]
    tdb.iterate("d", half_life="0")
    assert answers() == {"o": "old"}


def test_trusted_sources_that_disagree_leave_doubt(db):
    said = {"x": "ppq", "y": "ppp"}
    claims = [(s, o, "Tone", v) for o in said for s, v in zip("abc", said[o], strict=True)]
    tdb.load_claims(claims, dataset="d")
    run = tdb.iterate("d", trust=["a", "tone=b", "c"])
    assert "With --trust a, c, Tone=a, Tone=b, Tone=c, which later runs repeat" in str(run)
    probabilities = dict(rows("SELECT object, probability FROM tdb.truths"))
    assert probabilities == pytest.approx({"x": 2 / 3, "y": 1})


def test_trust_is_a_rule_and_defaults_removes_only_what_the_option_wrote(db):
    tdb.load_claims([(s.replace("c", "c, Inc"), *rest) for s, *rest in CLAIMS], dataset="d")
    trust = "SELECT value, reason FROM tdb.rules WHERE rule = 'trust'"
    tdb.iterate("d", trust="c, Inc")
    assert (rows(trust), answers()["o0"]) == ([('["c, Inc"]', "Set by --trust.")], "few")
    tdb.iterate("d", defaults=True)
    assert (rows(trust), answers()["o0"]) == ([], "most")

    tdb.query("""CALL tdb.set_rule('d', 'trust', '["c, Inc"]')""")
    assert "--trust" not in str(tdb.iterate("d", defaults=True))
    assert (settings()["trust"], answers()["o0"]) == (["c, Inc"], "few")


def test_an_option_that_is_only_evaluated_writes_no_rule(db):
    tdb.load_claims(CLAIMS, dataset="d")
    tdb.load_truth([("o0", "few")], dataset="d")
    assert tdb.evaluate("d", trust="c").dicts()[0]["accuracy"] == 100
    assert rows("SELECT value FROM tdb.rules WHERE rule = 'trust'") == []
