"""S&F in exact fractions, written straight from the paper's definitions."""

from fractions import Fraction


def solve(claims, method, scores=None, max_iterations=100):
    """Reliabilities, each object's winners and the iteration count, for (source, object, value)."""
    objects = {}
    for source, item, value in claims:
        objects.setdefault(item, {}).setdefault(value, []).append(source)
    most = max(map(len, objects.values()))
    if scores is None:
        scores = list(range(most - 1, 0, -1)) or [1] if method.startswith("borda") else [1]
    points = [Fraction(score, scores[0]) for score in scores] + [0] * most

    counted = [
        facts
        for facts in objects.values()
        if method != "plurality" or sum(map(len, facts.values())) > 1
    ]
    attainable = {
        source: sum(
            method.endswith("-a") or any(source in side for side in facts.values())
            for facts in counted
        )
        for source, _, _ in claims
    }
    reliability = {source: 1 if count else None for source, count in attainable.items()}

    def confidences(facts):
        return {value: sum(reliability[s] or 0 for s in side) for value, side in facts.items()}

    iterations = 0
    while True:
        iterations += 1
        earned = dict.fromkeys(reliability, Fraction(0))
        for facts in counted:
            confidence = confidences(facts)
            order = sorted(confidence.values(), reverse=True)
            for value, side in facts.items():
                first, tied = order.index(confidence[value]), order.count(confidence[value])
                for source in side:
                    earned[source] += Fraction(sum(points[first : first + tied]), tied)
        new = {s: earned[s] / count if count else None for s, count in attainable.items()}
        if new == reliability or iterations == max_iterations:
            winners = {item: _best(confidences(facts)) for item, facts in objects.items()}
            return new, winners, iterations
        reliability = new


def _best(confidence):
    return sorted(value for value, c in confidence.items() if c == max(confidence.values()))
