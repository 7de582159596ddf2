"""Tell whom an English sentence is about, from its capitals and its pronouns."""

import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz import fuzz

from tdb.loaders.wikitext.sentences import split_sentences

_WORD = r"[A-ZÀ-ÞĀ-ſ0-9][\w.&-]*(?:['’][A-Z]\w+)?"
_NAME = re.compile(
    rf"(?<![\w'’$.,-])(?!\d{{4}} ){_WORD}(?: (?:(?:of|the|van|von|de|da|la) )*{_WORD})*"
)
# Words that have a capital only because a sentence starts with them, or that name no subject.
_NOT_NAMES = frozenset(
    """a about according across actually additionally after against all along also although among an
    and another any apparently around as at because before between born both but by can currently
    despite did do does during each even eventually every everyone except few finally following for
    from furthermore generally had has have he heard her here his however i if in initially instead
    is it its just later like look love many meanwhile more most much my nevertheless no nonetheless
    not now of often on once one only originally other our over people previously read recently
    remember reminder saw say several she since so some soon still such that the their then there
    therefore these they think this those though through throughout thus today two typically under
    unlike until upon usually was we were what when where while who why with within without
    yesterday yet you your
    mr mrs president senator sir
    monday tuesday wednesday thursday friday saturday sunday january february march april may june
    july august september october november december""".split()  # noqa: SIM905
)
_RELATIVES = {
    "he": "father|son|brother|husband|uncle|nephew|grandfather|grandson|stepfather|boyfriend",
    "she": "mother|daughter|sister|wife|aunt|niece|grandmother|granddaughter|stepmother|girlfriend",
}
_EITHER = "cousin|friend|partner|manager|child|successor|predecessor"
_ANY_RELATIVE = "|".join([*_RELATIVES.values(), _EITHER, "parents", "children"])
_SOMEONE_S_RELATIVE = re.compile(
    rf"(?:\b(?:[Hh]is|[Hh]er|[Tt]heir)|\S+['’]s?) (?:[\w-]+ ){{0,2}}?({_ANY_RELATIVE})\b"
)
_REFERS_BACK = re.compile(r"(?i)(?:he|she|it|they|his|her|its|their|this|these)\b")
_OPENING_CLAUSE = re.compile(r"(?:In|On|At|By|After|During|From|When) [^,]{1,60},(?: \d{4},)? ")


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]


def names(sentence: str) -> list[re.Match[str]]:
    """Each run of capitalised words, such as "Bank of Norway" or "Apollo 11"."""
    blanked = re.sub(r"[\w.&-]*\w", _blank_if_common, sentence)
    return [name for name in _NAME.finditer(blanked) if any(map(str.isupper, name[0]))]


def words(*texts: str | None) -> set[str]:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", " ".join(filter(None, texts))).casefold()
    return set(re.findall(r"\w+", re.sub("[\u0300-\u036f]", "", letters)))


def is_among(name: str, known: Iterable[str]) -> bool:
    """Whether each word of a name is known, but for an ending or a slip of the pen."""
    known = set(known)
    return all(
        word in known or any(fuzz.ratio(word, other) > 85 for other in known)
        for word in words(name) - _NOT_NAMES
    )


def names_a_namesake(claim: str, name: str, subject: set[str]) -> bool:
    """Whether the claim has this name only within another: Sally Hale, or Tom Hale Street.

    `subject` holds the words of all the subject's names. Any word may come before a full name.
    """
    alike = [found[0] for found in names(claim) if words(found[0]) & words(name)]
    return bool(alike) and not any(
        is_among(each, subject) or (" " in name and each.rstrip(".").endswith(f" {name}"))
        for each in alike
    )


def antecedents(sentence: str, context: str | None) -> list[str]:
    """The sentences of the paragraph that lead up to one whose subject is "he", "it" or "this"."""
    earlier, passage = sentences(context or ""), [sentence]
    while earlier and _REFERS_BACK.match(main_clause(passage[0])):
        passage.insert(0, earlier.pop())
    return passage[:-1]


def someone_else(sentence: str, context: str | None, subject: set[str]) -> str | None:
    """Whom a sentence may be about, in place of the article's subject with these words for names.

    A "he" is in doubt if the sentences before it start with another name, or bring in a father or
    a son, whichever part he has in them.
    """
    before = antecedents(sentence, context)
    if pronoun := re.match(r"(?i)(?:(he|his)|she|her)\b", main_clause(sentence)):
        kin = re.compile(rf"\b(?:{_RELATIVES['he' if pronoun[1] else 'she']}|{_EITHER})\b(?! of)")
        for earlier in before:
            if relative := kin.search(earlier):
                return relative[0]
        if before and (other := _other_opening(before[0], context, subject)):
            return other
    return _other_opening(sentence, context, subject)


def starts_with(sentence: str, subject: set[str]) -> bool:
    """Whether a sentence's main clause starts with one of these words, or with a pronoun."""
    clause = main_clause(sentence).removeprefix("The ")
    return bool(_REFERS_BACK.match(clause) or words(clause.partition(" ")[0]) & subject)


def opening_name(sentence: str, context: str | None = None) -> str | None:
    """The name that a sentence starts with. One word that comes first may be a common one,
    unless it also has a capital in the middle of an earlier sentence."""
    clause = main_clause(sentence)
    first = next((name[0] for name in names(clause) if name.start() == 0), None)
    if not first or " " in first or clause != sentence:
        return first
    return first if re.search(rf"[\w,] {re.escape(first)}\b", context or "") else None


def _other_opening(sentence: str, context: str | None, subject: set[str]) -> str | None:
    """The relative or other name that starts a sentence, unless it goes on to the subject."""
    clause, other = main_clause(sentence), opening_name(sentence, context)
    relative = _SOMEONE_S_RELATIVE.search(clause)
    if relative and all(word[0].isupper() for word in clause[: relative.start()].split()):
        # The relative's own name comes next, and may well end in the subject's.
        other, clause = relative[1], re.sub(r"^,?(?: \W?[A-Z]\S*)+", "", clause[relative.end() :])
    return None if any(is_among(name[0], subject) for name in names(clause)) else other


def main_clause(sentence: str) -> str:
    """The sentence without an opening such as "In 1950,"."""
    opening = _OPENING_CLAUSE.match(sentence)
    return sentence[opening.end() :] if opening else sentence


def _blank_if_common(word: re.Match[str]) -> str:
    return "_" * len(word[0]) if word[0].istitle() and word[0].lower() in _NOT_NAMES else word[0]
