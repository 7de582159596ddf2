-- What Wikipedia says about a claim: sentences, each with the sources that could confirm it.

-- The sources of the cited sentence at this offset, or else of the next one before `before`.
-- `follows` is the part of that sentence between a source's footnote and the footnote before it.
CREATE OR REPLACE FUNCTION tdb_wiki.next_sources(
    corpus integer, article integer, start integer, before integer
) RETURNS TABLE (start_offset integer, sources jsonb)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH cited AS (
        SELECT sentence_id, start_offset, text FROM tdb_wiki.sentences
        WHERE (corpus_id, article_id) = (corpus, article)
            AND start_offset >= start AND start_offset < before
        ORDER BY start_offset
        LIMIT 1
    ),

    footnotes AS (
        SELECT
            c.*, cited.start_offset, cited.text, c.text_offset - cited.start_offset AS after,
            coalesce(max(c.text_offset - cited.start_offset) OVER (
                ORDER BY c.text_offset RANGE BETWEEN UNBOUNDED PRECEDING AND 3 PRECEDING
            ), 0) AS since
        FROM cited
        INNER JOIN tdb_wiki.citations AS c
            ON (c.corpus_id, c.article_id, c.sentence_id) = (corpus, article, cited.sentence_id)
    )

    SELECT
        f.start_offset,
        jsonb_agg(
            to_jsonb(shown) - 'excluded' || jsonb_build_object(
                'warnings', tdb_wiki.merged_warnings(
                    shown.warnings, f.warnings,
                    CASE WHEN shown.excluded THEN shown.rating || ' publisher' END
                ),
                'location', coalesce(f.location, r.location),
                'quote', s.quote,
                'follows', trim(substr(f.text, f.since + 1, f.after - f.since), ' ,;:')
            )
            ORDER BY
                shown.excluded OR num_nonnulls(shown.warnings, f.warnings) > 0,
                f.citation_id, r.position
        )
    FROM footnotes AS f
    INNER JOIN tdb_wiki.references AS r
        ON (r.corpus_id, r.article_id, r.reference_id) = (corpus, article, f.reference_id)
    INNER JOIN tdb_wiki.sources AS s
        ON (s.corpus_id, s.article_id, s.source_id) = (corpus, article, r.source_id)
    CROSS JOIN LATERAL tdb_wiki.shown_source(corpus, article, r.source_id) AS shown
    GROUP BY f.start_offset
$$;

-- The k best sentences and the wanted ones, as `ranked_sentences` takes those, with their sources.
CREATE OR REPLACE FUNCTION tdb_wiki.found_sentences(
    corpus integer, claim text, k integer, wanted jsonb
) RETURNS TABLE (
    rank integer, article text, sentence text, sources jsonb, sources_from text, score float8,
    section text, place text, context text, named_as text, revision_url text,
    revised_at timestamptz, article_id integer, start_offset integer
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    site text := (SELECT site FROM tdb_wiki.corpora WHERE corpus_id = corpus);
BEGIN
    RETURN QUERY
    WITH ranked AS MATERIALIZED (
        SELECT *, row_number() OVER (ORDER BY score DESC, article_id, start_offset) AS rank
        FROM tdb_wiki.ranked_sentences(corpus, claim, 60 + 2 * k, wanted)
    )

    SELECT
        s.rank::integer, a.title, s.sentence, coalesce(cited.sources, '[]'), cited.sources_from,
        s.score, s.section, s.place,
        nullif(rtrim(substr(a.text, s.paragraph_start + 1, s.start_offset - s.paragraph_start)), ''),
        s.named_as,
        site || tdb_wiki.url_path(a.title) || coalesce('?oldid=' || a.revision_id, ''),
        a.revised_at, s.article_id, s.start_offset
    FROM ranked AS s
    CROSS JOIN LATERAL (
        SELECT * FROM tdb_wiki.articles
        WHERE (corpus_id, article_id) = (corpus, s.article_id) OFFSET 0
    ) AS a
    LEFT JOIN LATERAL (
        -- A lead sums up the body, and seldom cites. The body's sentence for it shares a term of
        -- the claim, and at least a third of the shorter one's terms.
        WITH places AS (
            SELECT 1 AS preference, 0 AS shared, 'sentence' AS sources_from,
                s.start_offset AS start, s.start_offset + 1 AS before
            UNION ALL
            SELECT 2, shared, 'body', body.start_offset, body.paragraph_end
            FROM ranked AS body, LATERAL (
                SELECT count(*) AS shared FROM unnest(body.lexemes) AS t WHERE t = any(s.lexemes)
            ) AS overlap
            WHERE s.section IS NULL AND body.section IS NOT NULL AND body.place = 'prose'
                AND body.article_id = s.article_id AND body.held && s.held
                AND shared >= greatest(2, least(cardinality(body.lexemes), cardinality(s.lexemes)) / 3.0)
            UNION ALL
            SELECT 3, 0, 'paragraph', s.start_offset, s.paragraph_end
        )

        SELECT sources_from, sources
        FROM (SELECT * FROM places ORDER BY preference, shared DESC, start) AS p
        CROSS JOIN LATERAL tdb_wiki.next_sources(corpus, s.article_id, p.start, p.before)
        LIMIT 1
    ) AS cited ON TRUE
    WHERE s.rank <= k OR s.is_wanted
    ORDER BY s.rank;
END
$$;

CREATE OR REPLACE FUNCTION tdb.find_sentences(
    claim text, k integer DEFAULT 10, corpus text DEFAULT 'wikipedia'
) RETURNS TABLE (
    rank integer, article text, sentence text, sources jsonb, sources_from text, score float8,
    section text, place text, context text, named_as text, revision_url text, revised_at timestamptz
)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    wiki integer := (tdb_wiki.searched_corpus(corpus, claim, k)).corpus_id;
BEGIN
    RETURN QUERY
    SELECT
        s.rank, s.article, s.sentence, s.sources, s.sources_from, s.score, s.section, s.place,
        s.context, s.named_as, s.revision_url, s.revised_at
    FROM tdb_wiki.found_sentences(wiki, tdb_wiki.corrected(wiki, claim), k, '[]') AS s;
END
$$;

COMMENT ON FUNCTION tdb.find_sentences IS
'The k sentences, cited or not, that best match a claim in the few articles that it is about. It
does not judge them. sources is a JSON array, and sources_from says whose they are: the sentence''s
own, the next citation in its paragraph, or the body''s for a sentence of the lead. context is the
paragraph before the sentence. named_as is what the claim calls the article, and NULL if it does not
name it.';
