-- From what people write to what is searched for.

-- A post without the accounts that it answers. Its last tags go too if the rest names something,
-- and any other becomes words: "#BarackObama" is "Barack Obama".
CREATE OR REPLACE FUNCTION tdb_wiki.untagged(post text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    tag text;
BEGIN
    -- In "@BarackObama was born" and "@nasa's budget", the account is the subject.
    post := regexp_replace(
        post, '^(?:RT @\w+:? |(?:@\w+ )+(?=[[:upper:][:digit:]#]|(?:the|an?) ))', ''
    );
    post := regexp_replace(post, '^(.+?[[:upper:]].*?)(?: #[[:alpha:]]\w*)+$', '\1');
    FOR tag IN
        SELECT DISTINCT written[1]
        FROM regexp_matches(post, '(?<![\w#@])[#@][[:alpha:]]\w*', 'g') AS written
    LOOP
        post := regexp_replace(post, tag || '\M', regexp_replace(
            translate(tag, '_#@', ' '),
            '(?<=[[:lower:]]{2})(?=[[:upper:]])|(?<=[[:alpha:]])(?=\d)', ' ', 'g'
        ), 'g');
    END LOOP;
    RETURN post;
END
$$;

-- A post or a question without its links, emoji and tags, and without "is it true that". Every
-- other word stays, since slang such as "OMG" or "LOL" is also some subject's name.
CREATE OR REPLACE FUNCTION tdb_wiki.tidied(claim text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    links_and_emoji constant text := '(?:https?://|\mpic\.twitter\.com/)\S*'
        '|[\u2600-\u2668\u2670-\u27bf\ufe0f\U0001f000-\U0001faff]';
    words text := regexp_replace(claim, links_and_emoji, '', 'g');
BEGIN
    words := trim(regexp_replace(words, '[\s\u00a0\u202f]+', ' ', 'g'));
    IF words ~ '[#@]' THEN
        words := tdb_wiki.untagged(words);
    END IF;
    words := regexp_replace(words, '^[Ii]s it true (?:that )?', '');
    RETURN CASE WHEN words ~ '\w' THEN words ELSE claim END;
END
$$;

-- A long claim has enough other words to do without a misspelt one, and it mentions many things by
-- their other names that are not its subject.
CREATE OR REPLACE FUNCTION tdb_wiki.is_long(claim text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN cardinality(string_to_array(tdb_wiki.spaced(claim), ' ')) > 20;

-- The claim, tidied and with its misspelt words mended.
CREATE OR REPLACE FUNCTION tdb_wiki.corrected(corpus integer, claim text) RETURNS text
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    claim := tdb_wiki.tidied(claim);
    RETURN CASE WHEN tdb_wiki.is_long(claim) THEN claim ELSE tdb_wiki.respelt(corpus, claim) END;
END
$$;

-- For each of a claim's terms, the article whose alias or redirect it is part of, if any. Documents
-- hold only titles, so a search lets these terms count as that article's title. The name has to be
-- rare, and to mean one article. NULL if the claim has no such name.
CREATE OR REPLACE FUNCTION tdb_wiki.aliased_articles(corpus integer, claim text, words text[])
RETURNS integer[]
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    config regconfig;
BEGIN
    IF tdb_wiki.is_long(claim) THEN
        RETURN NULL;
    END IF;
    config := (SELECT search_config FROM tdb_wiki.corpora WHERE corpus_id = corpus);
    RETURN (
        WITH aliases AS MATERIALIZED (
            SELECT n.article_id, n.terms
            FROM tdb_wiki.weighted_names(corpus, config, claim) AS n
            WHERE
                n.kind <> 'title' AND n.meanings = 1
                AND n.weight >= (
                    SELECT 0.4 * tdb_wiki.idf(0, documents) FROM tdb_wiki.index_totals
                    WHERE corpus_id = corpus
                )
                AND NOT words @> tsvector_to_array(
                    tdb_wiki.name_lexemes(config, tdb_wiki.unqualified(n.title))
                )
        )

        SELECT ARRAY(
            SELECT (SELECT min(article_id) FROM aliases WHERE word = ANY(terms))
            FROM unnest(words) AS word
        )
        FROM aliases
        LIMIT 1
    );
END
$$;
