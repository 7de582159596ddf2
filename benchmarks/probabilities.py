"""Measure how well `probability` is calibrated, and how many errors `close_calls` puts first."""

from statistics import mean

import pandas as pd
from harness import arguments, heading, row, scratch_server

import tdb

PINS, DRAWS = 50, 3

# The tenth is of the answers whose truth is known. Any that the view lacks count as not found.
FIRST_TENTH = """
    WITH graded AS (
        SELECT object_id, is_right FROM tdb_truth.graded_facts WHERE dataset = %(d)s AND place = 1
    ),
    listed AS (
        SELECT is_right FROM tdb.close_calls INNER JOIN graded USING (object_id)
        WHERE dataset = %(d)s
        ORDER BY priority DESC, object_id
        LIMIT (SELECT count(*) / 10 FROM graded)
    )
    SELECT 10.0::float8 * (SELECT count(*) FROM listed WHERE NOT is_right) / count(*)
    FROM graded WHERE NOT is_right
"""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--method", default="auto")
    options = parser.parse_args()
    folders = sorted([*(options.data / "claims").iterdir(), *(options.data / "judges").iterdir()])
    rows = []
    with scratch_server():
        heading("set", "accuracy", "calibration error", f"with {PINS} pins", "errors first, times")
        for folder in folders:
            name = folder.name
            truth = pd.read_csv(folder / "truth.csv.gz", dtype=str, keep_default_na=False)
            tdb.load_claims(folder / "claims.csv.gz", dataset=name)
            tdb.load_truth(truth, dataset=name)
            tdb.iterate(name, method=options.method)
            [scores] = tdb.evaluate(name).dicts()
            [(lift,)] = tdb.query(FIRST_TENTH, {"d": name})
            pinned = []
            for seed in range(DRAWS):
                tdb.load_pins(truth.sample(PINS, random_state=seed), dataset=name, replace=True)
                pinned.append(tdb.evaluate(name).dicts()[0]["calibration_error"])
            rows.append((scores["accuracy"], scores["calibration_error"], mean(pinned), lift))
            row(name, *rows[-1])
    means = (mean(r[n] for r in rows) for n in range(3))
    row("mean; the last over sets above 80%", *means, mean(r[3] for r in rows if r[0] > 80))


if __name__ == "__main__":
    main()
