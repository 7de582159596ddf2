"""Fit the networks of sql/search/rank/weights.sql to examples. Needs the extra `models`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Weights = dict[str, list[float]]
"""For each feature and for `constant`: its direct weight, then its weights in the raising units,
then those in the lowering ones."""

# The loss is (1 - share ** power) / power, which tends to the cross-entropy as the power nears 0.
# It is bounded, so a relevant source that nothing could predict does not pull at the weights.
_POWER = 0.1
_EPOCHS = 30
_BATCH = 64
# Each weight costs every search some time. So a fit pays a penalty for the size of its weights,
# and near its end sets those to 0 that are still smaller than this.
_SMALLEST = 0.05

_HEADER = """\
-- The ranker's weights, by the names of the features in features.sql. ranking.sql says how they
-- combine. tdb.search.training writes this file.
-- noqa: disable=LT05
"""


class Example(NamedTuple):
    """A claim's candidate sources: each feature's values by its name, and which are relevant."""

    features: Mapping[str, Floats]
    relevant: NDArray[np.bool_]
    weight: float = 1.0  # How much the claim counts in a fit.

    def matrix(self, names: Sequence[str]) -> Floats:
        """A row for each source."""
        return np.stack([self.features[name] for name in names], axis=1)


def log_odds(sums: Any) -> Any:
    """A network's output from the weighted sums of its units, for NumPy and torch alike."""
    units, half = sums[..., 1:].clip(0), sums.shape[-1] // 2
    return sums[..., 0] + units[..., :half].sum(-1) - units[..., half:].sum(-1)


def scores(network: Weights, example: Example) -> Floats:
    """The log-odds that the database would give each row of an example."""
    names = [name for name in network if name != "constant"]
    sums = example.matrix(names) @ np.array([network[name] for name in names])
    return np.asarray(log_odds(sums + network["constant"]), np.float32)


def answer_of(ranking: Weights, example: Example) -> Example:
    """The best source's row for the network "answer". It is relevant if any of the best ten is."""
    ranked = scores(ranking, example)
    features = {name: values[[ranked.argmax()]] for name, values in example.features.items()}
    features["top_score"] = ranked.max(keepdims=True)
    features["rivals"] = np.log(np.exp(ranked - ranked.max()).sum(keepdims=True))
    found = example.relevant[np.argsort(-ranked)[:10]].any(keepdims=True)
    return Example(features, np.asarray(found), example.weight)


def fit_ranking(examples: Sequence[Example], units: int) -> Weights:
    """The network "source". It raises the relevant sources' share of their claim's odds."""

    def loss(outputs: Any, relevant: Any, claim: Any) -> Any:
        def per_claim(values: Any) -> Any:
            return values.new_zeros(_BATCH).index_add(0, claim, values)[claim]

        # Measured from each claim's best output, the odds can neither overflow nor all be 0.
        best = outputs.new_full([_BATCH], -np.inf).scatter_reduce(0, claim, outputs, "amax")
        outputs = outputs - best[claim].detach()
        shares = outputs - per_claim(outputs.exp()).log()
        return (1 - (_POWER * shares).exp()) / _POWER * relevant / per_claim(relevant)

    answerable = [example for example in examples if example.weight and example.relevant.any()]
    return _fit(answerable, units, loss, penalty=1e-3)


def fit_answer(ranking: Weights, examples: Sequence[Example], units: int) -> Weights:
    """The network "answer". The cross-entropy makes its output a calibrated probability."""
    from torch.nn.functional import binary_cross_entropy_with_logits

    def loss(outputs: Any, relevant: Any, _: Any) -> Any:
        return binary_cross_entropy_with_logits(outputs, relevant, reduction="none")

    return _fit([answer_of(ranking, example) for example in examples], units, loss, penalty=3e-4)


def _fit(
    examples: Sequence[Example], units: int, loss: Callable[[Any, Any, Any], Any], penalty: float
) -> Weights:
    """A network with this many units of each sign, which lowers the sum of its rows' losses."""
    import torch

    columns = {
        name: np.concatenate([example.features[name] for example in examples])
        for name in examples[0].features
    }
    names = [name for name in columns if np.ptp(columns[name]) > 0]  # Words alone have no cosine.
    mean = np.array([columns[name].mean() for name in names])
    scale = np.array([columns[name].std() for name in names])

    def batch(members: Sequence[Example]) -> tuple[Any, ...]:
        sizes = torch.tensor([len(example.relevant) for example in members])
        rows = np.concatenate([(example.matrix(names) - mean) / scale for example in members])
        relevant = np.concatenate([example.relevant for example in members])
        claim = torch.repeat_interleave(sizes)
        weight = torch.tensor([example.weight for example in members])[claim]
        return torch.tensor(rows), torch.tensor(relevant).float(), claim, weight

    torch.manual_seed(0)
    shuffled = torch.randperm(len(examples)).split(_BATCH)
    batches = [batch([examples[n] for n in members]) for members in shuffled]
    layer = torch.nn.Linear(len(names), 1 + 2 * units)
    optimiser = torch.optim.Adam(layer.parameters(), lr=0.03, weight_decay=penalty / 4)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _EPOCHS)
    kept = torch.ones_like(layer.weight, dtype=torch.bool)
    for epoch in range(_EPOCHS):
        if epoch == _EPOCHS * 3 // 4:
            kept = layer.weight.abs() >= _SMALLEST
        for n in torch.randperm(len(batches)):
            rows, relevant, claim, weight = batches[n]
            losses = loss(log_odds(rows @ (layer.weight * kept).T + layer.bias), relevant, claim)
            optimiser.zero_grad()
            ((weight * losses).sum() / _BATCH + penalty * layer.weight.abs().sum()).backward()
            optimiser.step()
        schedule.step()

    weights = (layer.weight * kept).detach().numpy() / scale
    constant = layer.bias.detach().numpy() - weights @ mean
    used = {name: row.tolist() for name, row in zip(names, weights.T, strict=True) if row.any()}
    return {"constant": constant.tolist(), **used}


def as_sql(modes: Mapping[str, Mapping[str, Weights]]) -> str:
    """The text of weights.sql, for each mode's networks by their names."""

    def number(weight: float) -> str:
        return f"{round(weight, 3) + 0:g}"  # Adding 0 turns -0.0 into 0.0.

    def array(weights: list[float]) -> str:
        return "{" + ", ".join(map(number, weights)) + "}"

    rows = ",\n".join(
        f"        ('{mode}', '{network}', '{feature}', {number(direct)}, "
        f"'{array(units[: len(units) // 2])}', '{array(units[len(units) // 2 :])}')"
        for mode, networks in modes.items()
        for network, weights in networks.items()
        for feature, (direct, *units) in weights.items()
    )
    calls = "".join(f"CALL tdb_wiki.write_scores('{mode}');\n" for mode in modes)
    return f"""{_HEADER}
CREATE OR REPLACE VIEW tdb_wiki.ranking_weights AS
SELECT w.mode, w.network, w.feature, w.direct::float8, w.raising::float8[], w.lowering::float8[]
FROM (
    VALUES
{rows}
) AS w (mode, network, feature, direct, raising, lowering);

{calls}"""
