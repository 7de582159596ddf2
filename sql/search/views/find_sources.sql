-- The search that the command line, Python and BI tools share.

-- What tdb.find_sources returns, with the last columns of tdb.found_sources too. Users' views
-- depend on the result type of that function, so it cannot gain them. A claim that is taken from
-- the corpus names its `own_sentences`, whose sources it has already.
CREATE OR REPLACE FUNCTION tdb_wiki.find_sources(
    claim text, k integer, corpus text, vector real[], mode text,
    kinds text[], domains text[], from_year integer, to_year integer,
    include_deprecated boolean, include_weak boolean, own_sentences integer[] DEFAULT NULL
) RETURNS TABLE (
    rank integer, identifier text, score float8,
    source_title text, authors text, publisher text, date text, year integer, kind text,
    domain text, url text, archive_url text, rating text,
    article text, article_url text, section text, sentence text, articles integer,
    good_match boolean, warnings text, left_out text
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    wiki tdb_wiki.corpora := tdb_wiki.searched_corpus(corpus, claim, k);
    mistake text := CASE
        WHEN mode IS NULL OR mode NOT IN ('hybrid', 'lexical', 'dense') THEN
            'The mode must be hybrid, lexical or dense.'
        WHEN mode = 'dense' AND vector IS NULL THEN 'A dense search needs the claim''s vector.'
        WHEN mode <> 'lexical' AND vector IS NOT NULL
            AND tdb_wiki.current_embedding(wiki.corpus_id) IS NULL THEN
            format('Corpus %L has no vectors. Run `tdb embed`.', corpus)
        WHEN from_year > to_year THEN 'The first year is after the last. Swap them.'
    END;
    meaning real[] := CASE WHEN mode <> 'lexical' THEN vector END;
    cited text := tdb_wiki.as_identifier(claim);
    corrected text;
    terms record;
    aliased integer[];
    best record;
BEGIN
    IF mistake IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = mistake;
    END IF;
    IF cited IS NOT NULL THEN
        RETURN QUERY SELECT * FROM tdb_wiki.who_cites(wiki, cited, k);
        RETURN;
    END IF;
    kinds := (SELECT array_agg(tdb_wiki.kind_facet(lower(trim(name)))) FROM unnest(kinds) AS name);
    domains := (
        SELECT array_agg(tdb_wiki.domain_facet(
            substring(lower(trim(name)) FROM '^(?:\w+://)?(?:www\.|\*?\.)?([^/]*)')
        ))
        FROM unnest(domains) AS name
    );
    include_weak := include_weak IS TRUE;
    corrected := tdb_wiki.corrected(wiki.corpus_id, claim);
    terms := tdb_wiki.search_terms(wiki.corpus_id, corrected);
    aliased := tdb_wiki.aliased_articles(wiki.corpus_id, corrected, terms.words);

    best := tdb_wiki.best_sources(
        wiki.corpus_id, terms.words, terms.idfs, aliased, mode <> 'dense', meaning, k,
        kinds, domains, from_year, to_year, TRUE, include_weak, own_sentences
    );
    IF NOT (best.good_match OR include_weak) THEN
        RETURN;
    END IF;
    IF best.excluded IS NOT NULL AND include_deprecated IS NOT TRUE THEN
        left_out := best.excluded;
        RAISE NOTICE 'Left out for "%": %.', left(claim, 80), left_out
        USING HINT = '--include-deprecated, or include_deprecated in SQL, shows what was left out.';
        best := tdb_wiki.best_sources(
            wiki.corpus_id, terms.words, terms.idfs, aliased, mode <> 'dense', meaning, k,
            kinds, domains, from_year, to_year, FALSE, include_weak, own_sentences
        );
    END IF;

    RETURN QUERY
    SELECT
        b.rank::integer, s.identifier, b.score,
        s.source_title, s.authors, s.publisher, s.date, s.year, s.kind,
        s.domain, s.url, s.archive_url, s.rating,
        a.title, wiki.site || tdb_wiki.url_path(a.title), citing.section, citing.text, b.articles,
        best.good_match, tdb_wiki.merged_warnings(s.warnings, b.warnings), left_out
    FROM unnest(
        best.article_ids, best.sentence_ids, best.source_ids, best.scores, best.articles,
        best.warnings
    ) WITH ORDINALITY AS b (article_id, sentence_id, source_id, score, articles, warnings, rank)
    CROSS JOIN LATERAL tdb_wiki.shown_source(wiki.corpus_id, b.article_id, b.source_id) AS s
    CROSS JOIN LATERAL (
        SELECT * FROM tdb_wiki.sentences
        WHERE corpus_id = wiki.corpus_id AND sentence_id = b.sentence_id OFFSET 0
    ) AS citing
    CROSS JOIN LATERAL (
        SELECT title FROM tdb_wiki.articles
        WHERE corpus_id = wiki.corpus_id AND article_id = b.article_id OFFSET 0
    ) AS a
    ORDER BY b.rank;
END
$$;

CREATE OR REPLACE FUNCTION tdb.find_sources(
    claim text,
    k integer DEFAULT 10,
    corpus text DEFAULT 'wikipedia',
    vector real[] DEFAULT NULL,
    mode text DEFAULT 'hybrid',
    kinds text[] DEFAULT NULL,
    domains text[] DEFAULT NULL,
    from_year integer DEFAULT NULL,
    to_year integer DEFAULT NULL,
    include_deprecated boolean DEFAULT FALSE,
    include_weak boolean DEFAULT FALSE
) RETURNS TABLE (
    rank integer, identifier text, score float8,
    source_title text, authors text, publisher text, date text, year integer, kind text,
    domain text, url text, archive_url text, rating text,
    article text, article_url text, section text, sentence text, articles integer,
    good_match boolean
)
LANGUAGE sql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
    SELECT
        rank, identifier, score, source_title, authors, publisher, date, year, kind,
        domain, url, archive_url, nullif(concat_ws('; ', warnings, rating), ''),
        article, article_url, section, sentence, articles, good_match
    FROM tdb_wiki.find_sources(
        claim, k, corpus, vector, mode, kinds, domains, from_year, to_year,
        include_deprecated, include_weak
    )
$$;

COMMENT ON FUNCTION tdb.find_sources IS
'The k sources most likely to confirm or refute a claim, judged by what Wikipedia cites them for:
tdb has not read them. Searches by words, and also by meaning if given the claim''s vector. Returns
no rows for a claim that the corpus does not cover, unless include_weak. rating starts with any
warnings, such as retracted. A notice names the sources that ratings left out. Given a DOI, ISBN,
link or other identifier for a claim, it returns the first k sentences that cite that.';
