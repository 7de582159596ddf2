"""`tdb iterate`, `show` and `evaluate`, and the views behind them."""

import json
import re
import threading
from datetime import date

import psycopg
import pytest

import tdb
from tdb.truth import methods

FIGURE_1 = [
    ("1", "Brazil", "Rio"), ("2", "Brazil", "Brasilia"), ("3", "Brazil", "Brasilia"),
    ("4", "Brazil", "Brasilia"), ("1", "Australia", "Sydney"), ("4", "Australia", "Sydney"),
    ("2", "Australia", "Canberra"), ("3", "Australia", "Canberra"),
]  # fmt: skip


def rows(query):
    return list(tdb.query(query))


def answers():
    return dict(rows("SELECT object, value FROM tdb.truths"))


def reliabilities():
    return dict(rows("SELECT source, reliability FROM tdb.reliability"))


@pytest.fixture
def capitals(db):
    tdb.load_claims(FIGURE_1, dataset="d")


def test_the_views_show_the_papers_example(capitals, cli):
    assert (
        "plurality-a converged in 3 iterations"
        in cli("iterate", "d", "--method", "plurality-a").stderr
    )
    shown = cli("show", "truths", "d", "--format", "csv").stdout.splitlines()
    assert [",".join(line.split(",")[:9]) for line in shown] == [
        "object,attribute,value,confidence,margin,tied,supporters,runner_up,pinned",
        "Australia,,Canberra,2.0,1.5,False,2,Sydney,False",
        "Brazil,,Brasilia,2.5,2.5,False,3,Rio,False",
    ]
    assert reliabilities() == {"1": 0, "2": 1, "3": 1, "4": 0.5}
    assert rows("SELECT reliability FROM tdb.iterations WHERE iteration = 1 ORDER BY source") == [
        (0.25,), (0.75,), (0.75,), (0.75,),
    ]  # fmt: skip
    assert rows("SELECT source, reliability FROM tdb.votes WHERE value = 'Sydney' ORDER BY 1") == [
        ("1", 0), ("4", 0.5),
    ]  # fmt: skip
    for view, count in {"facts": 4, "reliability": 4, "runs": 1, "iterations": 12}.items():
        assert len(json.loads(cli("show", view, "d", "--format", "json").stdout)) == count
    assert rows("SELECT sources, objects, claims, stale FROM tdb.datasets") == [(4, 2, 8, False)]


def test_the_limit_on_iterations_is_not_convergence_and_ties_show(capitals):
    run = tdb.iterate("d", max_iterations=1)
    assert (run.converged, run.objects, run.contested, run.ties) == (False, 2, 2, 1)
    assert "had not converged" in str(run)
    assert rows("SELECT value, runner_up, margin FROM tdb.truths WHERE tied") == [
        ("Canberra", "Sydney", 0)
    ]
    assert rows("SELECT rank FROM tdb.facts WHERE object = 'Australia'") == [(1,), (1,)]


def test_unrelated_objects_stop_only_the_papers_rule_early(db):
    tdb.load_claims([*FIGURE_1, *(("x", f"o{n}", "v") for n in range(2000))], dataset="d")
    assert tdb.iterate("d", method="plurality-a", epsilon=0.001).iterations == 2
    assert tdb.iterate("d", epsilon=0).iterations == 3


def test_unchallenged_claims_earn_a_vendor_nothing(db):
    claims = [("vendor", f"own{n}", "v") for n in range(2000)] + [("hermit", "far", "v")]
    for n in range(100):
        claims += [("vendor", f"o{n}", "wrong"), ("a", f"o{n}", "right")]
        claims += [("b", f"o{n}", "right")] * (n >= 20) + [
            ("b", f"p{n}", "b"),
            ("a", f"p{n}", "a"),
        ] * (n < 20)
    tdb.load_claims(claims, dataset="d")
    tdb.iterate("d", method="plurality-c")
    assert answers()["o0"] == "wrong"

    tdb.iterate("d", method="plurality")
    assert (answers()["o0"], answers()["own0"], answers()["far"]) == ("right", "v", "v")
    assert (reliabilities()["vendor"], reliabilities()["hermit"]) == (0, None)
    assert rows(
        "SELECT claims, overlapping_claims, contested_claims FROM tdb.reliability "
        "WHERE source = 'vendor'"
    ) == [(2100, 100, 100)]


