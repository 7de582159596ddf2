"""Accuracy on claims that have times: polls, restaurant listings, and Flight by its days."""

import pandas
from harness import arguments, heading, row, scratch_server

import tdb


def score(dataset: str, column: str, **options: object) -> float:
    return float(tdb.evaluate(dataset, **options).dicts()[0][column])


def main() -> None:
    data = arguments(__doc__).parse_args().data
    with scratch_server():
        for name in ("polls", "restaurants"):
            tdb.load_claims(data / "dated" / name / "claims.csv.gz", dataset=name, time="time")
            tdb.load_truth(data / "dated" / name / "truth.csv.gz", dataset=name)

        polls, results = (
            pandas.read_csv(data / "dated/polls" / f"{part}.csv.gz").groupby("object")["value"]
            for part in ("claims", "truth")
        )
        heading("polls", "Mean absolute error")
        row("The median of all polls", (polls.median() - results.first()).abs().mean())
        row("`auto`", score("polls", "mean_absolute_error"))
        row("`auto --half-life 7d`", score("polls", "mean_absolute_error", half_life="7d"))

        heading("restaurants", "Accuracy")
        for method in ("voting", "plurality", "auto"):
            row(f"`{method}`", score("restaurants", "accuracy", method=method))

        flight = pandas.read_csv(data / "claims/flight/claims.csv.gz", dtype=str, na_filter=False)
        flight["day"] = flight["object"].str[:10]
        heading("Flight", "Accuracy")
        for name, time in {"Without times": None, "With days as times": "day"}.items():
            tdb.load_claims(flight, dataset=name, compare="exact", time=time)
            tdb.load_truth(data / "claims/flight/truth.csv.gz", dataset=name)
            row(name, score(name, "accuracy"))


if __name__ == "__main__":
    main()
