"""Checking whole documents and the texts of a query, with a judge that is told what to answer."""

import html
import os
import re
import shutil
import subprocess
import textwrap
import zipfile

import docx
import pytest
import told_judge
from told_judge import AGREE, DISAGREE, NEITHER

import tdb
from tdb.checking import facts
from tdb.loaders import documents

PAGES = {
    "Tom Hale": "'''Tom Hale''' was an English banjo player. He was born in York in 1931. "
    "He moved to Leeds in 1950.<ref>http://example.org/leeds</ref> His banjo is in a museum.",
    "Orla Venn": "'''Orla Venn''' was an Irish chemist. She discovered vennium in Cork. "
    "Her notebooks glow in the dark.",
    "Ohio": "'''Ohio''' is a state. Its capital is Columbus.",
}
FIRST = (
    "Tom Hale was an English player of the tenor banjo, and much admired. "
    "He was born in York in 1931. I think he is underrated. Who else played like that? "
    "See below for more. “Hale was the last of them.”"
)
ITEMS = ["He moved to Leeds in 1950", "His banjo is in a museum."]
SENTENCES = [FIRST.split(". ")[0] + ".", "He was born in York in 1931.", *ITEMS]


@pytest.fixture
def judge(load, monkeypatch):
    load(PAGES)
    return told_judge.install(monkeypatch)


def write(folder, name):
    """One draft, in the format that the name gives."""
    wrapped, path = textwrap.fill(FIRST, 45), folder / name
    if path.suffix == ".docx":
        word = docx.Document()
        word.add_heading("Tom Hale", 0)
        for text, style in [("By Ann Other.", None), (FIRST, None), ("Later life", "Heading 2")]:
            word.add_paragraph(text, style)
        for item in ITEMS:
            word.add_paragraph(item, "List Bullet")
        word.save(path)
        return path
    items = "".join(f"- {item}\n" for item in ITEMS)
    path.write_text({
        "wrapped.md": f"---\ntitle: Hale\n---\n# Tom Hale\n\n*By Ann Other.*\n\n{wrapped}[^1]\n\n"
        f"## Later life\n\n{items}\n```\nHale was here.\n```\n\n"
        "> Hale was tall.\n\n[^1]: It is so.\n",
        "wrapped.txt": f"Tom Hale\n\nBy Ann Other.\n\n{wrapped}\n\nLater life\n\n{items}",
        "long.txt": f"Tom Hale\n\nBy Ann Other.\n\n{FIRST}\n\nLater life\n\n{items}",
        "page.html": "<!doctype html><title>Hale is here.</title><nav>This is a menu.</nav>"
        f"<script>Hale.is()</script><h1>Tom Hale</h1><p>By Ann Other.<p>{wrapped}"
        "<sup><a>1</a></sup><h2>Later life</h2>"
        f"<ul><li>{ITEMS[0].replace('Leeds', '<b>Leeds</b>')}<li>{ITEMS[1]}</ul>",
    }[name])  # fmt: skip
    return path


def read_as(text):
    return [row["read_as"] for row in tdb.check(text).dicts()]


@pytest.mark.parametrize("name", ["wrapped.md", "wrapped.txt", "long.txt", "page.html", "a.docx"])
def test_every_format_gives_the_drafts_own_sentences(judge, tmp_path, name):
    judge.word = "Leeds"
    rows = tdb.check(file=write(tmp_path, name)).dicts()
    assert [row["claim"] for row in rows] == SENTENCES
    assert rows[1]["read_as"] == "Tom Hale was born in York in 1931."
    assert (rows[2]["verdict"], rows[2]["article"]) == ("agrees", "Tom Hale")
    found = tdb.find(file=tmp_path / name, include_weak=True).dicts()
    assert {row["claim"]: row["url"] for row in found}[ITEMS[0]] == "http://example.org/leeds"


@pytest.mark.parametrize("space", ["  ", "\xa0"])
def test_any_space_parts_the_sentences_of_plain_prose(judge, tmp_path, space):
    (file := tmp_path / "a.txt").write_text("Tom Hale\n\n" + space.join(SENTENCES[:2]), "utf-8")
    assert [row[0] for row in tdb.check(file=file)] == SENTENCES[:2]


