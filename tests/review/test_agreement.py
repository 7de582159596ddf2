"""Krippendorff's alpha, against the package of that name."""

import krippendorff
import numpy as np
import pytest

import tdb


def ratings(seed, draw):
    """Five raters and 60 items. Half the cells are empty, so some items have one rating or none."""
    rng = np.random.default_rng(seed)
    table = draw(rng).astype(float)
    table[rng.random(table.shape) < 0.5] = np.nan
    return table


def claims(table, attribute, spelling):
    return [
        (f"s{rater}", f"o{item}", attribute, spelling(value))
        for (rater, item), value in np.ndenumerate(table)
        if not np.isnan(value)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_alpha_is_nominal_for_labels_and_interval_for_quantities(db, seed):
    kinds = ratings(seed, lambda rng: rng.integers(3, size=60) + (rng.random((5, 60)) < 0.3))
    sizes = ratings(seed, lambda rng: rng.normal(rng.uniform(0, 9, 60), 1, (5, 60)).round(1))
    tdb.load_claims(claims(kinds, "kind", "v{}".format) + claims(sizes, "size", str), dataset="d")
    tdb.iterate("d")

    def expected(table, level):
        alpha = krippendorff.alpha(table, level_of_measurement=level)
        return pytest.approx(alpha), ((~np.isnan(table)).sum(axis=0) > 1).sum(), 5, level

    assert tdb.show("agreement", "d").rows == [
        ("kind", *expected(kinds, "nominal")),
        ("size", *expected(sizes, "interval")),
    ]


def test_alpha_needs_no_run_and_is_null_where_all_give_one_value(db):
    same = [(source, item, "same", "yes") for source in "ab" for item in "xy"]
    tdb.load_claims([*same, ("c", "z", "same", "no"), ("a", "x", "lone", "yes")], dataset="d")
    assert tdb.show("agreement", "d").rows == [("same", None, 2, 2, "nominal")]
