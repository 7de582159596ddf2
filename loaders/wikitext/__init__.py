"""Wikitext to plain text, sentences, citations, references and sources, with no database."""

from tdb.loaders.wikitext.article import extract, parse_source
from tdb.loaders.wikitext.limits import Rejected
from tdb.loaders.wikitext.model import (
    GAP,
    Article,
    Citation,
    Reference,
    Sentence,
    Source,
    Unresolved,
)
from tdb.loaders.wikitext.rules import rules_for
from tdb.loaders.wikitext.sentences import split_sentences

__all__ = [
    "GAP",
    "Article",
    "Citation",
    "Reference",
    "Rejected",
    "Sentence",
    "Source",
    "Unresolved",
    "extract",
    "parse_source",
    "rules_for",
    "split_sentences",
]