@pytest.mark.parametrize("name", ["claims.txt", "claims.md"])
@pytest.mark.parametrize(
    "lines",
    [
        ["tom hale plays the banjo", "ohio is a state."],
        ["Tom Hale played the banjo in many of the towns of England", "Ohio is a state."],
        ["Hale moved", "", "Ohio grew"],
    ],
)
def test_a_list_has_a_claim_on_each_line(judge, tmp_path, name, lines):
    (tmp_path / name).write_text("\n".join(lines))
    assert [row[0] for row in tdb.check(file=tmp_path / name)] == list(filter(None, lines))


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (
            "Orla Venn was a chemist. In 1950, she lived in Cork.",
            "In 1950, Orla Venn lived in Cork.",
        ),
        ("tom hale is great. he won it", "Tom Hale won it"),
        ("I met Orla Venn today. Venn is an Irish chemist. Her gull won.", "Orla Venn's gull won."),
        ("Orla Venn discovered vennium in Cork. It glows in the dark.", "It glows in the dark."),
        ("Tom Hale married Orla Venn. She was a chemist.", "She was a chemist."),
        ("Tom Hale hired Ned Roe. He was a drummer.", "He was a drummer."),
        ("Tom Hale had a son. He was a drummer.", "He was a drummer."),
        ("Ohio is a state. It borders Canada. Its capital is Lima.", "Ohio's capital is Lima."),
        ("Ohio built a large capital. It lies on a river.", "It lies on a river."),
        ("Ohio is a state. It is said that corn grows.", "It is said that corn grows."),
        ("Tom Hale was a player. In 1950 he left York.", "In 1950 Tom Hale left York."),
        ("Ohio was named by a surveyor. He was Swiss.", "He was Swiss."),
        ("Ann Lee was born in Ohio. She was a chemist.", "She was a chemist."),
        ("Venn won it in 1998. So very sad! #art http://example.org/a", "Venn won it in 1998."),
    ],
)
def test_a_pronoun_becomes_a_name_only_where_it_can_be_nobody_else(judge, text, last):
    assert read_as(text)[-1] == last


@pytest.mark.parametrize(
    "text",
    [
        "Orla Venn discovered vennium in Paris. It glows in the dark.",
        "Ned Roe was a drummer. He knew Tom Hale and his banjo in the dark.",
    ],
)
def test_a_sentence_is_not_judged_by_what_is_said_of_someone_else(judge, text):
    judge.answer = DISAGREE
    assert tdb.check(text).dicts()[-1]["verdict"] == "not settled"


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        (
            "Hale was born in York and moved to Leeds.",
            "Hale was born in York.|Hale moved to Leeds.",
        ),
        (
            "In 1950, he left for Leeds, and he later opened a shop; he died there.",
            "In 1950, he left for Leeds.|He later opened a shop.|He died there.",
        ),
        ("Hale met Ned Roe, and he was kind.", "Hale met Ned Roe.|He was kind."),
        ("Hale wrote and recorded the song.", None),
        ("Hale was caught in York and killed in 1950.", None),
        ("Hale made a record produced by Roe and released in 1950.", None),
        ("Hale said that Roe left York and died in Leeds.", None),
        ("Hale had a son, who lived in York and died in Leeds.", None),
        ("Hale never won a prize and retired in 1950.", None),
        ("Hale played the banjo and the drums.", None),
    ],
)
def test_a_sentence_is_split_only_where_its_facts_stay_the_writers(sentence, parts):
    assert facts.split(sentence) == (parts or sentence).split("|")


@pytest.mark.parametrize(
    ("second", "verdict", "note"),
    [
        (AGREE, "agrees", None),
        (DISAGREE, "may disagree", "The part that may be wrong: “Tom Hale moved to Leeds.”"),
        (NEITHER, "not settled", "Wikipedia agrees with all but “Tom Hale moved to Leeds.”"),
    ],
)
def test_a_sentence_agrees_only_if_all_its_facts_do(judge, second, verdict, note):
    judge.inference = lambda claim, passage: second if "Leeds" in claim else AGREE
    [row] = tdb.check("Tom Hale was born in York and moved to Leeds.").dicts()
    assert (row["verdict"], row["note"]) == (verdict, note)


