"""Several loads and runs, through only what release 0.1.0 documents."""

import tdb

TIMED = {"dataset": "offices", "columns": "source,object,value,at", "time": "at"}


def fill(folder, db=None):
    def load(rows, **options):
        tdb.load_claims(rows, dataset="shops", db=db, **options)

    load(
        [
            ("uk", "mill", "opened", "01/02/2024"),
            ("uk", "forge", "opened", "25/12/2023"),
            ("us", "mill", "opened", "02/01/2024"),
            ("us", "forge", "opened", "12/24/2023"),
            ("uk", "mill", "price", "1,200.50"),
            ("us", "mill", "price", "1200.4"),
            ("de", "mill", "price", "1.300"),
            ("de", "forge", "price", "0,5"),
            ("de", "forge", "owner", "Ash"),
            ("de", "forge", "owner", "Elm"),
            ("uk", "forge", "owner", "Oak"),
            ("us", "forge", "owner", "ask"),
        ],
        missing="ask",
        tolerance={"price": 0.2},
    )
    tdb.load_truth([("mill", "opened", "01/02/2024")], dataset="shops", date_order="dmy", db=db)
    tdb.iterate("shops", method="plurality", db=db)
    load([("de", "mill", "price", "1.200,5"), ("de", "forge", "owner", "oak")], replace=True)
    tdb.iterate("shops", method="voting", db=db)
    (folder / "late.csv").write_text(
        "source,object,attribute,value,email\n"
        "us,barn,owner,Yew,one@example.org\n"
        "us,,owner,Fir,two@example.org\n"
    )
    load(folder / "late.csv")
    tdb.load_pins([("mill", "price", "999"), ("forge", "owner", "OAK")], dataset="shops", db=db)
    tdb.iterate("shops", method="plurality-c", per_attribute=True, db=db)
    load([("uk", "forge", "opened", "24/12/2023"), ("uk", "barn", "owner", "Box")])

    for rows in (
        [(source, "desk", "Ash", "2024-01-01") for source in "abc"],
        [("a", "desk", "Ash", "2024-01-02"), ("b", "desk", "Elm", "2024-01-02")],
        [("a", "desk", "Elm", "2024-01-03"), ("b", "desk", "Fir", "2023-01-01")],
    ):
        tdb.load_claims(rows, db=db, **TIMED)
        tdb.iterate("offices", method="plurality", db=db)


def go_on(db):
    """What the user does next. Each change of rules goes through the old loads again."""
    tdb.load_claims([("de", "barn", "price", "2.500")], dataset="shops", db=db)
    tdb.load_claims(dataset="shops", compare={"owner": "exact"}, missing="", db=db)
    tdb.iterate("shops", per_attribute=True, db=db)
    tdb.load_claims([("c", "desk", "Elm", "2024-01-04")], compare="exact", db=db, **TIMED)
    tdb.iterate("offices", db=db)
