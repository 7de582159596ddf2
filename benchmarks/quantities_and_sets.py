"""Score quantities against the median and sets against a majority, and time both."""

import random
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, mean

import pandas as pd
from harness import arguments, command, heading, row, scratch_server, seconds

import tdb

DRAWS = 3


def read(file: Path) -> pd.DataFrame:
    return pd.read_csv(file, dtype={"source": str, "object": str}, keep_default_na=False)


def folders(data: Path, kind: str) -> list[Path]:
    """The sets that tdb was tuned on, and then those in `more`."""
    return sorted(data.glob(f"{kind}/*")) + sorted(data.glob(f"more/{kind}/*"))


def score(dataset: str, **options: str) -> dict[str, float]:
    return tdb.evaluate(dataset, **options).dicts()[0]


def quantity_row(folder: Path) -> list[float]:
    name = folder.name
    claims, truth = read(folder / "claims.csv.gz"), read(folder / "truth.csv.gz")
    keys = [column for column in truth if column != "value"]
    medians = claims.groupby(keys)["value"].median().rename("median")
    known = truth.join(medians, on=keys, how="inner")
    errors = (known["median"] - known["value"]).abs()

    # Ratings from 1 to 5 look like numbered classes.
    is_rating = name in ("summeval", "stars")
    tdb.load_claims(claims, dataset=name, compare="quantity" if is_rating else None)
    tdb.load_truth(truth, dataset=name)
    tdb.iterate(name)
    answers = tdb.query("SELECT * FROM tdb.truths WHERE dataset = %s", [name]).to_pandas()
    found = known.merge(answers.drop(columns="value"), on=keys)
    values = found["value_number"].astype(float)
    ratios = [
        (numbers - found["value"]).abs().mean() / errors.mean()
        for numbers in (values, found["estimate"].fillna(values))
    ]

    pinned = []
    for seed in range(DRAWS):
        pins = known.sample(frac=0.1, random_state=seed)
        tdb.load_pins(pins[truth.columns], dataset=name, replace=True)
        pinned.append(score(name)["mean_absolute_error"] / errors.drop(pins.index).mean())
    held = found["value"].between(found["low"].astype(float), found["high"].astype(float))
    return [*ratios, mean(pinned), 100 * held.mean()]


def score_quantities(sets: list[Path]) -> None:
    heading("numbers", "`value`", "`estimate`", "a tenth pinned", "within the range, %")
    rows = {}
    for folder in sets:
        rows[folder.name] = quantity_row(folder)
        row(folder.name, *(f"{figure:.3f}" for figure in rows[folder.name]))
    # On population, a few wild medians make a ratio that would swamp the others.
    ratios = [figures[:3] for name, figures in rows.items() if name != "population"]
    means = map(geometric_mean, zip(*ratios, strict=True))
    row("geometric mean without population", *(f"{figure:.3f}" for figure in means))


def set_row(folder: Path) -> list[float]:
    name = f"sets-{folder.name}"
    claims, truth = read(folder / "claims.csv.gz"), read(folder / "truth.csv.gz")
    tdb.load_claims(claims, dataset=name, compare="set")
    tdb.load_truth(truth, dataset=name)
    found = score(name)

    votes = claims.drop_duplicates().groupby(["object", "value"]).size()
    shares = votes / claims.groupby("object")["source"].nunique()
    kept = shares[(shares > 0.5) | (shares == shares.groupby("object").transform("max"))]
    chosen = kept.reset_index().groupby("object")["value"].agg(set)
    right = truth.groupby("object")["value"].agg(set)
    pairs = [(chosen[name], right[name]) for name in right.index if name in chosen]
    f1 = 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
    return [found["f1"], found["accuracy"], f1, 100 * mean(a == b for a, b in pairs)]


def generated(kind: str, claims: int) -> Iterator[tuple[str, str, object]]:
    """Ten of 50 sources of unequal skill speak on each object."""
    draw = random.Random(0)
    for number in range(claims // 10):
        size, members = draw.uniform(100, 1000), draw.sample(range(1000), 3)
        for source in draw.sample(range(50), 10):
            noise = 0.05 + source / 125
            if kind == "quantity":
                value: object = round(draw.gauss(size, 10 * noise), 1)
            else:
                named = [m if draw.random() > noise else draw.randrange(1000) for m in members]
                value = ";".join(f"tag{member}" for member in sorted(named))
            yield f"s{source}", f"o{number}", value


def time_runs(sizes: list[int]) -> None:
    heading("generated", "claims", "`plurality`, s", "`auto`, s", "ratio")
    for kind in ("quantity", "set"):
        for size in sizes:
            name = f"{kind}-{size}"
            tdb.load_claims(list(generated(kind, size)), dataset=name, compare=kind)
            plain, own = (
                seconds(lambda m=method, n=name: command("iterate", n, "--method", m), rounds=3)  # type: ignore[misc]
                for method in ("plurality", "auto")
            )
            row(kind, f"{size:,}", plain, own, own / plain)


def main() -> None:
    parser = arguments(__doc__)
    parts = ["quantities", "sets", "time"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--claims", nargs="+", type=int, default=[30_000, 300_000])
    options = parser.parse_args()
    with scratch_server():
        if "quantities" in options.parts:
            score_quantities(folders(options.data, "numbers"))
        if "sets" in options.parts:
            heading("sets", "F1", "exact, %", "majority's F1", "exact, %")
            for folder in folders(options.data, "sets"):
                row(folder.name, *set_row(folder))
        if "time" in options.parts:
            time_runs(options.claims)


if __name__ == "__main__":
    main()
