"""Learn the weights that decide a verdict, from the fitting parts of the labelled claims.

Writes `driver/checking/weights.json`, and prints how much each feature helps on held-out articles.
Needs the extra `models`, and about 10 minutes of CPU time.
"""

import json
from pathlib import Path

import labelled_claims
import numpy as np
from harness import heading, row
from labelled_claims import RIGHT
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, cross_val_predict

from tdb.checking import cross_encoders, features, judging
from tdb.checking.deciding import SIDES
from tdb.checking.verdicts import Checker, Claim
from tdb.db import connect

WEIGHTS = Path(__file__).parents[1] / "driver/checking/weights.json"


def heard(args):
    """Each claim, with its dossier and what the judge made of it."""
    labelled_claims.prepare(args)
    models = cross_encoders.load(args.judge)
    with connect(args.db) as conn:
        for claims in labelled_claims.sample(args, "fit").values():
            checker = Checker(conn, claims[0].corpus, args.judge)
            for claim in claims:
                dossier = checker.dossier(Claim(claim.claim))
                yield claim, dossier, judging.hear(dossier, models)


def fit(verdict, cases):
    """The weights for one side, from the cases that lean to it and meet no objection."""
    cases = [
        (claim, features.of(dossier, hearing))
        for claim, dossier, hearing in cases
        if hearing.alone
        and SIDES[hearing.side] == verdict
        and not features.objection(dossier, hearing)
    ]
    names = list(cases[0][1])
    known = np.array([[each[name] for name in names] for _, each in cases], float)
    right = [RIGHT.get(claim.label) == verdict for claim, _ in cases]
    articles = [claim.article for claim, _ in cases]

    def loss(columns):
        chances = cross_val_predict(
            LogisticRegression(max_iter=500), columns, right, groups=articles, cv=GroupKFold(),
            method="predict_proba",
        )  # fmt: skip
        return log_loss(right, chances, normalize=False)

    model = LogisticRegression(max_iter=500).fit(known, right)
    heading(f"`{verdict}`, {len(cases)} claims", "Weight", "Log loss that it saves")
    for n, name in enumerate(names):
        row(name, model.coef_[0, n], loss(np.delete(known, n, axis=1)) - loss(known))
    weights = zip(["intercept", *names], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 3) for name, weight in weights}


def write(cases):
    weights = {verdict: fit(verdict, cases) for verdict in SIDES}
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write(list(heard(labelled_claims.parser(__doc__).parse_args())))
