"""Turn a text into the claims to judge, each with the subject that its words leave unsaid."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from tdb import sql
from tdb.checking import facts, subjects
from tdb.checking.verdicts import Checker, Claim
from tdb.db import Connection
from tdb.finding import drafts
from tdb.finding.claims import Text, checked
from tdb.finding.drafts import Sentence

_SQL = sql.queries("search/drafts")

_PRONOUN = re.compile(r"(?i)(?:(?P<he>he|his)|(?P<she>she|her)|(?P<it>its?)|they|their)\b(?!['’-])")
_EMPTY_IT = re.compile(
    r"(?i)it (?:seems|appears|took|takes|(?:is|was) (?:not until|\S+ to)|.*\bthat)\b"
)
# People end a sentence, and start the next without a capital. "Inc." and "etc." are too short.
_CARELESS_SENTENCE = re.compile(r"\S.*?(?:(?:[a-z]{4}[.?]|[?!]{2})(?= [a-z])|$)")
_PLAIN_WORD = re.compile(r"(?<!\S)(?![#@]|https?:)\S*\w")
_FEWEST_WORDS = 4
# A name after one of these is a place, a work or a quality, and so not whom the next "he" means.
_BEFORE_A_THING = re.compile(r"\b(?:in|at|near|the|an?|album|song|single) \W?$")
_BEFORE_A_WORD = re.compile(r"(?:\b(?:of|from|to|is|was)|,) $")


class Statement(NamedTuple):
    """A sentence as it was written, and a claim for each of its facts."""

    sentence: Sentence
    claims: list[Claim]


class _Known(NamedTuple):
    """A subject that has an article, and what that article calls it: he, she or it."""

    name: str
    pronoun: str

    @property
    def is_person(self) -> bool:
        return self.pronoun != "it"


class Reader:
    """Reads texts against one corpus."""

    def __init__(self, conn: Connection, checker: Checker) -> None:
        self._conn, self._checker = conn, checker
        self._language = drafts.language_of(conn, checker.corpus_id)
        self._known = cache(self._look_up)

    def statements(self, text: Text) -> list[Statement]:
        """What a document or a post states. A text of one sentence is a claim, whatever it says."""
        sentences = drafts.sentences_of(text.blocks, self._language)
        whole = Sentence(text.blocks[0].text if text.blocks else "", 0, 0)
        if not text.is_document:
            sentences = self._of_a_post(sentences) if self._checker.english else []
            if len(sentences) < 2:
                return [self._statement(sentences[0] if sentences else whole, None, None, False)[0]]
        return [
            statement
            for statement in self._in_context(text, sentences)
            if drafts.states_something(statement.sentence.text, self._language)
            or (not text.is_document and "?" in statement.sentence.text)
        ] or ([] if text.is_document else [self._statement(whole, None, None, False)[0]])

    def _of_a_post(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Without remarks such as "So sad!", which have few words and no name."""
        pieces = [
            Sentence(found[0], block, start + found.start())
            for text, block, start in sentences
            for found in _CARELESS_SENTENCE.finditer(text)
        ]
        return [
            piece
            for piece in pieces
            if len(_PLAIN_WORD.findall(piece.text)) >= _FEWEST_WORDS
            or _PRONOUN.match(piece.text)
            or (" " in piece.text and (subjects.names(piece.text[1:]) or self._named(piece.text)))
        ]

    def _in_context(self, text: Text, sentences: Sequence[Sentence]) -> Iterator[Statement]:
        """A section has the document's subject, unless its heading and its text name another."""
        headings = [n for n, block in enumerate(text.blocks) if block.kind == "heading"]
        title = drafts.title_of(text.blocks)
        own = self._subject(title, [each.text for each in sentences])
        before: str | None = None
        is_meant = title is not None
        for heading, group in groupby(
            sentences, lambda each: max((n for n in headings if n < each.block), default=None)
        ):
            section, subject = list(group), own
            if heading is not None and text.blocks[heading].text != title:
                words = text.blocks[heading].text
                named = self._subject(words, [each.text for each in section])
                if named and subjects.is_among(named.partition(" (")[0], subjects.words(words)):
                    subject = named
                before, is_meant = None, True
            for sentence in section:
                statement, is_meant = self._statement(sentence, subject, before, is_meant)
                yield statement
                before = sentence.text

    def _statement(
        self, sentence: Sentence, subject: str | None, before: str | None, is_meant: bool
    ) -> tuple[Statement, bool]:
        """`is_meant` says that a pronoun could stand only for the subject. So does the result."""
        text = checked(sentence.text, f"The sentence {sentence.text[:40]!r}…")
        if not self._checker.english:
            return Statement(sentence, [Claim(text, subject)]), False
        claims, known = [], self._known(subject) if subject else None
        for fact in facts.split(text):
            named = _with_name(fact, known) if known and is_meant else fact
            claims.append(self._claim(named, subject, before))
            before = fact
            is_meant = known is not None and _leaves_no_doubt(named, known, named != fact)
        return Statement(sentence, claims), is_meant

    def _claim(self, text: str, subject: str | None, before: str | None) -> Claim:
        pronoun = _PRONOUN.match(subjects.main_clause(text))
        known = self._known(subject) if subject else None
        if pronoun and known and known.is_person and pronoun.lastgroup != known.pronoun:
            # An "it" or a "she" is not the man that the document is about.
            his_name = "|".join(map(re.escape, known.name.split()))
            return Claim(text, None, re.sub(rf"\b(?:{his_name})\b", "", before or ""))
        other = self._named(subjects.main_clause(text))
        if other and not subjects.is_among(other, subjects.words(subject)):
            return Claim(text)
        return Claim(text, subject, before if pronoun else None)

    def _subject(self, heading: str | None, sentences: Sequence[str]) -> str | None:
        """An article's title, or else the name that the text starts with, which has no article."""
        known = drafts.subject_of(self._conn, self._checker.corpus_id, heading, sentences)
        unknown = (subjects.opening_name(each) for each in sentences[:2] if self._checker.english)
        return known or next(filter(None, unknown), None)

    def _named(self, clause: str) -> str | None:
        """The name of an article with which the clause starts."""
        start = clause.removeprefix("The ").lower()
        return next((n for n in self._checker.names(clause) if start.startswith(n.lower())), None)

    def _look_up(self, subject: str) -> _Known | None:
        for article in self._checker.articles(Claim(subject)):
            if article.title == subject:
                ids = {"corpus_id": self._checker.corpus_id, "article_id": article.article_id}
                [pronoun] = self._conn.execute(_SQL["pronoun"], ids).fetchone() or ["it"]
                return _Known(subject.partition(" (")[0], pronoun)
        return None


