"""How `check` reads claims and sentences without a model."""

import pytest

from tdb.checking import statements, subjects

KNOWN = ["grey gull", "Tom Hale", "tom hale"]


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Wasn't Orla Venn born in 1960?", "Orla Venn was born in 1960."),
        ("do gulls eat fish", "Gulls do eat fish."),
        ("Is the Bank of Norway old??", "The Bank of Norway is old."),
        ("Was Venn's wife Irish?", "Venn's wife was Irish."),
        ("Was Tom Hale Venn's pupil?", "Tom Hale was Venn's pupil."),
        ("did tom hale win", "Tom hale did win."),
        ("Was Mary Jo Venn's wife Irish?", "Mary Jo Venn's wife was Irish."),
        ("Is O'Hara Irish?", "O'Hara is Irish."),
        ("Isabel is Irish", "Isabel is Irish"),
        ("Can is a German band.", "Can is a German band."),
    ],
)
def test_a_question_becomes_a_statement(question, statement):
    assert statements.asserted(question, KNOWN) == statement


@pytest.mark.parametrize(
    ("claim", "asks"),
    [
        ("who hired Tom Hale", True),
        ("How old is Tom Hale", True),
        ("WHO HIRED TOM HALE?", True),
        ("When did Tom Hale move.", True),
        ("WHO declared a pandemic in 2020", False),
        ("WHO is based in Geneva", False),
        ("Who Framed Roger Rabbit is a film.", False),
        ("How I Met Your Mother is a sitcom", False),
    ],
)
def test_a_name_that_starts_like_a_question_asks_nothing(claim, asks):
    assert statements.is_open_question(claim) == asks


@pytest.mark.parametrize(
    ("context", "sentence", "other"),
    [
        ("Ned Hale, Tom's youngest son, played drums.", "He killed a man.", "son"),
        ("Hale had a son in 1950. He grew up in Leeds.", "In 1980, he killed a man.", "son"),
        ("Joe Marsh joined the band in 1970.", "He killed a man.", "Joe Marsh"),
        (None, "Ned Hale killed a man.", "Ned Hale"),
        ("Hale hired Joe Marsh.", "Marsh killed a man.", "Marsh"),
        (None, "Critics were unkind.", None),
        (None, "His elder brother killed a man.", "brother"),
        (None, "Hale's son killed a man.", "son"),
        ("Hale was the son of a miner. His wife was a nurse.", "He killed a man.", None),
        ("Joe Marsh left. Hale stayed.", "He killed a man.", None),
        (None, "Joe Marsh hired Hale.", None),
        (None, "He killed a man.", None),
    ],
)
def test_a_sentence_about_someone_else(context, sentence, other):
    assert subjects.someone_else(sentence, context, {"tom", "hale"}) == other
