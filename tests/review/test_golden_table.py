"""The commands of docs/golden-table.md, on the six tables of countries."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

PAGE = Path(__file__).parents[2] / "docs" / "golden-table.md"


def blocks(language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", PAGE.read_text(), re.M | re.S))


@pytest.mark.slow
def test_the_how_to_gives_a_golden_workbook(db, data, tmp_path):
    (tmp_path / "countries").symlink_to(data / "countries")
    printed = subprocess.check_output(
        ["sh", "-ec", blocks("sh")],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"},
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert set(blocks("text").splitlines()) - set(printed.splitlines()) == set()

    header, *rows = openpyxl.load_workbook(tmp_path / "countries.xlsx").active.values
    golden = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    codes = Counter(country["iso3"] for country in golden.values() if country["iso3"])
    # Some tables list the countries of the United Kingdom under its code.
    assert [code for code, count in codes.items() if count > 1] == ["GBR"]
    korea = golden["South Korea"]
    assert (korea["capital"], korea["population"]) == ("Seoul", 51_751_065)
    assert json.loads(korea["borders"]) == ["PRK"]
    assert golden["Kosovo"]["iso3"] == "XKX"
    assert "XKX" in json.loads(golden["Albania"]["borders"])
    assert list(map(int, json.loads(golden["Puerto Rico"]["calling"]))) == [1787, 1939]
    assert golden["Svalbard and Jan Mayen"]["area"] > 60_000
