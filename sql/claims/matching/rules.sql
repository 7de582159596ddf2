-- The rule `match`, whose value lists its rules in order, as in `title,year; title`.

CREATE OR REPLACE FUNCTION tdb_truth.is_matched(id integer) RETURNS boolean
LANGUAGE sql STABLE AS $$
SELECT EXISTS (SELECT FROM tdb_truth.rules WHERE dataset_id = id AND rule = 'match')
$$;
