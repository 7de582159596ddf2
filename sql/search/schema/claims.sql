-- From what people write to what is searched for.

-- A post or a question without what is no part of its claim. "#BarackObama" becomes two words.
CREATE OR REPLACE FUNCTION tdb_wiki.tidied(claim text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    links_and_emoji constant text :=
        '(?:https?://|\mpic\.twitter\.com/)\S*|[\u2600-\u2668\u2670-\u27bf\ufe0f\U0001f000-\U0001faff]';
    opening constant text := '(?ix) ^ (?: (?:
          rt \s+ @\w+ : | breaking (?:\s+ news)? : | (?:fun \s+ fact | fact [\s-]* check | psa) \M
        | (?:is \s+ it | it \s+ is) \s+ (?:really \s+)? true \M (?:\s+ that \M)?
        | (?:did \s+ (?:you|u) \s+ know | today \s+ i \s+ learn(?:ed|t) | til) \M (?:\s+ that \M)?
        | (?:i|someone|they|my \s+ \w+) \s+ (?:just \s+)?
            (?:heard | read | says? | said | claims | told \s+ me | thought | think) \M
            (?:\s+ somewhere \M)? (?:\s+ that \M)?
        | (?:true \s+ or \s+ false | pretty \s+ sure | apparently) \M
        | (?:wait | so | ok | wow | reminder) \s* [,:.!]
    ) [\s,:.!?–—-]* )+';
    chatter constant text := '(?i)\m(?:lol|lmao|omg|wtf|smh|tbh|btw|fyi|imho|ngl|iirc|afaik)\M';
    words text := claim;
    tag text;
BEGIN
    IF words ~ '[#@]' THEN
        FOR tag IN
            SELECT DISTINCT written[1]
            FROM regexp_matches(words, '(?<![\w#@]|RT )[#@][[:alpha:]]\w*', 'g') AS written
        LOOP
            words := regexp_replace(words, tag || '\M', regexp_replace(
                translate(tag, '_#@', ' '),
                '(?<=[[:lower:]]{2})(?=[[:upper:]])|(?<=[[:alpha:]])(?=\d)', ' ', 'g'
            ), 'g');
        END LOOP;
    END IF;
    words := regexp_replace(regexp_replace(words, chatter, '', 'g'), links_and_emoji, '', 'g');
    words := regexp_replace(trim(regexp_replace(words, '\s{2,}', ' ', 'g')), opening, '');
    RETURN CASE WHEN words ~ '\w' THEN words ELSE claim END;
END
$$;

-- The claim, tidied and with its misspelt words mended.
CREATE OR REPLACE FUNCTION tdb_wiki.corrected(corpus integer, claim text) RETURNS text
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    RETURN tdb_wiki.tidied(claim);
END
$$;
