-- The results that `tdb find --save` keeps.

CREATE OR REPLACE VIEW tdb.found_sources AS
SELECT
    c.name AS corpus, r.name, r.saved_at, r.claim, r.rank, r.identifier, r.score,
    r.source_title, r.authors, r.publisher, r.date, r.year, r.kind, r.domain, r.url, r.archive_url,
    r.rating, r.article, r.article_url, r.section, r.sentence, r.articles, r.good_match,
    r.warnings, r.left_out
FROM tdb_wiki.saved_results AS r
INNER JOIN tdb_wiki.corpora AS c ON r.corpus_id = c.corpus_id;

COMMENT ON VIEW tdb.found_sources IS
'One row per saved search, claim and source. A claim with no source has one row, without a rank.';
COMMENT ON COLUMN tdb.found_sources.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.found_sources.name IS 'The name given to --save.';
COMMENT ON COLUMN tdb.found_sources.saved_at IS 'When the search ran.';
COMMENT ON COLUMN tdb.found_sources.claim IS 'The claim.';
COMMENT ON COLUMN tdb.found_sources.rank IS 'From 1, the best.';
COMMENT ON COLUMN tdb.found_sources.identifier IS
'The source''s primary identifier, such as DOI:10.1234/ab.56. NULL if none, or a hijacked link.';
COMMENT ON COLUMN tdb.found_sources.score IS
'Its share of the candidates'' scores, from 0 to 1. It is no measure of truth.';
COMMENT ON COLUMN tdb.found_sources.source_title IS 'The source''s title.';
COMMENT ON COLUMN tdb.found_sources.authors IS 'Its authors.';
COMMENT ON COLUMN tdb.found_sources.publisher IS 'Its publisher, journal or site.';
COMMENT ON COLUMN tdb.found_sources.date IS 'Its date, as written.';
COMMENT ON COLUMN tdb.found_sources.year IS 'The year in that date.';
COMMENT ON COLUMN tdb.found_sources.kind IS 'web, news, book, journal and so on.';
COMMENT ON COLUMN tdb.found_sources.domain IS 'The host of its link. NULL if that was hijacked.';
COMMENT ON COLUMN tdb.found_sources.url IS
'Its link, or else one that looks up its identifier. The archived copy of a dead or hijacked link.';
COMMENT ON COLUMN tdb.found_sources.archive_url IS 'An archived copy.';
COMMENT ON COLUMN tdb.found_sources.rating IS 'Its publisher''s rating, if ratings were loaded.';
COMMENT ON COLUMN tdb.found_sources.article IS
'The Wikipedia article that cites it in the sentence shown.';
COMMENT ON COLUMN tdb.found_sources.article_url IS 'That article''s address.';
COMMENT ON COLUMN tdb.found_sources.section IS 'The nearest heading above. NULL in the lead.';
COMMENT ON COLUMN tdb.found_sources.sentence IS
'The sentence that cites it and fits the claim best.';
COMMENT ON COLUMN tdb.found_sources.articles IS 'How many articles cite it.';
COMMENT ON COLUMN tdb.found_sources.good_match IS 'Whether the corpus seems to cover the claim.';
COMMENT ON COLUMN tdb.found_sources.warnings IS
'What Wikipedia''s editors say against it, such as retracted, usurped or failed verification.';
COMMENT ON COLUMN tdb.found_sources.left_out IS
'The sources that ratings kept out of this claim''s results, and why.';
