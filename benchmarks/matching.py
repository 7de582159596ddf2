"""Time three tables with no shared key becoming one: in tdb, in PyDI and in pandas.

PyDI needs Python 3.12, so it lives in an environment of its own, whose python `--pydi` names.
"""

import csv
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from harness import arguments, command, heading, row, scratch_server, seconds

import tdb

SOURCES = ("crm", "erp", "web")
RULES = ("--match", "name,zip", "--match", "email")
PEERS = Path(__file__).with_name("matching_peers.py")


def write_tables(folder: Path, records: int) -> list[Path]:
    """Each source has four fifths of the customers. One in fifty has the same name and zip."""
    generator = random.Random(0)
    words = ["".join(generator.choices("abcdeghiklmnoprstu", k=6)).title() for _ in range(5_000)]
    customers = [
        {
            "name": "Walk In" if n % 50 == 0 else " ".join(generator.choices(words, k=2)),
            "zip": 10_000 if n % 50 == 0 else generator.randrange(10_000, 99_999),
            "email": f"{generator.choice(words).lower()}{n}@example.org",
            "city": generator.choice(words[:500]),
            "credit": generator.randrange(100, 5_000),
        }
        for n in range(records * 5 // 4)
    ]
    files = [folder / f"{source}.csv" for source in SOURCES]
    for file in files:
        with file.open("w", newline="") as out:
            writer = csv.DictWriter(out, ["id", *customers[0]])
            writer.writeheader()
            for n in generator.sample(range(len(customers)), records):
                slips = [
                    {"name": customers[n]["name"].upper()},
                    {"zip": generator.randrange(10_000, 99_999)},
                    {"email": ""},
                    {"city": generator.choice(words[:500])},
                    {"credit": generator.randrange(100, 5_000)},
                    *[{}] * 10,
                ]
                writer.writerow({"id": f"{file.stem}-{n}"} | customers[n] | generator.choice(slips))
    return files


def measure(folder: Path, records: int, peers: dict[str, Path]) -> None:
    files, golden = write_tables(folder, records), folder / "golden.csv"
    plain = command("load", "claims", *files, "--dataset", "plain", "--object", "id").wall
    matched = command("load", "claims", *files, "--dataset", "matched", *RULES).wall
    whole = matched + command("iterate", "matched").wall
    whole += command("show", "truths", "matched", "--wide", "-o", golden).wall
    row(f"{records:,}", "tdb: load alone", plain, "")
    row("", "tdb: load and match", matched, "")
    row("", "tdb: whole job", whole, f"{len(golden.read_text().splitlines()) - 1:,}")
    for peer, python in peers.items():
        job = partial(subprocess.run, [python, PEERS, peer, golden, *files], cwd=folder, check=True)
        row("", f"{peer}: whole job", seconds(job), f"{len(golden.read_text().splitlines()) - 1:,}")
    tdb.drop_dataset("plain")
    tdb.drop_dataset("matched")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--records", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--pydi", type=Path, help="a python that has uma-pydi")
    given = parser.parse_args()
    peers = {"pandas": Path(sys.executable)} | ({"PyDI": given.pydi} if given.pydi else {})
    with scratch_server() as server:
        heading("Records in each table", "Work", "Seconds", "Objects")
        for records in given.records:
            measure(server.home, records, peers)
