"""The S&F paper's methods, under its names and with its settings."""

from tdb.reproductions.solving import Method

SF_METHODS = {"PlA": "plurality-a", "PlC": "plurality-c", "BoA": "borda-a", "BoC": "borda-c"}
RIVALS = {
    "TF": "truthfinder",
    "H&A": "hubs-authorities",
    "Sums": "sums",
    "Usums": "unbounded-sums",
    "AL": "average-log",
    "Inv": "investment",
    "PInv": "pooled-investment",
}
METHODS = SF_METHODS | {"Voting": "voting"} | RIVALS

EPSILON, MAX_ITERATIONS = 0.001, 30
STOPPING = {"epsilon": EPSILON, "max_iterations": MAX_ITERATIONS}
"""Algorithm 1's rule. The paper states no other, so it serves for every method."""


def method(label: str) -> Method:
    """A method under the paper's stopping rule. The Investments keep their 20 iterations."""
    return Method(METHODS[label], EPSILON, None if label in ("Inv", "PInv") else MAX_ITERATIONS)
