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
BASELINES = ["voting", "plurality"]
SUMMARY = ("Vote", "`plurality`", "`auto`", "Worst against the vote", "Within 3 points", "It chose")


def accuracy(dataset: str, method: str) -> float:
    return float(tdb.evaluate(dataset, method=method).dicts()[0]["accuracy"])


def scores(claims: generated.Claims, methods: list[str]) -> tuple[str, list[float]]:
    """What auto chooses, and the accuracy of these methods and then of auto."""
    tdb.load_claims(claims[0], dataset="generated", compare="exact")
    tdb.load_truth(claims[1], dataset="generated")
    chosen = tdb.iterate("generated").chosen_method
    found = [accuracy("generated", method) for method in methods]
    found.append(tdb.evaluate("generated").dicts()[0]["accuracy"])
    tdb.drop_dataset("generated")
    return chosen, found


def summarise(kind: str, results: Iterable[tuple[str, list[float]]]) -> None:
    chosen, found = zip(*results, strict=True)
    row(
        kind,
        *(f"{mean(column):.1f}" for column in zip(*found, strict=True)),
        f"{min(auto - vote for vote, _, auto in found):+.1f}",
        f"{mean(auto >= vote - 3 for vote, _, auto in found):.1%}",
        ", ".join(f"{name} {count}" for name, count in Counter(chosen).most_common()),
    )


def on_generated(draws: int) -> None:
    heading("Generated", *SUMMARY)
    for seed, (kind, draw) in enumerate(KINDS.items(), start=200):
        rng = np.random.default_rng(seed)
        summarise(kind, (scores(draw(rng), BASELINES) for _ in range(draws)))


def among_many_sources() -> None:
    heading("45% exact copies", "Sources", "Vote", "`auto`")
    for labels, sources in product([False, True], [200, 1000]):
        rng = np.random.default_rng(1)
        claims = generated.feeds(rng, labels=labels, copied=0.45, sources=sources, fidelity=1)
        row("Labels" if labels else "Other values", sources, *scores(claims, ["voting"])[1])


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
            results.append(scores((claims[asked], known), BASELINES))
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