def test_a_query_is_saved_as_it_goes_and_only_what_changed_is_judged_again(judge, load, cli):
    tdb.query("CREATE TABLE replies (id integer, answer text)")
    answers = ["Sure! **Tom Hale** played banjo. He moved to Leeds.", None, "Ohio is a state"]
    for number, answer in enumerate(answers, 1):
        tdb.query("INSERT INTO replies VALUES (%s, %s)", [number, answer])
    asked = {"query": "SELECT id, answer FROM replies ORDER BY id", "save": "nightly"}

    def saved():
        return tdb.query("SELECT claim_id, claim FROM tdb.checked_claims ORDER BY position").rows

    def judged():
        judge.inference = lambda claim, passage: claims.add(claim) or AGREE
        claims = set()
        tdb.check(**asked)
        return claims

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tdb.check(**asked, progress=interrupt)
    assert saved() == [("1", "Tom Hale played banjo.")]
    assert judged() == {"Tom Hale moved to Leeds.", "Ohio is a state"}
    assert judged() == set()

    tdb.query("INSERT INTO replies VALUES (0, 'Orla Venn was Irish.')")
    tdb.query("UPDATE replies SET answer = 'Tom Hale played banjo.' WHERE id = 1")
    load({"Ohio": "Ohio is a large state."})
    assert judged() == {"Orla Venn was Irish.", "Ohio is a state"}
    assert [claim_id for claim_id, _ in saved()] == ["0", "1", "3"]
    assert "still hold: 3" in cli("check", "--query", asked["query"], "--save", "nightly").stderr


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT 'a', 1", "It needs an id and then a text"),
        ("SELECT 1, 'a', 'b'", "It needs an id and then a text"),
        ("SELECT * FROM nowhere", "The query failed"),
        ("CREATE TABLE made ()", "read-only"),
        ("SELECT 7, repeat('Hale won. ', 60000)", "id 7: it has more than 500,000 characters"),
    ],
)
def test_a_bad_query_is_explained(judge, query, message):
    with pytest.raises(tdb.TdbError, match=message):
        tdb.check(query=query)


def test_a_table_keeps_its_ids(judge, tmp_path):
    (tmp_path / "claims.csv").write_text("ID;Claim\nq7;Ohio is a state\nq8;Ohio is a state\n")
    rows = tdb.check(file=tmp_path / "claims.csv").dicts()
    assert [row["claim_id"] for row in rows] == ["q7", "q8"]


def test_a_document_that_is_too_large_or_damaged_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.docx", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("word/document.xml", " " * (documents.MAX_MARKUP + 1))
    (tmp_path / "long.md").write_text("# Hale\n" + "Hale won. " * 60_000)
    (tmp_path / "long.html").write_text("<p>" * 2_000_000)
    for name in ("cut.docx", "draft.pdf"):
        (tmp_path / name).write_text("PK")
    for name, message in {
        "bomb.docx": "more than 5,000,000 bytes of markup, once unpacked",
        "long.md": "more than 500,000 characters",
        "long.html": "more than 5,000,000 bytes",
        "cut.docx": "no whole Word document",
        "draft.pdf": "Save it as docx",
        "lost.html": "Check the path",
    }.items():
        with pytest.raises(tdb.TdbError, match=f"{name}: .*{message}"):
            tdb.check(file=tmp_path / name)


@pytest.fixture
def page(judge, tmp_path):
    judge.inference = lambda claim, passage: DISAGREE if "Leeds" in claim else AGREE
    draft = write(tmp_path, "long.txt")
    draft.write_text(draft.read_text() + "\nHale wrote <script>alert(1)</script> & more.\n")
    tdb.check(file=draft, output=tmp_path / "checked.html")
    return tmp_path / "checked.html"


def test_the_page_shows_the_draft_as_text_after_what_may_be_wrong(page):
    written = page.read_text(encoding="utf-8")
    assert "<script>" not in written
    words = html.unescape(re.sub("<[^>]*>", "", written))
    in_order = ["✗ may disagree: 1", "What may be wrong", ITEMS[0], "By Ann Other.", "underrated"]
    places = [words.index(each) for each in [*in_order, "Later life", "<script>alert(1)"]]
    assert places == sorted(places)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_prints_in_a_browser_with_its_marks_and_evidence(page, tmp_path):
    options = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        f"--user-data-dir={tmp_path / 'profile'}",
        f"--print-to-pdf={tmp_path / 'page.pdf'}",
    ]
    subprocess.run(["chromium", *options, page.as_uri()], check=True, timeout=120)
    printed = subprocess.check_output(["pdftotext", tmp_path / "page.pdf", "-"], text=True)
    for words in ("may disagree: 1", "revision of 2001-01-01", "example.org", "<script>alert(1)"):
        assert words in " ".join(printed.split())
