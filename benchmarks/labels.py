"""Score `auto` on real labels, without pins and with 50: its accuracy, its probabilities, and how
many of its errors `close_calls` puts first."""

from pathlib import Path
from statistics import mean

import pandas as pd
from harness import arguments, heading, row, scratch_server

import tdb

PINS = 50
SETS = ["claims/*", "judges/*", "more/judges/*"]
COLUMNS = (
    "Vote", "`plurality`", "`auto`", f"With {PINS} pins",
    "Calibration error", f"With {PINS} pins", "Errors first, times",
)  # fmt: skip

# A tie of k values that holds the right one earns 1/k.
CREDITS = """
    SELECT object, avg(is_right::integer)::float8 FROM tdb_truth.graded_facts
    WHERE dataset = %(d)s AND rank = 1
    GROUP BY object
"""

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


def scores(dataset: str, method: str | None = None) -> dict[str, float]:
    return tdb.evaluate(dataset, method=method).dicts()[0]


def measure(folder: Path, draws: int, objects: int | None) -> list[float]:
    name = folder.name
    claims, truth = (
        pd.read_csv(folder / f"{part}.csv.gz", dtype=str, keep_default_na=False)
        for part in ("claims", "truth")
    )
    claims = claims[claims["object"].isin(claims["object"].unique()[:objects])]
    truth = truth[truth["object"].isin(claims["object"])]
    tdb.load_claims(claims, dataset=name, compare="exact")
    tdb.load_truth(truth, dataset=name)
    baselines = [scores(name, method)["accuracy"] for method in ("voting", "plurality")]
    tdb.iterate(name)
    auto = scores(name)
    [(lift,)] = tdb.query(FIRST_TENTH, {"d": name})
    credits = pd.Series(dict(tdb.query(CREDITS, {"d": name})))

    # Each draw is compared with the run without pins on the same objects, those not pinned.
    gains, errors = [], []
    for seed in range(draws if len(claims) < 100_000 else min(draws, 3)):
        pins = truth.sample(PINS, random_state=seed)
        tdb.load_pins(pins, dataset=name, replace=True)
        taught = scores(name, "auto")
        gains.append(taught["accuracy"] - 100 * credits.drop(pins["object"]).mean())
        errors.append(taught["calibration_error"])
    tdb.drop_dataset(name)
    accuracies = [*baselines, auto["accuracy"], auto["accuracy"] + mean(gains)]
    return [*accuracies, auto["calibration_error"], mean(errors), lift]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--draws", type=int, default=20, help="3 at most from 100,000 claims on")
    parser.add_argument("--objects", type=int, help="use only the first so many of each set")
    parser.add_argument("--sets", nargs="+", default=SETS, help="folders within the data")
    options = parser.parse_args()
    with scratch_server():
        for pattern in options.sets:
            heading(pattern, *COLUMNS)
            rows = []
            for folder in sorted(options.data.glob(pattern)):
                rows.append(measure(folder, options.draws, options.objects))
                row(folder.name, *rows[-1])
            row("mean", *map(mean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