def _with_name(text: str, subject: _Known) -> str:
    """Put the subject's name for the pronoun that opens the sentence, if that is its pronoun."""
    clause = subjects.main_clause(text)
    opening, pronoun = text.removesuffix(clause), _PRONOUN.match(clause)
    if not pronoun or pronoun.lastgroup != subject.pronoun or _EMPTY_IT.match(clause):
        return text
    if _names_people(opening) if subject.is_person else subjects.names(opening):
        return text
    ending = "'s" if pronoun[0].lower() in ("his", "her", "its") else ""
    return opening + subject.name + ending + clause[pronoun.end() :]


def _leaves_no_doubt(text: str, subject: _Known, had_pronoun: bool) -> bool:
    """Whether the sentence starts with the subject, and offers a pronoun nothing else to mean.

    Nearly every sentence has another thing in it, so one about a thing has to say what that is, or
    to have called it "it" already.
    """
    own, clause = subjects.words(subject.name), subjects.main_clause(text)
    first = re.match(r"(?:[Tt]he )?\w+(?: [A-Z0-9][\w.-]*)*", clause)
    if not (first and subjects.words(first[0].split()[-1]) <= own):
        return False
    rest = clause[first.end() :]
    if not subject.is_person:
        return rest.startswith((" is ", " was ")) or (had_pronoun and rest.startswith(" "))
    return not (subjects.someone_else("He", text, own) or _names_people(rest))


def _names_people(text: str) -> bool:
    """Whether it may, after its first word. "To Leeds" names a place, and "to Ned Roe" a person."""
    for name in subjects.names(text):
        before = text[: name.start()]
        is_one_word = " " not in name[0] and _BEFORE_A_WORD.search(before)
        if before and not (is_one_word or _BEFORE_A_THING.search(before)):
            return True
    return False