def test_a_silent_source_scores_zero(capitals):
    tdb.load_claims([("silent", "Brazil", "")], dataset="d")
    tdb.iterate("d", method="borda-c")
    assert reliabilities() == {"1": 0, "2": 1, "3": 1, "4": 0.5, "silent": 0}


def test_a_vanishing_score_counts_as_none(capitals):
    tdb.iterate("d", scores=[1e300, 1e-300])
    assert reliabilities() == {"1": 0, "2": 1, "3": 1, "4": 0.5}


def test_a_source_can_be_good_on_one_attribute_and_bad_on_another(db):
    claims = [("a", "last", "gate", "a"), ("b", "last", "gate", "b")]
    claims += [("a", "last", "time", "a"), ("b", "last", "time", "b")]
    for n in range(3):
        claims += [(s, f"o{n}", "gate", v) for s, v in zip("abc", "xyx", strict=True)]
        claims += [(s, f"o{n}", "time", v) for s, v in zip("abc", "yxx", strict=True)]
    tdb.load_claims(claims, dataset="d")
    assert tdb.iterate("d").ties == 2
    assert tdb.iterate("d", per_attribute=True).ties == 0
    assert rows("SELECT attribute, value FROM tdb.truths WHERE object = 'last' ORDER BY 1") == [
        ("gate", "a"), ("time", "b"),
    ]  # fmt: skip
    assert rows(
        "SELECT attribute, reliability FROM tdb.votes "
        "WHERE source = 'a' AND object = 'o0' ORDER BY 1"
    ) == [("gate", 1), ("time", 0)]


@pytest.mark.parametrize(
    "method", ["plurality", "voting", "truthfinder", "sums", "investment", "accu"]
)
def test_priors_decide_what_the_claims_cannot(db, tmp_path, method):
    tdb.load_claims([("a", "o", "x"), ("\xe9", "o", "y")], dataset="d")
    (priors := tmp_path / "priors.csv").write_bytes(
        "Source;Reliability\na;0,2\ne\u0301;90%\nc;\n".encode()
    )
    assert tdb.iterate("d", method=method, priors=priors).ties == 0
    assert answers() == {"o": "y"}


def test_every_method_copes_with_a_silent_source_and_no_trust_in_anyone(capitals, conn):
    tdb.load_claims([("5", "Brazil", "")], dataset="d")
    tdb.load_truth([("Brazil", "Brasilia")], dataset="d")
    scored = tdb.evaluate("d", method="all", priors={1: 0, "2": 0}, max_iterations=2).dicts()
    assert {row["method"]: row["recall"] for row in scored} == dict.fromkeys(
        methods.names(conn), 100
    )


def test_a_pin_wins_informs_the_reliabilities_and_is_not_scored(capitals):
    tdb.load_truth([("Brazil", "Rio"), ("Australia", "Canberra")], dataset="d")
    tdb.load_pins([("Brazil", "Rio")], dataset="d")
    tdb.iterate("d")
    assert answers() == {"Brazil": "Rio", "Australia": "Sydney"}
    assert reliabilities() == {"1": 1, "2": 0, "3": 0, "4": 0.5}
    [score] = tdb.evaluate("d").dicts()
    assert (score["objects"], score["accuracy"]) == (1, 0)


def test_a_pin_contests_a_lone_claim(db):
    tdb.load_claims([("a", "o", "x")], dataset="d")
    tdb.load_pins([("o", "y")], dataset="d")
    assert tdb.iterate("d").contested == 1
    assert rows("SELECT contested_claims, reliability FROM tdb.reliability") == [(1, 0)]


