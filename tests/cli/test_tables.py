"""Tables on a narrow terminal."""

import sys

import pytest
from rich.cells import cell_len

from tdb.cli.tables import print_table


@pytest.fixture
def shown(monkeypatch, capsys):
    def show(names, *rows):
        monkeypatch.setenv("COLUMNS", "30")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        print_table(names, rows)
        return capsys.readouterr().out.splitlines()

    return show


def test_numbers_line_up_and_an_unused_attribute_is_left_out(shown):
    assert shown(["name", "attribute", "share"], ("東京", None, 1.0), ("b", None, 1 / 3)) == [
        "name  share",
        "────  ─────",
        "東京  1.000",
        "b     0.333",
    ]


def test_a_tiny_number_is_not_shown_as_zero(shown):
    assert shown(["r"], (0.000012,))[-1] == "1.2e-05"


def test_long_text_wraps_and_numbers_do_not(shown):
    assert shown(["text", "n"], ("the quick brown fox jumps over it", 1234567))[2:] == [
        "the quick brown fox    1234567",
        "jumps over it",
    ]


def test_too_many_columns_become_records(shown):
    assert shown(["first_column", "second_column", "third"], (1, None, True)) == [
        "first_column   1",
        "second_column",
        "third          yes",
        "",
    ]


def test_a_flag_that_no_row_raises_makes_room(shown):
    names = ["object", "confidence", "tied", "pinned"]
    assert shown(names, ("a new one", 1, True, False))[0] == "object     confidence  tied"


@pytest.mark.parametrize("names", [["a", "b"], ["a long name " * 5, "another long name"]])
def test_no_line_is_wider_than_the_terminal(shown, names):
    lines = shown(names, ("x" * 200, "東京" * 50))
    assert max(map(cell_len, lines)) <= 30
    assert ("".join(lines).count("x"), "".join(lines).count("東")) == (200, 50)
