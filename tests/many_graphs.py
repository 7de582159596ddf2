"""Run a method's SQL on many small graphs at once."""

import json
from collections import defaultdict

from tdb.reproductions.solving import Method, solve, workspace


def random_claims(rng, sources=8, objects=8, values=4):
    sources, objects = rng.randint(1, sources), rng.randint(1, objects)
    density = rng.uniform(0.3, 1)
    claims = [
        (f"s{source}", f"o{item}", f"v{rng.randrange(values)}")
        for source in range(sources)
        for item in range(objects)
        if rng.random() < density
    ]
    return claims or [("s0", "o0", "v0")]


def solve_all(conn, graphs, method, **options):
    """For each list of claims: reliabilities, winners, iterations, and confidences."""
    sources, objects, facts = {}, {}, defaultdict(list)
    for graph, claims in enumerate(graphs):
        for source, item, value in claims:
            number = objects.setdefault((graph, item), len(objects))
            facts[graph, number, value].append(sources.setdefault((graph, source), len(sources)))
    source_names, object_names = [name for _, name in sources], [name for _, name in objects]
    values, rows = defaultdict(list), []
    for (graph, item, value), backers in sorted(facts.items()):
        values[item].append(value)
        rows.append([graph, item, len(values[item]), sorted(backers)])
    columns = ["graph", "object_id", "fact_number", "sources"]
    results = [{"reliability": {}, "winners": defaultdict(list), "confidence": {}} for _ in graphs]
    with workspace(conn) as work:
        work.execute(
            """
            CREATE TEMPORARY TABLE input_fact AS
            SELECT * FROM json_to_recordset(%s)
                AS fact (graph integer, object_id integer, fact_number integer, sources integer[]);
            CREATE TEMPORARY TABLE input_source AS
            SELECT DISTINCT graph, unnest(sources) AS origin_id
            FROM input_fact
            """,
            [json.dumps([dict(zip(columns, row, strict=True)) for row in rows])],
        )
        solve(work, Method(method, **options))
        for graph, source, history in work.execute(
            "SELECT graph, origin_id, history FROM result_source"
        ):
            results[graph]["reliability"][source_names[source]] = history[-1]
            results[graph]["iterations"] = len(history)
        for graph, item, number, rank, confidence in work.execute(
            "SELECT graph, object_id, fact_number, rank, confidence FROM result_fact ORDER BY 3"
        ):
            value = values[item][number - 1]
            results[graph]["confidence"][object_names[item], value] = confidence
            if rank == 1:
                results[graph]["winners"][object_names[item]].append(value)
    return results
