-- The search that the command line, Python and BI tools share.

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
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    wiki tdb_wiki.corpora := (SELECT c FROM tdb_wiki.corpora AS c WHERE c.name = corpus);
    mistake text := CASE
        WHEN wiki.corpus_id IS NULL THEN
            format('There is no corpus called %L. tdb.corpora lists them.', corpus)
        WHEN length(claim) > 10000 THEN
            format('A claim may have 10,000 characters, and this has %s. Split it.', length(claim))
        WHEN k IS NULL OR k NOT BETWEEN 1 AND 10000 THEN 'k must be between 1 and 10,000.'
        WHEN mode IS NULL OR mode NOT IN ('hybrid', 'lexical', 'dense') THEN
            'The mode must be hybrid, lexical or dense.'
        WHEN mode = 'dense' AND vector IS NULL THEN 'A dense search needs the claim''s vector.'
        WHEN mode <> 'lexical' AND vector IS NOT NULL
            AND tdb_wiki.current_embedding(wiki.corpus_id) IS NULL THEN
            format('Corpus %L has no vectors. Run `tdb embed`.', corpus)
        WHEN from_year > to_year THEN 'The first year is after the last. Swap them.'
    END;
    words text := CASE WHEN mode <> 'dense' THEN claim END;
    meaning real[] := CASE WHEN mode <> 'lexical' THEN vector END;
    depth integer;
    among integer[];
    candidates integer[];
    covered boolean;
    chosen record;
BEGIN
    IF mistake IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = mistake;
    END IF;
    kinds := (SELECT array_agg(tdb_wiki.kind_facet(lower(trim(name)))) FROM unnest(kinds) AS name);
    domains := (
        SELECT array_agg(tdb_wiki.domain_facet(
            substring(lower(trim(name)) FROM '^(?:\w+://)?(?:www\.|\*?\.)?([^/]*)')
        ))
        FROM unnest(domains) AS name
    );
    depth := greatest(80, 2 * k);

    -- One round nearly always finds k sources. Further rounds look only at the sentences that pass
    -- the filters, and then ever deeper.
    LOOP
        candidates := tdb_wiki.candidate_sentences(wiki.corpus_id, words, meaning, depth, among);

        WITH scored AS MATERIALIZED (
            SELECT * FROM tdb_wiki.scored_sources(wiki.corpus_id, claim, meaning, candidates)
        )

        SELECT
            coalesce(covered, (SELECT good_match FROM scored LIMIT 1), FALSE) AS covered,
            array_agg(sentence_id) AS sentence_ids, array_agg(source_id) AS source_ids,
            array_agg(score) AS scores, array_agg(articles) AS articles,
            array_agg(rating) AS ratings
        INTO chosen
        FROM (
            SELECT *
            FROM (SELECT * FROM scored ORDER BY score DESC, identifier COLLATE "C") AS ranked
            CROSS JOIN LATERAL (
                SELECT source_id, (s.rating).rating
                FROM tdb_wiki.sources_of(wiki.corpus_id, ranked.sentence_id) AS s
                WHERE
                    s.identifier_key = ranked.identifier_key
                    AND tdb_wiki.passes(
                        s.kind, s.domain, s.year, kinds, domains, from_year, to_year
                    )
                    AND (include_deprecated OR (s.rating).excluded IS NOT TRUE)
                LIMIT 1
            ) AS passing
            LIMIT k
        ) AS best;

        covered := chosen.covered;
        IF NOT covered AND include_weak IS NOT TRUE THEN
            RETURN;
        END IF;
        EXIT WHEN cardinality(chosen.scores) = k OR cardinality(candidates) < depth;
        IF among IS NULL AND num_nonnulls(kinds, domains, from_year, to_year) > 0 THEN
            among := tdb_wiki.passing_sentences(wiki.corpus_id, kinds, domains, from_year, to_year);
        ELSE
            depth := depth * 2;
        END IF;
    END LOOP;

    RETURN QUERY
    SELECT
        best.rank::integer, s.identifier, best.score,
        s.title, s.authors, s.publisher, s.date, s.year::integer, s.kind, s.domain,
        coalesce(s.url, tdb_wiki.link(
            split_part(s.identifier, ':', 1), substring(s.identifier FROM ':(.*)')
        )),
        s.archive_url, best.rating,
        a.title, wiki.site || tdb_wiki.url_path(a.title), citing.section, citing.text,
        best.articles, covered
    FROM unnest(
        chosen.sentence_ids, chosen.source_ids, chosen.scores, chosen.articles, chosen.ratings
    ) WITH ORDINALITY AS best (sentence_id, source_id, score, articles, rating, rank)
    CROSS JOIN LATERAL (
        SELECT * FROM tdb_wiki.sentences
        WHERE corpus_id = wiki.corpus_id AND sentence_id = best.sentence_id OFFSET 0
    ) AS citing
    CROSS JOIN LATERAL (
        SELECT * FROM tdb_wiki.sources
        WHERE (corpus_id, article_id, source_id)
            = (wiki.corpus_id, citing.article_id, best.source_id)
        OFFSET 0
    ) AS s
    CROSS JOIN LATERAL (
        SELECT title FROM tdb_wiki.articles
        WHERE corpus_id = wiki.corpus_id AND article_id = citing.article_id OFFSET 0
    ) AS a
    ORDER BY best.rank;
END
$$;

COMMENT ON FUNCTION tdb.find_sources IS
'The k sources most likely to confirm or refute a claim, judged by what Wikipedia cites them for:
tdb has not read them. Searches by words, and also by meaning if given the claim''s vector. Returns
no rows for a claim that the corpus does not cover, unless include_weak.';
