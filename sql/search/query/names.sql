-- The articles that a claim names.

-- The titles, aliases and redirects that stand in a claim, other than inside a longer one.
-- `written` is the claim's own spelling, and `meanings` counts the articles that it may stand for.
CREATE OR REPLACE FUNCTION tdb_wiki.names_in(corpus integer, claim text)
RETURNS TABLE (article_id integer, title text, name text, kind text, written text, meanings bigint)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    words text[] := (string_to_array(tdb_wiki.spaced(claim), ' '))[:100];
BEGIN
    RETURN QUERY
    -- A phrase grows by a word for as long as some name starts with it.
    WITH RECURSIVE phrases (first, last, phrase, next_key) AS (
        SELECT i, i - 1, NULL, NULL COLLATE "C"
        FROM generate_subscripts(words, 1) AS i
        -- In a long claim, a name is worth looking for only if it has a capital.
        WHERE cardinality(words) <= 20 OR words[i] !~ '^[[:lower:]]' OR words[i] = 'the'
        UNION ALL
        SELECT first, last + 1, longer, following.name_key
        FROM phrases, concat_ws(' ', phrase, words[last + 1]) AS longer, LATERAL (
            SELECT least(
                (SELECT min(name_key) FROM tdb_wiki.article_names
                 WHERE corpus_id = corpus AND name_key >= lower(longer)),
                (SELECT min(name_key) FROM tdb_wiki.non_articles
                 WHERE corpus_id = corpus AND name_key >= lower(longer))
            ) AS name_key OFFSET 0
        ) AS following
        WHERE
            last < cardinality(words)
            AND starts_with(following.name_key || ' ', lower(longer) || ' ')
    ),

    named AS (
        SELECT p.*, n.*
        FROM phrases AS p
        CROSS JOIN LATERAL (
            SELECT * FROM tdb_wiki.names WHERE corpus_id = corpus AND name_key = p.next_key LIMIT 50
        ) AS n
        WHERE p.next_key = lower(p.phrase)
    )

    SELECT
        n.article_id, n.title, n.name, n.kind, n.phrase,
        (SELECT count(DISTINCT same.article_id) FROM named AS same WHERE same.phrase = n.phrase)
    FROM named AS n
    WHERE NOT EXISTS (
        SELECT FROM named AS longer
        WHERE longer.first <= n.first AND longer.last >= n.last AND longer.phrase <> n.phrase
    );
END
$$;

-- The terms by which an article's first sentences describe its subject, such as "president" or
-- "singer". A capitalised word before another is left out, since it may be someone's first name.
CREATE OR REPLACE FUNCTION tdb_wiki.describing_terms(
    corpus integer, config regconfig, article integer
) RETURNS text[]
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    RETURN ARRAY(
        SELECT term.lexeme
        FROM (
            SELECT regexp_replace(sentence, '\m[[:upper:]]\w*(?=\.? [[:upper:]])', '', 'g') AS words
            FROM tdb_wiki.article_sentences(corpus, article)
            WHERE place = 'prose'
            LIMIT 2
        ) AS opening
        CROSS JOIN unnest(tdb_wiki.lexemes(config, opening.words)) AS term
    );
END
$$;

-- Whether these terms stand only inside some other name. If the article is about the senator John
-- Sullivan, they do in "Anne Sullivan" and in "John Sullivan Street", but not in "Senator
-- Sullivan". Any word may come before a name of several words, and any may follow it in a headline
-- that capitalises every word.
CREATE OR REPLACE FUNCTION tdb_wiki.names_another(
    corpus integer, config regconfig, claim text, terms text[], article integer, title text
) RETURNS boolean
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    own text[] := terms || tsvector_to_array(tdb_wiki.lexemes(config, title));
BEGIN
    -- A word without a vowel, such as "Dr", is no first name.
    claim := regexp_replace(claim, '\m[[:upper:]][bcdfghj-np-tv-xz]+ ', '', 'g');
    RETURN coalesce((
        SELECT bool_and(CASE
            WHEN NOT last_word.lexemes <@ own THEN cardinality(terms) = 1 OR claim ~ ' [[:lower:]]'
            WHEN cardinality(terms) > 1 OR run.lexemes <@ own THEN FALSE
            ELSE NOT run.lexemes <@ (own || tdb_wiki.describing_terms(corpus, config, article))
        END)
        FROM regexp_matches(claim, '[[:upper:]]\w+(?: [[:upper:]]\w+)*', 'g') AS written,
            tsvector_to_array(tdb_wiki.lexemes(config, written[1])) AS run (lexemes),
            tsvector_to_array(tdb_wiki.lexemes(config, split_part(written[1], ' ', -1)))
                AS last_word (lexemes)
        WHERE run.lexemes && terms
    ), FALSE);
END
$$;

