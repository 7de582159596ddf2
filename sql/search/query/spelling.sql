-- Mend a claim's misspelt words, by the corpus's own. The first letter is taken to be right.

-- What a word becomes if one letter is dropped, added, changed, or swapped with the next.
CREATE OR REPLACE FUNCTION tdb_wiki.one_edit_from(word text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
AS $$
    WITH splits (head, tail) AS (
        SELECT left(word, i), substr(word, i + 1) FROM generate_series(1, length(word)) AS i
    )

    SELECT ARRAY(
        SELECT head || substr(tail, 2) FROM splits
        UNION ALL
        SELECT head || reverse(left(tail, 2)) || substr(tail, 3) FROM splits
        UNION ALL
        SELECT head || letter || substr(tail, kept)
        FROM splits, generate_series(1, 2) AS kept, string_to_table(
            CASE
                WHEN word ~ '[а-я]' THEN 'абвгдежзийклмнопрстуфхцчшщъыьэюяіїє'
                ELSE 'abcdefghijklmnopqrstuvwxyz'
            END,
            NULL
        ) AS letter
    )
$$;

-- A word spelt by ear, such as "aspartaim" or "Macintyre", tends to have the right consonants.
CREATE OR REPLACE FUNCTION tdb_wiki.sounds_like(typed text, word text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    length(typed) >= 8 AND abs(length(typed) - length(word)) <= 1 AND left(typed, 1) = left(word, 1)
    AND translate(typed, 'aeiouy', '') = translate(word, 'aeiouy', '')
);

-- A surname as the title or alias that has this first name spells it. A word that the corpus often
-- has may well be another person's name, and changes only if the next word agrees too.
CREATE OR REPLACE FUNCTION tdb_wiki.respelt_name(
    corpus integer, before text, typed text, after text, is_rare boolean
) RETURNS text
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
AS $$
DECLARE
    start text := lower(before || ' ' || left(typed, 1));
BEGIN
    RETURN (
        WITH similar_names AS MATERIALIZED (
            SELECT
                name, split_part(name_key, ' ', 2) AS word,
                split_part(name_key, ' ', 3) AS next_word
            FROM tdb_wiki.article_names
            WHERE corpus_id = corpus AND name_key >= start AND name_key < start || U&'\FFFF'
        )

        SELECT min(split_part(tdb_wiki.spaced(name), ' ', 2))
        FROM similar_names
        WHERE
            lower(typed) NOT IN (SELECT word FROM similar_names)
            AND (
                tdb_wiki.sounds_like(lower(typed), word)
                OR word IN (SELECT unnest(tdb_wiki.one_edit_from(lower(typed))))
            )
            AND (next_word = lower(after) OR next_word = '' AND is_rare)
    );
END
$$;

-- The corpus's terms that a misspelt word may stand for.
CREATE OR REPLACE FUNCTION tdb_wiki.similar_terms(corpus integer, config regconfig, typed text)
RETURNS text[]
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
AS $$
DECLARE
    stem text := (tsvector_to_array(tdb_wiki.lexemes(config, typed)))[1];
    edited text[] := tsvector_to_array(
        tdb_wiki.stems(config, array_to_string(tdb_wiki.one_edit_from(typed), ' '))
    );
BEGIN
    RETURN ARRAY(
        SELECT lexeme FROM tdb_wiki.terms
        WHERE corpus_id = corpus AND NOT shared AND lexeme = ANY(edited)
        UNION
        SELECT lexeme FROM (
            SELECT lexeme FROM tdb_wiki.terms
            WHERE
                length(typed) >= 8 AND corpus_id = corpus AND NOT shared
                AND lexeme >= left(stem, 3) AND lexeme < left(stem, 3) || U&'\FFFF'
            LIMIT 5000
        ) AS neighbours
        WHERE translate(lexeme, 'aeiouy', '') = translate(stem, 'aeiouy', '')
    );
END
$$;

-- The similar word of the document that fits the claim best. That document must hold another term
-- of the claim too, or have the word as its title. A word that some `holders` have gives way only
-- to one that is far more common.
CREATE OR REPLACE FUNCTION tdb_wiki.respelt_word(
    corpus integer, config regconfig, typed text, holders integer, claim text
) RETURNS text
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    guesses text[] := ARRAY(
        SELECT lexeme FROM tdb_wiki.terms
        WHERE
            corpus_id = corpus AND NOT shared AND documents > 100 * holders
            AND lexeme = ANY((SELECT tdb_wiki.similar_terms(corpus, config, typed))::text[])
    );
    edits text[] := tdb_wiki.one_edit_from(typed);
    context text[] := tsvector_to_array(ts_delete(
        tdb_wiki.lexemes(config, claim), tsvector_to_array(tdb_wiki.lexemes(config, typed))
    ));
    words text[];
    idfs float8[];
    is_common_word boolean := claim ~ '.[[:upper:]]' AND strpos(claim, typed) > 0;
    meant text;
    article integer;
BEGIN
    IF guesses = '{}' THEN
        RETURN NULL;
    END IF;
    SELECT array_agg(lexeme), array_agg(tdb_wiki.idf(t.documents, total.documents)) INTO words, idfs
    FROM tdb_wiki.terms AS t
    INNER JOIN tdb_wiki.index_totals AS total USING (corpus_id)
    WHERE corpus_id = corpus AND NOT shared AND lexeme = ANY(guesses || context);

    SELECT word, d.article_id INTO meant, article
    FROM unnest(tdb_wiki.matching_sentences(corpus, words, idfs, 20))
        WITH ORDINALITY AS best (id, rank)
    CROSS JOIN LATERAL tdb_wiki.documents_of(corpus, ARRAY[id]) AS d
    CROSS JOIN LATERAL (
        SELECT tdb_wiki.spaced(CASE
            WHEN tsvector_to_array(d.lexemes) && context THEN concat_ws(' ', a.title, s.text)
            WHEN d.title_length = 1 THEN a.title
        END) AS text
        FROM tdb_wiki.articles AS a
        INNER JOIN tdb_wiki.sentences AS s USING (corpus_id, article_id)
        WHERE
            (corpus_id, article_id, sentence_id) = (corpus, d.article_id, id)
            AND tsvector_to_array(d.lexemes) && guesses
        OFFSET 0
    ) AS written
    CROSS JOIN LATERAL string_to_table(written.text, ' ') AS word
    WHERE
        -- In a claim that uses capitals, a word in lower case is no name.
        starts_with(CASE WHEN is_common_word THEN word ELSE lower(word) END, left(typed, 1))
        AND (lower(word) = ANY(edits) OR tdb_wiki.sounds_like(typed, lower(word)))
    ORDER BY rank, word
    LIMIT 1;

    -- The word was right after all if the article's uncited text has it.
    RETURN (
        SELECT meant FROM tdb_wiki.articles
        WHERE corpus_id = corpus AND article_id = article AND text !~* ('\m' || typed || '\M')
    );
END
$$;

-- The claim with each misspelt word mended.
CREATE OR REPLACE FUNCTION tdb_wiki.respelt(corpus integer, claim text) RETURNS text
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    config regconfig := (SELECT search_config FROM tdb_wiki.corpora WHERE corpus_id = corpus);
    words text[] := string_to_array(tdb_wiki.spaced(claim), ' ');
    rare integer := (SELECT documents / 100000 FROM tdb_wiki.index_totals WHERE corpus_id = corpus);
    holders integer;
    typed text;
    mended text;
BEGIN
    IF claim IS NULL THEN
        RETURN claim;
    END IF;
    FOR i IN 1..cardinality(words) LOOP
        typed := words[i];
        CONTINUE WHEN typed !~ '^[[:alpha:]][[:lower:]][[:alpha:]]{2,24}$';
        mended := NULL;
        holders := (
            SELECT max(coalesce(t.documents, 0))  -- NULL for a stop word.
            FROM unnest(tdb_wiki.lexemes(config, typed)) AS word
            LEFT JOIN tdb_wiki.terms AS t
                ON (t.corpus_id, t.shared, t.lexeme) = (corpus, FALSE, word.lexeme)
        );
        IF words[i - 1] ~ '^[[:upper:]]' AND typed ~ '^[[:upper:]]' THEN
            mended := tdb_wiki.respelt_name(
                corpus, words[i - 1], typed, words[i + 1], holders <= rare
            );
        END IF;
        -- The titles of sources have misspellings too, so a long word may be one though it occurs.
        IF mended IS NULL AND holders <= rare
            AND length(typed) >= (CASE WHEN holders = 0 THEN 5 ELSE 8 END)
        THEN
            SELECT tdb_wiki.respelt_word(corpus, config, lower(typed), holders, claim) INTO mended
            WHERE NOT EXISTS (
                SELECT FROM tdb_wiki.names_in(corpus, claim)
                WHERE typed = ANY(string_to_array(written, ' '))
            );
        END IF;
        IF mended IS NOT NULL THEN
            claim := regexp_replace(claim, '\m' || typed || '\M', mended, 'g');
        END IF;
    END LOOP;
    RETURN claim;
END
$$;
