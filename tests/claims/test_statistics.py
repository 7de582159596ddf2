"""What the planner knows after a load."""

import re

import tdb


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
