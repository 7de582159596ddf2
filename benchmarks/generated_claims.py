"""Random claims with known answers: crowds, copied feeds, correlated judges and labelling rules.

Each generator draws its own size and difficulty, and returns the claims and the truth.
"""

import numpy as np
import pandas
from numpy.random import Generator

Claims = tuple[pandas.DataFrame, pandas.DataFrame]


def tables(said: np.ndarray, speaks: np.ndarray, truth: np.ndarray, labels: bool = True) -> Claims:
    """`said` has a row for each source. Unless they are labels, no two objects share a value."""
    offset = np.arange(len(truth)) * (0 if labels else 100)
    source, item = np.nonzero(speaks)
    return (
        pandas.DataFrame(
            {"source": source, "object": item, "value": (said + offset)[source, item]}
        ),
        pandas.DataFrame({"object": range(len(truth)), "value": truth + offset}),
    )


def crowd(rng: Generator) -> Claims:
    """Workers with their own skills and biases, some of them spammers, on easy and hard items."""
    classes, workers = rng.choice([2, 2, 3, 5]), rng.choice([5, 10, 30, 100])
    items = rng.choice([200, 500])
    truth = rng.choice(classes, items, p=rng.dirichlet(np.full(classes, 4)))
    skill = rng.normal(rng.uniform(1, 2.2), 0.8, workers).clip(0)
    skill *= rng.random(workers) > rng.uniform(0, 0.3)
    ease = rng.lognormal(0, rng.uniform(0, 0.6), items)
    appeal = np.outer(skill, ease)[..., None] * np.eye(classes)[truth]
    appeal += rng.normal(0, rng.uniform(0, 1.2), (workers, 1, classes))
    appeal += rng.normal(0, rng.uniform(0, 0.5), (items, classes))
    zeal = np.log(rng.pareto(2, (workers, 1)) + 0.3) + rng.gumbel(size=(workers, items))
    speaks = (-zeal).argsort(0).argsort(0) < rng.choice([3, 5, 10, 20])
    return tables((appeal + rng.gumbel(size=appeal.shape)).argmax(2), speaks, truth)


def feeds(
    rng: Generator,
    *,
    labels: bool,
    copied: float,
    sources: int | None = None,
    fidelity: float | None = None,
) -> Claims:
    """Independent feeds, but for a share of them that copy one poor feed."""
    values = rng.choice([2, 3, 5]) if labels else 11
    sources, items = sources or rng.choice([6, 10, 20, 40]), rng.choice([100, 300])
    truth = rng.integers(values, size=items)
    accuracy = rng.uniform(0.6, 0.9, (sources, 1))
    accuracy[0] = rng.uniform(0.3, 0.6) if values > 2 else rng.uniform(0.5, 0.65)
    wrong = (truth + rng.integers(1, values, (sources, items))) % values
    said = np.where(rng.random((sources, items)) < accuracy, truth, wrong)
    copiers = round(sources * copied)
    copies = rng.random((copiers, items)) < (fidelity or rng.choice([0.8, 0.9, 1]))
    said[:copiers] = np.where(copies, said[0], said[:copiers])
    return tables(said, rng.random(said.shape) < rng.choice([0.6, 1]), truth, labels)


def judges(rng: Generator) -> Claims:
    """A few models under several prompts each. All are misled by the same features of an item."""
    classes, items = rng.choice([2, 2, 3, 4]), 300
    truth = rng.integers(classes, size=items)
    misleading = rng.normal(0, rng.uniform(0.3, 1.5), (items, classes))
    said = []
    for _ in range(rng.integers(3, 8)):
        view = rng.uniform(0.2, 2.2) * np.eye(classes)[truth] + rng.uniform(0.3, 1.5) * misleading
        view += rng.normal(0, rng.uniform(0.3, 1), view.shape) + rng.normal(0, 0.5, classes)
        for _ in range(rng.integers(1, 7)):
            prompted = view + rng.normal(0, 0.6, view.shape) + rng.normal(0, 0.3, classes)
            said.append(prompted.argmax(1))
    return tables(np.array(said), np.ones((len(said), items), bool), truth)


def rules(rng: Generator) -> Claims:
    """Each rule gives its one label, or keeps silent."""
    classes, count, items = rng.choice([2, 3]), rng.integers(6, 20), 500
    truth = rng.integers(classes, size=items)
    said = np.tile(np.arange(count)[:, None] % classes, items)
    reach = rng.uniform(0.1, 0.5, (count, 1))
    chance = np.where(said == truth, reach, reach * rng.uniform(0.05, 0.4, (count, 1)))
    return tables(said, rng.random(said.shape) < chance, truth)
