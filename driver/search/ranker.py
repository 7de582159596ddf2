"""Fit the weights of sql/search/rank/weights.sql to examples. Needs the extra `models`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Weights = dict[str, list[float]]
"""For each feature and for `constant`, its weight in each unit."""

# The loss is (1 - share ** power) / power, which tends to the cross-entropy as the power nears 0.
# It is bounded, so a relevant source that nothing could predict does not pull at the weights.
_POWER = 0.2

_HEADER = """\
-- The ranker's weights, by the names of the features in features.sql. ranking.sql says how they
-- combine. tdb.search.training writes this file.
-- noqa: disable=LT05
"""


class Example(NamedTuple):
    """A claim's candidate sources: each feature's values by its name, and which are relevant."""

    features: Mapping[str, Floats]
    relevant: NDArray[np.bool_]

    def matrix(self, names: Sequence[str]) -> Floats:
        """A row for each source."""
        return np.stack([self.features[name] for name in names], axis=1)


class Ranker(NamedTuple):
    """The weights of one mode of search."""

    ranking: Weights  # The direct sum, then the raising units, then the lowering ones.
    tests: dict[str, dict[str, float]]  # For each test of a good match, each feature's weight.


def log_odds(sums: Any) -> Any:
    """Sources' scores from the weighted sums of each unit, for NumPy and torch alike."""
    units, half = sums[..., 1:].clip(0), sums.shape[-1] // 2
    return sums[..., 0] + units[..., :half].sum(-1) - units[..., half:].sum(-1)


def scores(ranking: Weights, example: Example) -> Floats:
    """What the database would give an example's sources."""
    names = [name for name in ranking if name != "constant"]
    sums = example.matrix(names) @ np.array([ranking[name] for name in names])
    return np.asarray(log_odds(sums + ranking["constant"]), np.float32)


def fit_ranking(
    examples: Sequence[Example], names: Sequence[str], units: int, epochs: int = 20, batch: int = 64
) -> Weights:
    """Raise the relevant sources' share of a softmax, with this many units of each sign."""
    import torch
    from sklearn.preprocessing import StandardScaler

    examples = [example for example in examples if example.relevant.any()]
    # A lexical search has no cosines.
    names = [name for name in names if np.ptp(_column(examples, name)) > 0]
    scaler = StandardScaler().fit(np.concatenate([example.matrix(names) for example in examples]))

    def padded(arrays: list[NDArray[Any]]) -> Any:
        tensors = [torch.tensor(array, dtype=torch.float32) for array in arrays]
        return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True)

    x = padded([(example.matrix(names) - scaler.mean_) / scaler.scale_ for example in examples])
    targets = padded([example.relevant / example.relevant.sum() for example in examples])
    padding = padded([np.ones_like(example.relevant) for example in examples]) == 0

    torch.manual_seed(0)
    layer = torch.nn.Linear(len(names), 1 + 2 * units)
    optimiser = torch.optim.Adam(layer.parameters(), lr=0.03, weight_decay=3e-3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, epochs)
    for _ in range(epochs):
        for rows in torch.randperm(len(examples)).split(batch):
            logs = log_odds(layer(x[rows])).masked_fill(padding[rows], -1e4).log_softmax(dim=1)
            losses = (1 - (_POWER * logs).exp()) / _POWER
            optimiser.zero_grad()
            (losses * targets[rows]).sum(dim=1).mean().backward()
            optimiser.step()
        schedule.step()

    weights = layer.weight.detach().numpy() / scaler.scale_
    constant = layer.bias.detach().numpy() - weights @ scaler.mean_
    constant[0] = 0  # It would add the same to every source.
    return {"constant": constant.tolist(), **dict(zip(names, weights.T.tolist(), strict=True))}


def fit_test(
    examples: Sequence[Example], passes: Sequence[bool], names: Collection[str], kept: float
) -> dict[str, float]:
    """A logistic regression on features of the claim. Its constant lets a share `kept` pass.

    No kind of resemblance may count against a match, so a feature that would is dropped.
    """
    from sklearn.linear_model import LogisticRegression

    names = list(names)
    x = np.array([example.matrix(names)[0] for example in examples])
    weights = LogisticRegression(max_iter=1000).fit(x, passes).coef_[0]
    if weights.min() <= 0:
        names.pop(weights.argmin())
        return fit_test(examples, passes, names, kept)
    constant = -np.quantile(x[np.array(passes)] @ weights, 1 - kept)
    return {"constant": float(constant), **dict(zip(names, weights.tolist(), strict=True))}


def as_sql(rankers: Mapping[str, Ranker]) -> str:
    """The text of weights.sql, for each mode's ranker."""

    def array(weights: list[float]) -> str:
        return "{" + ", ".join(f"{weight:.3f}" for weight in weights) + "}"

    ranking = ",\n".join(
        f"    ('{mode}', '{name}', {direct:.3f}, '{array(units[: len(units) // 2])}', "
        f"'{array(units[len(units) // 2 :])}')"
        for mode, ranker in rankers.items()
        for name, (direct, *units) in ranker.ranking.items()
    )
    tests = ",\n".join(
        f"    ('{mode}', '{test}', '{name}', {weight:.3f})"
        for mode, ranker in rankers.items()
        for test, weights in ranker.tests.items()
        for name, weight in weights.items()
    )
    calls = "".join(f"CALL tdb_wiki.write_scores('{mode}');\n" for mode in rankers)
    return f"""{_HEADER}
CREATE OR REPLACE VIEW tdb_wiki.ranking_weights AS
SELECT w.mode, w.feature, w.direct::float8, w.raising::float8[], w.lowering::float8[]
FROM (
    VALUES
{ranking}
) AS w (mode, feature, direct, raising, lowering);

CREATE OR REPLACE VIEW tdb_wiki.match_weights AS
SELECT w.mode, w.test, w.feature, w.weight::float8
FROM (
    VALUES
{tests}
) AS w (mode, test, feature, weight);

{calls}"""


def _column(examples: Sequence[Example], name: str) -> Floats:
    return np.concatenate([example.features[name] for example in examples])
