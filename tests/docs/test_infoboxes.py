"""The how-to that adds Wikipedia's infoboxes to a golden table runs, and prints what it shows."""

from docs.references import DOCS
from docs.test_docs import blocks
from dumps import dump, page

import tdb

COUNTRY = "Bosnia and Herzegovina"
BOSNIA = """{{Infobox country
| capital = [[Sarajevo]]<ref>{{cite web|url=http://ccbh.ba/a|title=Constitution of %s}}</ref>
| area_km2 = 51,197
| image_flag = Flag.svg
}}"""


def test_the_how_to(cli, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "countries").mkdir()
    for source, capital in [("atlas", "Sarajevo"), ("quiz", "Mostar")]:
        rows = f"country,capital,area\n{COUNTRY},{capital},51197\nChile,Santiago,756102\n"
        (tmp_path / f"countries/{source}.csv").write_text(rows)
    (tmp_path / "countries.xml").write_bytes(dump(page(1, COUNTRY, BOSNIA % COUNTRY)))

    how_to = DOCS / "infoboxes.md"
    for line in blocks(how_to, "sh")[0].splitlines():
        cli(*line.replace("*.csv", "atlas.csv countries/quiz.csv").split()[1:])
    printed = [cli("sql", query).stdout for query in blocks(how_to, "sql")]

    assert printed[-1].split() == blocks(how_to, "text")[0].split()
    fields = tdb.query("SELECT field, value, identifier FROM tdb.infobox_fields ORDER BY position")
    assert fields.rows == [
        ("capital", "Sarajevo", "URL:http://ccbh.ba/a"),
        ("area_km2", "51,197", None),
    ]
