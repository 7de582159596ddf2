"""Measure what 50 random pins teach, by the accuracy on the objects that were not pinned."""

from pathlib import Path
from statistics import mean

import pandas as pd
from harness import arguments, heading, row, scratch_server

import tdb

PINS = 50


def gains(folder: Path, draws: int, objects: int | None) -> list[float]:
    """The accuracy of the vote, and that of `auto` without pins and with them."""
    name = folder.name
    claims, truth = (
        pd.read_csv(folder / f"{part}.csv.gz", dtype=str, keep_default_na=False)
        for part in ("claims", "truth")
    )
    claims = claims[claims["object"].isin(claims["object"].unique()[:objects])]
    truth = truth[truth["object"].isin(claims["object"])]
    tdb.load_claims(claims, dataset=name, compare="exact")
    tdb.load_truth(truth, dataset=name)
    scores = [accuracy(name, method) for method in ("voting", "auto")]
    tdb.iterate(name)
    firsts = tdb.query(
        "SELECT object, value FROM tdb.facts WHERE dataset = %s AND rank = 1", [name]
    )
    graded = firsts.to_pandas().merge(truth, on="object")
    credits = (graded["value_x"] == graded["value_y"]).groupby(graded["object"]).mean()

    changes = []
    for seed in range(draws):
        pins = truth.sample(PINS, random_state=seed)
        tdb.load_pins(pins, dataset=name, replace=True)
        changes.append(accuracy(name, "auto") - 100 * credits.drop(pins["object"]).mean())
    tdb.drop_dataset(name)
    return [*scores, scores[1] + mean(changes), mean(changes)]


def accuracy(dataset: str, method: str) -> float:
    return float(tdb.evaluate(dataset, method=method).dicts()[0]["accuracy"])


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--objects", type=int, help="use only the first so many of each set")
    parser.add_argument(
        "--sets", nargs="+", default=["judges/*", "claims/duck"], help="folders within the data"
    )
    options = parser.parse_args()
    rows = []
    with scratch_server():
        heading("set", "Vote", "`auto`", f"With {PINS} pins", "Gain")
        for pattern in options.sets:
            for folder in sorted(options.data.glob(pattern)):
                rows.append(gains(folder, options.draws, options.objects))
                row(folder.name, *rows[-1])
    row("mean", *map(mean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
