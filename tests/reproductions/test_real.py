"""Tables II and III."""

import gzip
import hashlib
import re

import pytest

import tdb
from tdb.reproductions import real

BOOKS = """\
north\t1\tA title\tAda Stone; Bo Reed
south\t1\tA Title\tReed, Bo; STONE, ADA M.
east\t1\tA title\tAda Stone
west\t1\tA title\tNot Available
north\t2\tAnother\tCy Wren
south\t2\tAnother\tCy Wren
east\t2\tAnother\tDee Lark
"""


def test_table_2_scores_the_raw_book_format_and_leaves_no_dataset(db, tmp_path):
    (tmp_path / "book.txt").write_text(BOOKS)
    (tmp_path / "book_golden.txt").write_text("1\tstone, ada ;  reed, bo ;  \n\n2\tlark, dee ;  \n")
    tdb.load_claims([("left by", "a killed", "run")], dataset=real.SCRATCH)
    table = tdb.reproduce("sf-table-2", data=tmp_path).table
    assert table.grid().rows[0] == (
        "PlA", "50.00 (78.00)", "50.00 (90.98)", "50.00 (78.00)", "33.33 (63.93)"
    )  # fmt: skip
    assert len(table.cells) == 44
    assert "3 sources, 4 facts, 2 objects and 2 known answers" in table.remarks[0]
    assert table.data_hashes["book.txt"] == hashlib.sha256(BOOKS.encode()).hexdigest()
    assert tdb.query("SELECT * FROM tdb.datasets").rows == []


def test_table_3_keeps_each_day_of_a_flight_apart(cli, tmp_path):
    for day, late in {"2011-12-01": "07", "2011-12-02": "30"}.items():
        right = f"XX-1\t12/01/2011 01:55 PM\t12/01/2011 02:{late} PM\tF7\t3:00 PM\t2:57 PM\tD5\n"
        claims = (
            f"one\t{right}"
            f"two\tXX-1\t13:55\t12/1/11 2:{late}PM EST\t f7\t\t\t--\n"
            "three\tXX-1\t1:56pm\t\t\t\t\tNot provided by airline\n"
        )
        (tmp_path / f"{day}-data.txt.gz").write_bytes(gzip.compress(claims.encode()))
        (tmp_path / f"{day}-truth.txt").write_text(right)
    result = cli("reproduce", "sf-table-3", "--data", tmp_path)
    assert "100.00 (91.35)" in result.stdout
    assert "3 sources, 14 facts, 12 objects and 12 known answers" in result.stderr


def test_missing_data_is_named_with_where_to_get_it(cli, tmp_path):
    for options in ([], ["--data", tmp_path]):
        result = cli("reproduce", "sf-table-2", *options)
        assert result.exit_code == 1
        assert "book.txt" in result.stderr
        assert "lunadong.com" in result.stderr


@pytest.mark.slow
def test_the_real_book_files_give_the_papers_objects_and_about_its_precision(db, data):
    table = tdb.reproduce("sf-table-2", data=data / "raw").table
    assert re.match(r"tdb's graph has 876 sources, \S+ facts, 1,263 objects", table.remarks[0])
    assert abs(table.cells[0].measured - 78) <= 4
