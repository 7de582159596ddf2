"""Print each method's accuracy on the real claim sets, as a Markdown table."""

import csv
import gzip
from statistics import mean

from harness import arguments, heading, row, scratch_server

import tdb
from tdb.db import connect
from tdb.truth.methods import names

AIRLINES = {"aa", "ua", "CO"}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument(
        "--methods", nargs="+", default=["voting", "plurality", "auto"], metavar="M", help="or all"
    )
    options = parser.parse_args()
    folders = {folder.name: folder for folder in sorted((options.data / "claims").iterdir())}

    with scratch_server() as server, connect() as conn:
        methods = names(conn) if options.methods == ["all"] else options.methods
        for name, folder in folders.items():
            tdb.load_claims(folder / "claims.csv.gz", dataset=name, compare="exact")
            tdb.load_truth(folder / "truth.csv.gz", dataset=name)

        # Flight's right answers come from three of its sources.
        without = server.home / "flight-without-airlines.csv"
        with (
            gzip.open(folders["flight"] / "claims.csv.gz", "rt") as rows,
            without.open("w") as file,
        ):
            csv.writer(file).writerows(r for r in csv.reader(rows) if r[0] not in AIRLINES)
        tdb.load_claims(without, dataset=without.stem, compare="exact")
        tdb.load_truth(folders["flight"] / "truth.csv.gz", dataset=without.stem)

        heading("method", *folders, "mean", without.stem)
        for method in methods:
            *scores, last = (
                tdb.evaluate(name, method=method).dicts()[0]["accuracy"]
                for name in [*folders, without.stem]
            )
            row(f"`{method}`", *(f"{score:.1f}" for score in [*scores, mean(scores), last]))


if __name__ == "__main__":
    main()
