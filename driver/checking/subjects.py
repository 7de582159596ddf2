"""Tell whom an English sentence is about, from its capitals and its pronouns."""

import calendar
import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz import fuzz

from tdb.loaders.wikitext.sentences import split_sentences

_WORD = r"[A-ZÀ-ÞĀ-ſ0-9][\w.&-]*(?:['’][A-Z]\w+)?"
_NAME = re.compile(
    rf"(?<![\w'’$.,-])(?!\d{{4}} ){_WORD}(?: (?:(?:of|the|van|von|de|da|la) )*{_WORD})*"
)
# English's articles, pronouns, prepositions, conjunctions and auxiliaries start many a sentence,
# and are no part of the name that follows.
_FUNCTION_WORDS = frozenset(
    """a about according across after against all along although among an and another any are
    around as at because before between both but by despite did do does during each every except few
    following for from had has have he her his how however i if in is it its like many more most
    much my no not of on once one only other our over several she since so some such that the their
    then there these they this those though through throughout to under unlike until upon was we
    were what when where which while who why with within without yet you your""".split()  # noqa: SIM905
)
_DATE = re.compile(rf"\d* ?(?:{'|'.join(calendar.month_name[1:])})[ \d.]*")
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
_WHEN = r"(?:In|On|At|By|After|During|From|When|\w+ \w+ later|Later|Then)\b"
_OPENING_CLAUSE = re.compile(
    rf"{_WHEN}(?: [^,]{{1,30}}?)? (?=(?:he|she|it|they) )(?<!When )(?<!After )"
    rf"|In \d{{4}} (?=[A-Z])|{_WHEN}(?: [^,]{{1,60}})?,(?: \d{{4}},)? "
)


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]


def names(sentence: str) -> list[re.Match[str]]:
    """Each run of capitalised words, such as "Bank of Norway" or "Apollo 11"."""
    blanked = re.sub(r"(?:^|(?<=[.:?!] ))\w+|\bI\b(?= [a-z])", _blank_if_common, sentence)
    found = _NAME.finditer(blanked)
    return [
        name for name in found if any(map(str.isupper, name[0])) and not _DATE.fullmatch(name[0])
    ]


def words(*texts: str | None) -> set[str]:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", " ".join(filter(None, texts))).casefold()
    return set(re.findall(r"\w+", re.sub("[\u0300-\u036f]", "", letters)))


def is_among(name: str, known: Iterable[str]) -> bool:
    """Whether each word of a name is known, but for an ending or a slip of the pen."""
    known = set(known)
    return all(
        word in known or any(fuzz.ratio(word, other) > 85 for other in known)
        for word in words(name) - _FUNCTION_WORDS
    )


def referents(claim: str, context: str | None, subject: str | None) -> list[str]:
    """What a claim's opening "he" or "it" may stand for. The evidence has to mention one of these.

    That is something in the sentence before, or else the subject of the claim's document.
    """
    if not (pronoun := _REFERS_BACK.match(main_clause(claim))):
        return []
    known = words(subject)
    if subject and pronoun[0].lower() in ("he", "his", "she", "her"):
        return [someone_else(claim, context, known) or subject]
    named = [name[0] for name in names(context or "") if not is_among(name[0], known)]
    return named or ([subject] if subject else sorted(words(context) - _FUNCTION_WORDS))


def is_about_another(claim: str, known: Iterable[str]) -> bool:
    """Whether a claim's subject is a bare "he" or "it", or its first name is not among these."""
    unknown = (not is_among(name[0], known) for name in names(claim))
    return bool(_REFERS_BACK.match(main_clause(claim))) or next(unknown, False)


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
    return (
        "_" * len(word[0]) if word[0].istitle() and word[0].lower() in _FUNCTION_WORDS else word[0]
    )
