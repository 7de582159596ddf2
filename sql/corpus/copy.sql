-- The columns that the loader fills. loaders/corpus/rows.py lays its rows out in this order.

-- name: articles
COPY tdb_wiki.articles (
    corpus_id, article_id, title, page_id, revision_id, revised_at, number, digest,
    names, short_footnotes, sentence_starts, sentence_places, extraction_version, text
) FROM STDIN;

-- name: sentences
COPY tdb_wiki.sentences (
    corpus_id, article_id, sentence_id, start_offset, place, section, text, previous_text
) FROM STDIN;

-- name: sentence_sources
COPY tdb_wiki.sentence_sources (corpus_id, article_id, sentence_id, source_id, warnings) FROM STDIN;

-- name: citations
COPY tdb_wiki.citations (
    corpus_id, article_id, sentence_id, citation_id, reference_id, text_offset, location, warnings
) FROM STDIN;

-- name: references
COPY tdb_wiki."references" (
    corpus_id, article_id, reference_id, position, source_id, name, location
) FROM STDIN;

-- name: sources
COPY tdb_wiki.sources (
    corpus_id, article_id, source_id, identifier, work, kind, title, authors, date, year, publisher,
    domain, site, url, archive_url, link_status, warnings, quote, name, wikitext
) FROM STDIN;

-- name: identifiers
COPY tdb_wiki.identifiers (corpus_id, article_id, source_id, rank, identifier) FROM STDIN;

-- name: categories
COPY tdb_wiki.categories (corpus_id, article_id, position, category) FROM STDIN;

-- name: aliases
COPY tdb_wiki.aliases (corpus_id, article_id, position, alias) FROM STDIN;

-- name: citation_needed
COPY tdb_wiki.citation_needed (corpus_id, article_id, start_offset, section, text) FROM STDIN;

-- name: unresolved
COPY tdb_wiki.unresolved (corpus_id, article_id, position, kind, name) FROM STDIN;

-- name: infobox_fields
COPY tdb_wiki.infobox_fields (
    corpus_id, article_id, position, infobox, field, value, citation_id, in_lead
) FROM STDIN;
