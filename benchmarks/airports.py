"""Merge five tables of airports. Does any end up far from where most put it, and do the close
calls start with the coordinates that no majority settles?"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from harness import arguments, heading, row, scratch_server

import tdb

OPENFLIGHTS = ["id", "name", "city", "nation", "iata", "icao", "latitude", "longitude", "elevation"]
NAMES = {"code": "iata", "airport": "name", "lat": "latitude", "lon": "longitude"}
COORDINATES = ["latitude", "longitude"]
ATTRIBUTES = [*COORDINATES, "name", "city", "icao", "elevation"]


def tables(folder: Path) -> Iterator[pd.DataFrame]:
    for file in sorted(folder.iterdir()):
        source = file.name.split(".")[0]
        header = {"names": OPENFLIGHTS, "usecols": range(9)} if source == "openflights" else {}
        table = pd.read_csv(file, dtype=str, keep_default_na=False, na_values=["", r"\N"], **header)
        table = table.rename(columns=NAMES).dropna(subset="iata").drop_duplicates("iata")
        yield table.filter(["iata", *ATTRIBUTES]).assign(source=source)


def kilometres(points: np.ndarray, point: np.ndarray) -> np.ndarray:
    (lat, lon), (other_lat, other_lon) = np.radians(points).T, np.radians(point)
    cosine = np.sin(lat) * np.sin(other_lat)
    cosine += np.cos(lat) * np.cos(other_lat) * np.cos(lon - other_lon)
    return np.asarray(6371 * np.arccos(cosine.clip(-1, 1)))


def main() -> None:
    records = pd.concat(tables(arguments(__doc__).parse_args().data / "golden/airports"))
    claims = records.melt(["source", "iata"], var_name="attribute").dropna()
    with scratch_server():
        tdb.load_claims(claims.rename(columns={"iata": "object"}), dataset="airports")
        tdb.iterate("airports")
        truths = tdb.show("truths", "airports").to_pandas()
        calls = tdb.show("close_calls", "airports").to_pandas()
    published = truths.pivot(index="object", columns="attribute", values="value_number")
    places = {
        name: np.array([lat, lon], float) for name, lat, lon in published[COORDINATES].itertuples()
    }

    misplaced, unsettled = 0, set()
    for name, group in records.set_index("iata")[COORDINATES].astype(float).groupby("iata"):
        points = group.dropna().to_numpy()
        if len(points) >= 3:
            agreed = [p for p in points if (kilometres(points, p) <= 50).mean() > 0.5]
            misplaced += bool(agreed) and kilometres(np.array(agreed), places[name]).min() > 50
        for attribute, xs in zip(COORDINATES, points.T, strict=True):
            if len(xs) and max(((xs >= x) & (xs <= x + 1)).mean() for x in xs) <= 0.5:
                unsettled.add((name, attribute))

    positions = [
        position
        for position, call in enumerate(zip(calls["object"], calls["attribute"], strict=True), 1)
        if call in unsettled
    ]
    heading(
        "Airports", "Over 50 km off", "Close calls", "Unsettled", "Of them listed", "The last at"
    )
    row(len(places), misplaced, len(calls), len(unsettled), len(positions), max(positions))


if __name__ == "__main__":
    main()
