-- What the rules of survivorship choose among, in a run that is being made.

-- Each claimed fact of these attributes, as it ranks so far. An object is `settled` by a pin or a
-- trusted source, which no rule overrides. `rule` is the one that has chosen its answer, if any.
CREATE OR REPLACE FUNCTION tdb_truth.ranked_claims(run tdb_truth.runs, attribute_ids integer[])
RETURNS TABLE (
    object_id integer, name text, attribute_id integer, fact_number integer, key text, value text,
    amount numeric, sources integer[], standing float8, is_top boolean, is_contested boolean,
    is_tied boolean, is_settled boolean, rule text, next_fact_number integer
)
LANGUAGE sql STABLE AS $$
SELECT
    facts.object_id, objects.name, attribute_id, fact_number, key, value,
    coalesce(value_number, extract(EPOCH FROM value_time)), sources, standings[fact_number],
    standings[fact_number] >= standings[winner] - tdb_truth.tie_width(), runner_up IS NOT NULL,
    tied, own.pinned IS TRUE OR known IS TRUE, own.rule, cardinality(standings) + 1
FROM tdb_truth.facts
INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
INNER JOIN tdb_truth.source_sets USING (dataset_id, source_set_id)
LEFT JOIN tdb_truth.run_objects AS own
    ON (run.run_id, facts.object_id) = (own.run_id, own.object_id)
INNER JOIN tdb_truth.run_patterns AS ranked
    ON (run.run_id, coalesce(own.pattern_id, facts.pattern_id)) = (ranked.run_id, ranked.pattern_id)
WHERE dataset_id = run.dataset_id AND until_revision IS NULL AND attribute_id = any(attribute_ids)
$$;

-- The order in which sources are followed where nothing else tells them apart.
CREATE OR REPLACE FUNCTION tdb_truth.source_order(run tdb_truth.runs)
RETURNS TABLE (source_id integer, place bigint)
LANGUAGE sql STABLE AS $$
SELECT
    source_id,
    row_number() OVER (
        ORDER BY round(avg(reliability)::numeric, 9) DESC NULLS LAST, name COLLATE "C" ASC
    )
FROM tdb_truth.sources
INNER JOIN tdb_truth.run_sources USING (source_id)
WHERE dataset_id = run.dataset_id AND run_id = run.run_id
GROUP BY source_id, name
$$;

-- The attributes that have this rule, with its value for each.
CREATE OR REPLACE FUNCTION tdb_truth.ruled_attributes(id integer, wanted text)
RETURNS TABLE (attribute_id integer, setting text)
LANGUAGE sql STABLE AS $$
SELECT attribute_id, value FROM tdb_truth.attribute_rules
WHERE dataset_id = id AND rule = wanted AND (rule, value) <> ('keep', 'best')
$$;
