-- Apply the rules of survivorship, once the methods have rated the sources.

-- The rules that can have no effect as they are set.
CREATE OR REPLACE FUNCTION tdb_truth.idle_rules(id integer) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
SELECT DISTINCT format('The rule prefer names %L, which is not a source.', source)
FROM tdb_truth.preferences(id) WHERE source_id IS NULL
UNION ALL
SELECT 'The rule keep latest needs times. Load the claims with --time.'
FROM tdb_truth.ruled_attributes(id, 'keep')
WHERE
    setting = 'latest'
    AND NOT EXISTS (SELECT FROM tdb_truth.sources WHERE dataset_id = id AND has_times)
HAVING count(*) > 0
UNION ALL
SELECT format(
    'The rule keep all only unites sets, so it leaves %s alone. The rule compare makes them sets.',
    tdb_truth.abridged(array_agg(coalesce(name, 'the values') ORDER BY attribute_id))
)
FROM tdb_truth.ruled_attributes(id, 'keep') INNER JOIN tdb_truth.attributes USING (attribute_id)
WHERE dataset_id = id AND setting = 'all' AND comparison <> 'set'
HAVING count(*) > 0
$$;

-- Each step may overrule those before it.
CREATE OR REPLACE PROCEDURE tdb_truth.apply_survivorship(run tdb_truth.runs)
LANGUAGE plpgsql AS $$
DECLARE
    id integer := run.dataset_id;
    kept integer[];
    preferred integer[];
    grouped integer[];
    every integer[] := array(SELECT attribute_id FROM tdb_truth.attributes WHERE dataset_id = id);
    rulings tdb_truth.ruling[];
    message text;
BEGIN
    SELECT
        array_agg(attribute_id) FILTER (WHERE rule = 'keep'),
        array_agg(attribute_id) FILTER (WHERE rule = 'prefer'),
        array_agg(attribute_id) FILTER (WHERE rule = 'together')
    INTO kept, preferred, grouped FROM tdb_truth.attribute_rules WHERE dataset_id = id;

    IF kept IS NOT NULL THEN
        rulings := array(SELECT tdb_truth.kept_values(run, kept));
        CALL tdb_truth.overrule(run, rulings);
        rulings := array(SELECT tdb_truth.united_sets(run, kept));
        CALL tdb_truth.overrule(run, rulings);
    END IF;
    IF preferred IS NOT NULL THEN
        rulings := array(SELECT tdb_truth.preferred_values(run, preferred));
        CALL tdb_truth.overrule(run, rulings);
    END IF;
    IF grouped IS NOT NULL THEN
        rulings := array(SELECT tdb_truth.grouped_values(run, grouped));
        CALL tdb_truth.overrule(run, rulings);
    END IF;
    IF cardinality(every) > 1 AND EXISTS (
        SELECT FROM tdb_truth.run_patterns WHERE run_id = run.run_id AND tied
    ) THEN
        rulings := array(SELECT tdb_truth.broken_ties(run, every));
        CALL tdb_truth.overrule(run, rulings);
    END IF;

    IF kept || preferred IS NOT NULL THEN
        FOR message IN SELECT tdb_truth.idle_rules(id) LOOP
            RAISE NOTICE '%', message;
        END LOOP;
    END IF;
END
$$;
