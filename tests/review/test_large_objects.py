"""An object on which thousands of sources each give another number."""

import tdb
from tdb import sql
from tdb.truth import datasets


def rows_handled(plan):
    removed = sum(count for name, count in plan.items() if name.startswith("Rows Removed"))
    own = (plan["Actual Rows"] + removed) * plan["Actual Loops"]
    return own + sum(map(rows_handled, plan.get("Plans", [])))


def test_explain_handles_each_vote_a_few_times(conn):
    votes = 2000
    tdb.load_claims([(f"s{n}", "o", 100 + n / 1000) for n in range(votes)], dataset="d")
    tdb.iterate("d")
    assert {row["raw_value"] for row in tdb.explain("d", "o").dicts()} >= {"100.001", "101.999"}

    asked = datasets.published(conn, "d")._asdict()
    [([explained],)] = conn.execute(
        "EXPLAIN (ANALYZE, FORMAT json) " + sql.queries("truth/review")["explain"],
        asked | {"dataset": "d", "object": "o", "attribute": None},
    )
    assert rows_handled(explained["Plan"]) < 100 * votes
