"""Generated claims: 25 vendors of uneven coverage and care, with four kinds of attribute."""

import random
from collections.abc import Iterator
from datetime import date, timedelta

ATTRIBUTES = ["price", "released", "colour", "maker"]
SIZES = {"small": 20, "large": 10_000}


def wide_rows(products: int) -> Iterator[list[str]]:
    rng = random.Random(7)
    vendors = [(f"vendor {n}", rng.uniform(0.05, 0.95), rng.uniform(0.5, 0.99)) for n in range(25)]
    for product in range(products):
        price, day, maker = rng.randrange(100, 90_000), rng.randrange(9000), rng.randrange(800)
        for vendor, coverage, care in vendors:
            if rng.random() < coverage:
                slips = [0 if rng.random() < care else rng.randint(1, 9) for _ in ATTRIBUTES]
                yield [
                    vendor,
                    f"SKU-{product:07}",
                    f"{(price + slips[0]) / 100:.2f}",
                    str(date(2000, 1, 1) + timedelta(day + slips[1])),
                    f"shade {(product + slips[2]) % 12}",
                    f"Maker {maker + slips[3]} Ltd",
                ]
