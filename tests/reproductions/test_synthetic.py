"""The generator, `tdb generate`, Figures 2 and 3 and Table IV."""

import json
from collections import Counter
from statistics import mean

import numpy as np
import pytest

import tdb
from tdb import sql
from tdb.reproductions import synthetic
from tdb.reproductions.solving import workspace


def claims(dataset):
    rows = tdb.query("SELECT dataset, source, object, value FROM tdb.claims")
    return {row[1:] for row in rows if row[0] == dataset}


def test_a_generated_dataset_is_as_the_printed_rows_say(conn):
    sources = tdb.generate("made", sources=40, objects=400, facts=3).dicts()
    truth = dict(
        conn.execute("""
            SELECT objects.name, gold.value
            FROM tdb_truth.gold JOIN tdb_truth.objects USING (dataset_id, object_id)
        """).fetchall()
    )
    made = claims("made")
    assert Counter(s for s, _, _ in made) == {s["source"]: s["claims"] for s in sources}
    assert Counter(s for s, o, v in made if truth[o] == v) == Counter(
        {s["source"]: s["correct"] for s in sources}
    )
    assert all(abs(s["accuracy"] - s["probability"]) < 2 / s["claims"] ** 0.5 for s in sources)
    # Each value is true, and each wrong one is chosen, about equally often.
    mistakes = Counter((truth[o], v) for _, o, v in made if truth[o] != v)
    assert len(mistakes) == 6
    assert max(mistakes.values()) < 1.4 * min(mistakes.values())
    assert tdb.evaluate("made").dicts()[0]["accuracy"] > 80


def test_the_seed_decides_the_claims(cli):
    for name, seed in {"one": 1, "same": 1, "other": 2}.items():
        assert cli("generate", name, "--seed", seed).exit_code == 0
    assert claims("one") == claims("same") != claims("other")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["real"], "Dataset 'real' exists"),
        (["new", "--facts=1"], "--facts is 1"),
        (["new", f"--seed={2**70}"], "--seed is"),
        (["new", "--sources=100000", "--objects=100000"], "Sources times objects"),
    ],
)
def test_a_refusal_changes_no_data(cli, args, message):
    tdb.load_claims([("a", "x", "1")], dataset="real")
    result = cli("generate", *args)
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert tdb.query("SELECT dataset, source FROM tdb.claims").rows == [("real", "a")]


@pytest.mark.slow
def test_aiming_at_a_point_gives_the_graphs_that_free_drawing_would(conn):
    steps = sql.queries("reproductions/generator")
    settings = {**synthetic.SIZE, "graphs": 400, "seed": 0, "points": [12, 42, 67]}
    with workspace(conn) as work:
        work.execute(steps["prepare"] + steps["sources_by_reliability"], settings)
        drawn = work.execute("""
            SELECT point, sum(correct), avg(claims)::float8, avg(probability)
            FROM drawn_source GROUP BY point, graph
        """).fetchall()
    assert Counter(point for point, *_ in drawn) == {12: 400, 42: 400, 67: 400}
    assert {total - point for point, total, *_ in drawn} == {-2, -1, 0, 1, 2}

    rng = np.random.default_rng(0)
    spoken, probability = rng.integers(1, 11, (99_000, 10)), rng.integers(1, 10, (99_000, 10)) / 10
    totals = rng.binomial(spoken, probability).sum(axis=1)
    free = {n: (spoken[totals == n].mean(), probability[totals == n].mean()) for n in range(40, 45)}
    at_42 = [graph[1:] for graph in drawn if graph[0] == 42]
    assert abs(mean(value - free[total][0] for total, value, _ in at_42)) < 0.12
    assert abs(mean(value - free[total][1] for total, _, value in at_42)) < 0.012


def test_table_4_is_near_the_paper_and_records_what_it_ran_on(db):
    cells = tdb.reproduce("sf-table-4", graphs=100, seed=5).table.cells
    assert len(cells) == 60
    assert mean(abs(cell.measured - cell.published) for cell in cells) < 0.04
    [(seed, settings, hashes)] = tdb.query(
        "SELECT DISTINCT seed, settings, data_hashes FROM tdb.reproductions"
    )
    assert (seed, json.loads(settings)["graphs"], len(json.loads(hashes)["graphs"])) == (5, 100, 64)


def test_figure_2_is_drawn_and_csi_rises(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads(cli("reproduce", "sf-figure-2", "--graphs=2", "--format=json").stdout)
    csi = {x: [cell["measured"] for cell in cells if cell["row"] == x] for x in ("12", "67")}
    assert len(csi["12"]) == 12
    assert max(csi["12"]) < 50 < 80 < min(csi["67"])
    assert {cell["published"] for cell in cells} == {None}
    assert (tmp_path / "sf-figure-2.png").read_bytes().startswith(b"\x89PNG")


def test_figure_3_shows_plurality_exact_where_sources_are_reliable(db, tmp_path):
    result = tdb.reproduce("sf-figure-3", graphs=2, figure=tmp_path / "three.svg")
    at_67 = {cell.column: cell.measured for cell in result.table.cells if cell.row == "67"}
    assert max(at_67["PlA"], at_67["PlC"]) < 1e-9 < 0.02 < min(at_67["BoA"], at_67["TF"])
    assert "<!-- PInv -->" in result.figure.read_text()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--graphs=0", "--graphs is 0"),
        ("--figure=two.doc", "End its name with .png"),
        ("--figure=nowhere/two.png", "There is no folder nowhere"),
    ],
)
def test_a_bad_option_is_refused_before_the_work(cli, option, message):
    result = cli("reproduce", "sf-figure-2", option)
    assert (result.exit_code, message in result.stderr) == (1, True)
