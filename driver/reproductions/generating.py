"""Make a test dataset of any size with the S&F paper's generator."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from tdb import sql
from tdb.claims.loading import load_claims, load_truth
from tdb.db import Progress, TdbError, connect
from tdb.reproductions import limits
from tdb.reproductions.solving import workspace
from tdb.rows import Rows

log = logging.getLogger("tdb")

MOST_PAIRS = 200_000_000


def generate(
    dataset: str,
    *,
    sources: int = 10,
    objects: int = 10,
    facts: int = 4,
    seed: int = 0,
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """Create a dataset of random claims with its truth. Returns how reliable each source is."""
    settings = {"sources": sources, "objects": objects, "facts": facts, "seed": seed}
    limits.check(**settings)
    if sources * objects > MOST_PAIRS:
        raise TdbError(f"Sources times objects may be {MOST_PAIRS:,} at most. Give fewer.")
    steps = sql.queries("reproductions/generator")
    with connect(db) as conn, TemporaryDirectory() as folder:
        # Invented claims must never join real ones.
        if conn.execute(steps["is_taken"], {"dataset": dataset}).fetchall()[0][0]:
            raise TdbError(f"Dataset {dataset!r} exists. Choose another name, or `tdb drop` it.")
        files = {name: Path(folder, f"{name}.csv") for name in ("claims", "truth")}
        with workspace(conn) as work:
            for step in ("prepare", "free_sources", "claims"):
                work.execute(steps[step], settings)
            for name, path in files.items():
                with work.copy(steps[f"export_{name}"]) as copy, path.open("wb") as file:
                    file.writelines(copy)
            reliabilities = Rows.fetch(conn, steps["true_reliabilities"])
        loaded = load_claims(
            files["claims"], dataset=dataset, compare="exact", progress=progress, db=db
        )
        load_truth(files["truth"], dataset=dataset, db=db)
    log.info("Made %s with %s claims and their truth.", dataset, f"{loaded.added:,}")
    return reliabilities
