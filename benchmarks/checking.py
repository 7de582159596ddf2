"""The verdicts of `tdb check` on the test parts of the labelled claims, and what a claim costs.

Needs the extra `models`, and about 10 minutes of CPU time. With --cache, the times mean nothing.
"""

import csv
import math
import tempfile
import time
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import labelled_claims
from harness import heading, row
from labelled_claims import RIGHT

import tdb


def judged(args, claims):
    """Each claim's label, verdict and probability."""
    with tempfile.TemporaryDirectory() as folder:
        with (file := Path(folder, "claims.csv")).open("w", encoding="utf-8", newline="") as out:
            csv.writer(out).writerows([("id", "claim"), *enumerate(each.claim for each in claims)])
        rows = tdb.check(file=file, corpus=claims[0].corpus, judge=args.judge, db=args.db).dicts()
    return [
        (claim.label, *combined(list(sentences)))
        for claim, (_, sentences) in zip(claims, groupby(rows, itemgetter("claim_id")), strict=True)
    ]


def combined(sentences):
    """A claim of several sentences may disagree if one does, and agrees if all do."""
    chances = {
        verdict: [each["probability"] for each in sentences if each["verdict"] == verdict]
        for verdict in RIGHT.values()
    }
    if chances["may disagree"]:
        return "may disagree", max(chances["may disagree"])
    if len(chances["agrees"]) == len(sentences):
        return "agrees", math.prod(chances["agrees"])
    return "not settled", None


def figures(results):
    n = Counter((label, verdict) for label, verdict, _ in results)
    labels = Counter(label for label, *_ in results)
    verifiable = labels["true"] + labels["false"]
    found = {
        "Right": share(n["true", "agrees"] + n["false", "may disagree"], verifiable),
        "Wrong": share(n["false", "agrees"] + n["true", "may disagree"], verifiable),
    }
    for label, verdict in RIGHT.items():
        for among, counted in (("verifiable", RIGHT), ("all", labels)):
            given = sum(n[each, verdict] for each in counted)
            found[f"Precision of `{verdict}`, {among}"] = share(n[label, verdict], given)
    for label in ("unsettled", "absent"):
        found[f"Abstains, {label}"] = share(n[label, "not settled"], labels[label])
    return found | {"Calibration error, points": calibration_error(results)}


def calibration_error(results):
    """How far the probabilities are from the share that is right, in bands of five points."""
    gaps, given = Counter(), 0
    for label, verdict, probability in results:
        if probability:
            gaps[int(20 * probability)] += probability - (RIGHT.get(label) == verdict)
            given += 1
    return f"{100 * sum(map(abs, gaps.values())) / given:.1f}" if given else ""


def share(part, whole):
    return f"{part / whole:.0%} ({part} of {whole})" if whole else ""


def main():
    parser = labelled_claims.parser(__doc__)
    parser.add_argument("--least", type=float, default=0, help="drop less probable verdicts")
    args = parser.parse_args()
    results, seconds = {}, {}
    labelled_claims.prepare(args)
    for name, claims in labelled_claims.sample(args, "test").items():
        started = time.process_time()
        results[name] = [
            (label, verdict, chance)
            if (chance or 0) >= args.least
            else (label, "not settled", None)
            for label, verdict, chance in judged(args, claims)
        ]
        seconds[name] = time.process_time() - started
    results["all"] = [each for of_set in results.values() for each in of_set]
    seconds["all"] = sum(seconds.values())
    columns = [figures(each) for each in results.values()]
    heading("", *results)
    for name in columns[0]:
        row(name, *(column[name] for column in columns))
    row("Python's CPU seconds a claim", *(seconds[name] / len(results[name]) for name in results))


if __name__ == "__main__":
    main()