-- Whether these terms of a title name its article. They have to be capitalised, or to be all of the
-- title. In a claim without capitals its last word will do, unless that is used as a common noun:
-- "did quill win" names Tom Quill, and "a pop band" does not name the Zac Brown Band.
CREATE OR REPLACE FUNCTION tdb_wiki.names_by_part(
    corpus integer, config regconfig, claim text, terms text[], article integer, title text
) RETURNS boolean
LANGUAGE sql STABLE
AS $$
    SELECT NOT tdb_wiki.names_another(corpus, config, claim, terms, article, title) AND (
        terms <@ tdb_wiki.capitalised_terms(config, claim)
        OR terms && tsvector_to_array(tdb_wiki.lexemes(config, last_word)) AND (
            terms @> tsvector_to_array(tdb_wiki.lexemes(config, name))
            OR claim !~ '.[[:upper:]]' AND lower(claim) !~ ('\m(?:an?|the) (?:\w+ )?' || last_word)
        )
    )
    FROM tdb_wiki.name_key(title) AS name, split_part(name, ' ', -1) AS last_word
$$;

-- The names in a claim, with their terms and weights. A name counts for less in lower case, since
-- "monk" and "always" are titles too. Must inline.
CREATE OR REPLACE FUNCTION tdb_wiki.weighted_names(corpus integer, config regconfig, claim text)
RETURNS TABLE (
    article_id integer, title text, name text, kind text, meanings bigint, terms text[],
    weight float8
)
LANGUAGE sql STABLE
AS $$
    SELECT n.article_id, n.title, n.name, n.kind, n.meanings, w.terms, w.weight
    FROM tdb_wiki.names_in(corpus, claim) AS n
    CROSS JOIN LATERAL (
        SELECT
            array_agg(t.lexeme) AS terms,
            sum(t.idf) * CASE
                WHEN n.written !~ '^[[:lower:]][^[:upper:]]*$' THEN 1
                WHEN claim ~ '.[[:upper:]]' THEN 0.4
                ELSE 0.8
            END AS weight
        FROM tdb_wiki.claim_terms(corpus, n.written) AS t
    ) AS w
    WHERE
        -- "The Who" is a name, and "who" is not.
        (n.written ~ ' [[:upper:]]' OR tdb_wiki.lexemes(config, n.written) <> '')
        AND (
            n.written ~ ' '
            OR NOT tdb_wiki.names_another(corpus, config, claim, w.terms, n.article_id, n.title)
        )
$$;

-- The n likeliest articles, best first. `name` is what the claim calls the article, if it names it,
-- and `name_lexemes` are the claim's terms that the name accounts for.
--
-- An article scores the weight of the terms in its best document, and that of its name again. A
-- part of a title, such as a surname, counts in proportion.
CREATE OR REPLACE FUNCTION tdb_wiki.likely_articles(corpus integer, claim text, n integer)
RETURNS TABLE (article_id integer, score float8, name text, name_lexemes text[])
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    config regconfig := (SELECT search_config FROM tdb_wiki.corpora WHERE corpus_id = corpus);
    words text[];
    idfs float8[];
BEGIN
    SELECT * INTO words, idfs FROM tdb_wiki.search_terms(corpus, claim);

    RETURN QUERY
    WITH named AS (
        SELECT DISTINCT ON (article_id) *
        FROM tdb_wiki.weighted_names(corpus, config, claim)
        ORDER BY article_id, weight DESC, kind DESC, name
    ),

    held AS (
        SELECT d.article_id, t.*, in_title * cardinality(t.terms) / d.title_length AS named_part
        FROM tdb_wiki.matching_sentences(corpus, words, idfs, 80) AS ids
        CROSS JOIN tdb_wiki.documents_of(corpus, ids) AS d
        CROSS JOIN LATERAL (
            SELECT
                sum(idfs[i]) AS weight, sum(idfs[i]) FILTER (WHERE weights[1] = 'A') AS in_title,
                array_agg(lexeme) FILTER (WHERE weights[1] = 'A') AS terms
            FROM unnest(tdb_wiki.restricted(d.lexemes, words)), array_position(words, lexeme) AS i
        ) AS t
    ),

    voted AS (
        SELECT
            article_id, count(*) AS votes, max(weight) AS weight, max(named_part) AS named_part,
            max(terms) AS terms
        FROM held
        GROUP BY article_id
    ),

    scored AS (
        SELECT
            article_id, named.name, coalesce(named.terms, voted.terms) AS terms,
            greatest(voted.weight, named.weight) + ln(1 + coalesce(votes, 0))
            + greatest(1.5 * named.weight, 0.5 * named_part, 0)
            * CASE WHEN words[1] = ANY(coalesce(named.terms, voted.terms)) THEN 2 ELSE 1 END
                AS score
        FROM named
        FULL JOIN voted USING (article_id)
        ORDER BY score DESC, article_id
        LIMIT n
    )

    SELECT
        s.article_id, s.score, CASE WHEN is_named THEN coalesce(s.name, a.title) END,
        CASE WHEN is_named THEN s.terms END
    FROM scored AS s
    CROSS JOIN LATERAL (
        SELECT title, CASE
            WHEN s.name IS NOT NULL
                THEN NOT tdb_wiki.names_another(corpus, config, claim, s.terms, article_id, title)
            WHEN s.terms IS NOT NULL
                THEN tdb_wiki.names_by_part(corpus, config, claim, s.terms, article_id, title)
        END
        FROM tdb_wiki.articles
        WHERE corpus_id = corpus AND article_id = s.article_id OFFSET 0
    ) AS a (title, is_named)
    ORDER BY s.score DESC, s.article_id;
END
$$;