def test_evaluate_counts_as_the_paper_does_and_publishes_nothing(capitals):
    tdb.load_truth([("Brazil", "Brasilia"), ("Australia", "Canberra")], dataset="d")
    tdb.iterate("d", method="borda-a")
    scores = {method: figures[:6] for method, *figures in tdb.evaluate("d", method="all")}
    assert scores["voting"] == pytest.approx([75, 200 / 3, 75, 100, 200 / 3, 2])
    assert scores["auto"] == scores["plurality"] == [100, 100, 100, 100, 100, 2]
    assert tdb.evaluate("d").rows[0][:7] == ("borda-a", 100, 100, 100, 100, 100, 2)
    assert rows("SELECT method FROM tdb.runs") == [("borda-a",)]
    assert [method for method, *_ in tdb.evaluate("d", method="all", scores=[3, 1])] == [
        "plurality", "plurality-a", "plurality-c", "borda-a", "borda-c",
    ]  # fmt: skip


def test_results_outlast_later_loads_and_changes_compare_two_runs(capitals, cli):
    tdb.iterate("d")
    before = rows("SELECT * FROM tdb.votes ORDER BY 2, 6")
    assert rows("SELECT * FROM tdb.changes") == []
    update = [(s, "Australia", "Perth") for s in "23"] + [(s, "Brazil", "BRASILIA") for s in "23"]
    tdb.load_claims([*update, ("2", "Peru", "Lima")], dataset="d")
    assert rows("SELECT * FROM tdb.votes ORDER BY 2, 6") == before
    assert rows("SELECT stale FROM tdb.datasets") == [(True,)]
    assert "claims have changed" in cli("show", "truths", "d").stderr

    tdb.iterate("d")
    assert rows("SELECT object, old_value, new_value FROM tdb.changes ORDER BY 1") == [
        ("Australia", "Canberra", "Perth"), ("Peru", None, "Lima"),
    ]  # fmt: skip


def test_old_runs_keep_their_reliabilities_but_not_their_ranks(capitals):
    runs = [tdb.iterate("d", max_iterations=limit).run_id for limit in (1, 2, 3)]
    kept = "SELECT DISTINCT run_id FROM {} ORDER BY 1"
    assert rows(kept.format("tdb_truth.run_patterns")) == [(runs[-1],)]
    assert rows(kept.format("tdb.reliability_history")) == [(run,) for run in runs]
    tdb.load_pins([("Brazil", "Salvador")], dataset="d")
    tdb.iterate("d")
    tdb.drop_dataset("d")
    for table in ("run_patterns", "run_objects", "run_added_facts", "former_answers"):
        assert rows(kept.format(f"tdb_truth.{table}")) == []


def test_an_interrupted_run_leaves_nothing_and_blocks_no_reader(capitals, conn):
    tdb.iterate("d")
    conn.execute("SET lock_timeout = '1s'")

    def interrupt(*_):
        assert conn.execute("SELECT method FROM tdb.datasets").fetchall() == [("auto",)]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tdb.iterate("d", method="sums", watch=interrupt)
    assert rows("SELECT method FROM tdb.runs") == [("auto",)]


def test_a_dashboard_sees_old_answers_or_new_ones(db):
    def refresh(value):
        tdb.load_claims([("a", f"o{n}", value) for n in range(200)], dataset="d", replace=True)
        tdb.iterate("d")

    refresh("v0")
    writer = threading.Thread(target=lambda: [refresh(f"v{day}") for day in range(1, 4)])
    seen = set()
    with psycopg.connect(db, autocommit=True, options="-c lock_timeout=1") as dashboard:
        writer.start()
        while writer.is_alive():
            query = "SELECT count(*), count(DISTINCT (value, run_id)) FROM tdb.truths"
            seen.update(dashboard.execute(query))
    assert seen == {(200, 1)}
    assert answers()["o0"] == "v3"


def test_filtering_a_view_by_dataset_and_object_uses_indexes(db):
    tdb.load_claims([(s, f"o{n}", s) for s in "ab" for n in range(5000)], dataset="d")
    tdb.iterate("d")
    tdb.iterate("d")
    for view in ("truths", "facts", "votes", "changes"):
        plan = str(rows(f"EXPLAIN SELECT * FROM tdb.{view} WHERE dataset = 'd' AND object = 'o7'"))
        assert "Seq Scan on facts" not in plan
        assert "Seq Scan on objects" not in plan


