"""Record this release: its names, its migrations' hashes, and backups that it made."""

import gzip
import hashlib
import json
import os
import sys
import tempfile
from pathlib import Path

import tdb
from tdb.db.schema import MIGRATIONS
from tdb.db.server import LocalServer
from tdb.examples import CLAIM, NAME
from tdb.sql import VERSION

FOLDER = Path(__file__).parent
PAGE = "<page><title>{0}</title><id>{1}</id><revision><text>{2}</text></revision></page>"


def migration_hashes():
    files = sorted(MIGRATIONS.glob("versions/[0-9]*.py"))
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def fill(folder):
    def file(name, text):
        (folder / name).write_text(text)
        return folder / name

    pages = PAGE.format("Loose", 8, "It is.&lt;ref name=x/&gt;") + PAGE.format(
        "Big", 9, "x" * 2**23
    )
    tdb.load_wikipedia(
        file("odd.xml", f'<mediawiki xml:lang="en">{pages}</mediawiki>'), corpus=NAME
    )
    tdb.demo()
    rows = "quiz-book,Gull Rock,lamp,red\nquiz-book,Gull Rock,lamp,white\n,Gull Rock,lamp,red\n"
    tdb.load_claims(file("late.csv", "source,object,attribute,value\n" + rows), dataset=NAME)
    tdb.load_truth([("Gull Rock", "height_m", "23")], dataset=NAME)
    tdb.load_pins([("Long Sand", "height_m", "18")], dataset=NAME)
    tdb.iterate(NAME, method="auto")
    tdb.load_ratings(file("ratings.csv", "domain,rating\nexample.org,reliable\n"), corpus=NAME)
    tdb.load_fever(
        file("SUPPORTS.csv", f"{CLAIM}\tURL:http://example.org/keepers\t\n"), corpus=NAME
    )
    tdb.find(CLAIM, corpus=NAME, save="checked")
    tdb.check(CLAIM, corpus=NAME, save="checked")
    tdb.reproduce("sf-figure-1")

    rows = [
        (source, f"peak {n}", attribute, value, f"2024-01-0{day}")
        for day, source in enumerate(["atlas", "guide", "Guide Ltd", "survey"], 1)
        for n in range(8)
        for attribute, value in [("height", f"{900 + 37 * n + day} m"), ("routes", f"N; {day % 2}")]
    ]
    peaks = {"columns": "source,object,attribute,value,at", "time": "at"}
    tdb.load_claims(rows, dataset="peaks", compare={"height": "quantity", "routes": "set"}, **peaks)
    tdb.iterate("peaks")
    tdb.load_aliases([("source", "Guide Ltd", "guide")], dataset="peaks")
    tdb.iterate("peaks", half_life="2d", trust={"height": "survey"})


def record(fill, backup):
    """The backup names files without their folders, which differ from machine to machine."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["TDB_HOME"] = home
        os.environ.pop("TDB_DATABASE_URL", None)
        try:
            fill(Path(home))
            tdb.query("UPDATE tdb_truth.files SET name = regexp_replace(name, '^/.*/', '')")
            tdb.backup(Path(home, "backup"))
            backup.write_bytes(gzip.compress(Path(home, "backup").read_bytes()))
        finally:
            LocalServer().stop()


if __name__ == "__main__":
    import history
    from names import public_names

    if (backup := FOLDER / f"{VERSION}.gz").exists():
        sys.exit(f"{VERSION} is recorded already. Raise VERSION first.")
    record(fill, backup)
    record(history.fill, FOLDER / "histories" / backup.name)
    backup.with_suffix(".json").write_text(json.dumps(migration_hashes(), indent=2) + "\n")
    names = json.dumps(public_names(), indent=2)
    (FOLDER / "public" / f"{VERSION}.json").write_text(names + "\n")
