"""The verdicts of `tdb check` on the test parts of the labelled claims, and what a claim costs.

Needs the extra `models`, and about 15 minutes of CPU time. With --cache, the times mean nothing.
"""

import time
from collections import Counter

import labelled_claims
from harness import heading, row
from labelled_claims import RIGHT

from tdb.checking.verdicts import Claim


def judged(checkers, claims):
    """Each claim's label, verdict and probability."""
    verdicts = checkers[claims[0].corpus].verdicts(Claim(each.claim) for each in claims)
    return [
        (claim.label, verdict.verdict, verdict.probability)
        for claim, verdict in zip(claims, verdicts, strict=True)
    ]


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
    args = labelled_claims.parser(__doc__).parse_args()
    results, seconds = {}, {}
    with labelled_claims.checkers(args) as checkers:
        for name, claims in labelled_claims.sample(args, "test").items():
            started = time.process_time()
            results[name] = judged(checkers, claims)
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
