"""Try `auto` on generated claims, and on small panels of real judges."""

from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from statistics import mean

import generated_claims as generated
import numpy as np
import pandas
from harness import arguments, heading, row, scratch_server

import tdb

KINDS = {
    "Crowds": generated.crowd,
    "Independent feeds": lambda rng: generated.feeds(rng, labels=False, copied=0),
    "Copied feeds": lambda rng: generated.feeds(rng, labels=False, copied=rng.uniform(0.25, 0.6)),
    "Copied labels": lambda rng: generated.feeds(rng, labels=True, copied=rng.uniform(0.25, 0.6)),
    "Correlated judges": generated.judges,
    "Labelling rules": generated.rules,
}
SUMMARY = ("Vote", "`auto`", "Worst against the vote", "Within 3 points", "It chose")


def accuracy_of_a_vote(claims: pandas.DataFrame, truth: pandas.DataFrame) -> float:
    """A tie of k values that holds the right one earns 1/k, as in `tdb evaluate`."""
    votes = claims.groupby(["object", "value"]).size()
    winners = votes[votes == votes.groupby("object").transform("max")].reset_index()
    graded = winners.merge(truth, on="object", suffixes=("", "_true"))
    credits = (graded["value"] == graded["value_true"]).groupby(graded["object"]).mean()
    return float(100 * credits.mean())


def scores(claims: pandas.DataFrame, truth: pandas.DataFrame) -> tuple[str, float, float]:
    """What auto chooses, the accuracy of a vote, and that of auto."""
    tdb.load_claims(claims, dataset="generated", compare="exact")
    tdb.load_truth(truth, dataset="generated")
    chosen = tdb.iterate("generated").chosen_method
    accuracy = tdb.evaluate("generated").dicts()[0]["accuracy"]
    tdb.drop_dataset("generated")
    return chosen, accuracy_of_a_vote(claims, truth), accuracy


def summarise(kind: str, results: Iterable[tuple[str, float, float]]) -> None:
    chosen, votes, autos = zip(*results, strict=True)
    leads = [auto - vote for auto, vote in zip(autos, votes, strict=True)]
    row(
        kind,
        mean(votes),
        mean(autos),
        f"{min(leads):+.1f}",
        f"{mean(lead >= -3 for lead in leads):.1%}",
        ", ".join(f"{name} {count}" for name, count in Counter(chosen).most_common()),
    )


def on_generated(draws: int) -> None:
    heading("Generated", *SUMMARY)
    for seed, (kind, draw) in enumerate(KINDS.items(), start=200):
        rng = np.random.default_rng(seed)
        summarise(kind, (scores(*draw(rng)) for _ in range(draws)))


def among_many_sources() -> None:
    heading("45% exact copies", "Sources", "Vote", "`auto`")
    for labels, sources in product([False, True], [200, 1000]):
        rng = np.random.default_rng(1)
        claims = generated.feeds(rng, labels=labels, copied=0.45, sources=sources, fidelity=1)
        row("Labels" if labels else "Other values", sources, *scores(*claims)[1:])


def on_panels(data: Path, draws: int) -> None:
    """Most people ask a few judges, not thirty. Each panel answers up to 1,000 items."""
    heading("Panels of 3 to 7", *SUMMARY)
    rng = np.random.default_rng(302)
    results = []
    for name in ("llmbar", "llmjudge"):
        claims, truth = (
            pandas.read_csv(data / "judges" / name / f"{part}.csv.gz")
            for part in ("claims", "truth")
        )
        for draw in range(draws):
            panel = rng.choice(claims["source"].unique(), 3 + draw % 5, replace=False)
            known = truth.sample(min(len(truth), 1000), random_state=rng)
            asked = claims["source"].isin(panel) & claims["object"].isin(known["object"])
            results.append(scores(claims[asked], known))
        summarise(name, results[-draws:])
    summarise("both", results)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--draws", type=int, default=8, help="generated datasets of each kind")
    parser.add_argument("--panels", type=int, default=100, help="panels from each set of judges")
    options = parser.parse_args()
    with scratch_server():
        if options.panels:
            on_panels(options.data, options.panels)
        if options.draws:
            on_generated(options.draws)
            among_many_sources()


if __name__ == "__main__":
    main()
