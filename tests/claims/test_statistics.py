"""What the planner knows after a load."""

import re
from itertools import product

from psycopg.sql import SQL

import tdb
from tdb.loaders.claims.dataset import Dataset


def load(name, objects):
    rows = [(s, f"o{n}", a, n % 7) for s in "abc" for n in range(objects) for a in "xy"]
    return tdb.load_claims(rows, dataset=name).added


def estimate(conn, query):
    return conn.execute(f"EXPLAIN (FORMAT JSON) {query}").fetchone()[0][0]["Plan"]["Plan Rows"]


def test_a_view_is_estimated_near_its_size_among_several_datasets(conn):
    for name in ("d", "e", "f"):
        claims = load(name, 500)
        for view in ("claims", "observations"):
            query = f"SELECT source, object FROM tdb.{view} WHERE dataset = '{name}'"
            assert claims / 30 < estimate(conn, query) < claims * 30


def test_only_a_load_that_adds_much_visits_the_other_datasets(conn):
    def objects_known():
        query = "SELECT reltuples FROM pg_class WHERE oid = 'tdb_truth.objects'::regclass"
        return conn.execute(query).fetchone()[0]

    load("d", 100)
    load("e", 5)
    assert objects_known() == 200
    load("e", 100)
    assert objects_known() == 400


def test_a_filter_by_name_leaves_out_the_objects_of_other_datasets(conn):
    for name in ("d", "e"):
        load(name, 5)
    for view in ("claims", "observations", "contradictions", "known_answers"):
        plan = conn.execute(f"EXPLAIN SELECT * FROM tdb.{view} WHERE dataset = 'e'").fetchall()
        assert set(re.findall(r" on (objects_\d)", str(plan))) == {"objects_2"}


def rows_handled(node):
    own = node["Actual Loops"] * (node["Actual Rows"] + node.get("Rows Removed by Join Filter", 0))
    return own + sum(map(rows_handled, node.get("Plans", ())))


def test_no_view_pairs_every_source_or_attribute_with_every_claim(conn):
    shapes = {"few": (3, 50, 1), "sources": (1000, 600, 1), "attributes": (5, 2, 300)}
    for name, (sources, objects, attributes) in shapes.items():
        pairs = list(product(range(objects), range(attributes)))
        rows = [((7 * o + n) % sources, o, a, n % 2) for o, a in pairs for n in range(3)]
        tdb.load_claims(rows, dataset=name)
        tdb.iterate(name, per_attribute=True)
    for view, name in product(("claims", "observations", "votes"), ("sources", "attributes")):
        query = f"EXPLAIN (ANALYZE, FORMAT JSON) SELECT * FROM tdb.{view} WHERE dataset = '{name}'"
        plan = conn.execute(query).fetchone()[0][0]["Plan"]
        assert plan["Actual Rows"] == 1800
        assert rows_handled(plan) < 50 * 1800, (view, name)


def test_a_datasets_first_answers_are_joined_without_loops(db, monkeypatch):
    """The planner takes them for one row, and a loop would read them all for each."""
    plans, run = [], Dataset.run

    def explain_and_run(dataset, name, /, **params):
        if name == "answers.match_facts":
            query = SQL("EXPLAIN ") + dataset.statement(name)
            plans.append(str(dataset.conn.execute(query, {"dataset_id": dataset.id}).fetchall()))
        return run(dataset, name, **params)

    monkeypatch.setattr(Dataset, "run", explain_and_run)
    for name in ("d", "e"):
        tdb.load_claims([("a", n, n) for n in range(2000)], dataset=name, tolerance="0.5")
        tdb.load_truth([(n, n + 0.25) for n in range(2000)], dataset=name)
    assert ["Nested Loop" in plan for plan in plans] == [False, False]