def test_filtering_a_view_by_dataset_reads_no_other_datasets_objects(capitals):
    tdb.load_claims(FIGURE_1, dataset="it's 100%")
    tdb.iterate("it's 100%")
    for view in ("truths", "facts", "votes", "changes", "truth_history", "claims"):
        plan = str(rows(f"EXPLAIN SELECT * FROM tdb.{view} WHERE dataset = 'it''s 100%'"))
        assert set(re.findall(r" on [a-z_]+_(\d) ", plan)) == {"2"}, view


def test_a_run_creates_no_relation(capitals, conn):
    tdb.load_pins([("Brazil", "Salvador")], dataset="d")
    with conn.transaction():
        for method in methods.names(conn):
            conn.execute("CALL tdb.iterate('d', %s)", [method])
        created = "SELECT n_tup_ins FROM pg_stat_xact_sys_tables WHERE relname = 'pg_class'"
        assert conn.execute(created).fetchall() == [(0,)]


def test_a_step_can_be_called_alone(capitals):
    step = """
        SELECT tdb_truth.sf_step(
            tdb_truth.graph_of_votes('d'), tdb_truth.find_method('plurality'), '{1, 1, 1, 1}'
        )
    """
    assert rows(step) == [([0.25, 0.75, 0.75, 0.75],)]


def test_losers_are_ranked_with_their_ties(db):
    said = dict(zip("abcdefghij", "wwwwxxyyzv", strict=True))
    tdb.load_claims([(source, "o", value) for source, value in said.items()], dataset="d")
    tdb.iterate("d", method="voting")
    assert dict(rows("SELECT value, rank FROM tdb.facts")) == {
        "w": 1,
        "x": 2,
        "y": 2,
        "v": 4,
        "z": 4,
    }
    assert rows("SELECT runner_up, margin FROM tdb.truths") == [("x", 2)]


def test_no_time_zone_moves_a_date(conn):
    tdb.load_claims([(source, "o", "2024-02-01") for source in "ab"], dataset="d")
    tdb.iterate("d")
    conn.execute("SET timezone = 'America/Los_Angeles'")
    for view in ("truths", "facts"):
        assert conn.execute(f"SELECT value_date FROM tdb.{view}").fetchall() == [
            (date(2024, 2, 1),)
        ]


def test_a_mistake_gets_its_cause(capitals, cli):
    for command, cause in {
        "iterate other": "no dataset",
        "iterate d --method best": "Choose from plurality",
        "iterate d --epsilon -1": "--epsilon",
        "iterate d --max-iterations 0": "--max-iterations",
        "iterate d --scores 1,2": "never rise",
        "iterate d --scores 1,x": "numbers and commas",
        "iterate d --scores 2,1 --method sums": "no scoring rule",
        "show truths d": "no results yet",
        "show truths": "Name a dataset",
        "show answers d": "Choose from",
        "iterate d --method Plurality_A": "Did you mean plurality-a?",
        "iterate d --method quantity": "no method",
        "iterate d --trust nobody": "not a source",
        "iterate d --half-life 7d": "--time",
        "iterate d --half-life soon": "as in 7d",
        "iterate d --half-life 7": "as in 7d",
        "iterate d --half-life=-7d": "as in 7d",
        "iterate d --epsilon nan": "--epsilon",
        "iterate d --scores inf,1": "never rise",
        "evaluate d": "tdb load truth",
    }.items():
        result = cli(*command.split())
        assert (result.exit_code, cause in result.stderr) == (1, True), command


def test_bad_priors_are_refused(capitals):
    for priors, cause in [({"9": 0.5}, "not a source"), ({"1": 90}, "not a reliability")]:
        with pytest.raises(tdb.TdbError, match=cause):
            tdb.iterate("d", priors=priors)


def test_a_sample_does_not_depend_on_the_order_of_loading(db):
    claims = [
        (s, f"o{n}", f"v{n % 7}" if s != "c" else f"w{n}") for n in range(2500) for s in "abc"
    ]
    drawn = """
        SELECT key, objects
        FROM unnest(tdb_truth.count_values(tdb_truth.find_dataset('{}'), '{{1}}')) ORDER BY key
    """
    tdb.load_claims(claims, dataset="forward")
    tdb.load_claims(claims[::-1], dataset="backward")
    assert 1000 < len(rows(drawn.format("forward"))) < 1500
    assert rows(drawn.format("forward")) == rows(drawn.format("backward"))
