"""Run both of tdb's jobs on the small invented examples in this folder."""

import logging
from pathlib import Path
from typing import NamedTuple

import tdb
from tdb.db import TdbError
from tdb.rows import Rows

log = logging.getLogger("tdb")

FOLDER = Path(__file__).parent
NAME = "tdb-demo"
OBJECT, ATTRIBUTE = "Skerry Point", "height_m"
CLAIM = "Nobody has lived at the Skerry Point light since it was automated"


class Demo(NamedTuple):
    """What the two jobs found."""

    reliability: Rows
    explanation: Rows
    sources: Rows


def demo(*, db: str | None = None) -> Demo:
    """Load the examples as a dataset and a corpus, both called `tdb-demo`, and query them."""
    # This comes first, since a pooler in transaction mode refuses it.
    tdb.load_wikipedia(FOLDER / "invented-wiki.xml", corpus=NAME, db=db)
    tdb.load_claims(FOLDER / "lighthouses.csv", dataset=NAME, wide=True, replace=True, db=db)
    tdb.iterate(NAME, db=db)
    try:
        tdb.embed(corpus=NAME, db=db)
    except TdbError as error:  # Without pgvector or the model, search by words still works.
        log.info("%s", error)
    return Demo(
        tdb.show("reliability", NAME, db=db),
        tdb.explain(NAME, OBJECT, attribute=ATTRIBUTE, db=db),
        tdb.find(CLAIM, corpus=NAME, k=2, db=db),
    )
