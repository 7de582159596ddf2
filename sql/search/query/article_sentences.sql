-- All the sentences of an article, cited or not, cut from its stored text.

-- A heading is no sentence here, but the section of those below it. The text is cut into
-- lines first, since finding an offset in UTF-8 takes as long as reading up to it.
CREATE OR REPLACE FUNCTION tdb_wiki.article_sentences(corpus integer, article integer)
RETURNS TABLE (
    start_offset integer, sentence text, place text, section text,
    paragraph_start integer, paragraph_end integer
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    title text;
    whole text;
    starts integer[];
    letters bytea;
    line text;
    n integer := 1;
BEGIN
    SELECT a.title, a.text, a.sentence_starts, a.sentence_places::bytea
    INTO title, whole, starts, letters
    FROM tdb_wiki.articles AS a WHERE (a.corpus_id, a.article_id) = (corpus, article);

    paragraph_start := 0;
    FOREACH line IN ARRAY string_to_array(whole, E'\n') LOOP
        paragraph_end := paragraph_start + length(line);
        WHILE starts[n] < paragraph_end LOOP
            start_offset := starts[n];
            sentence := rtrim(substr(
                line, start_offset - paragraph_start + 1,
                least(starts[n + 1], paragraph_end) - start_offset
            ));
            place := CASE chr(get_byte(letters, n - 1))
                WHEN 'p' THEN 'prose' WHEN 'l' THEN 'list' WHEN 'h' THEN 'heading'
                WHEN 't' THEN 'table' WHEN 'i' THEN 'infobox' WHEN 'c' THEN 'caption'
            END;
            IF place = 'heading' THEN
                -- The title stands above a lead whose first footnote precedes all text.
                section := CASE WHEN n > 1 OR sentence <> title THEN sentence END;
            ELSE
                RETURN NEXT;
            END IF;
            n := n + 1;
        END LOOP;
        paragraph_start := paragraph_end + 1;
    END LOOP;
END
$$;
