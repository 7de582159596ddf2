-- The members of the sets in each dataset's current run.

CREATE OR REPLACE VIEW tdb.members AS
SELECT
    answer.dataset,
    answer.object,
    answer.attribute,
    listed.member,
    coalesce(answer.key::jsonb ? listed.key, FALSE) AS chosen,
    listed.probability,
    answer.run_id,
    answer.object_id
FROM tdb_truth.object_answers AS answer
LEFT JOIN tdb_truth.run_members AS stored
    ON answer.run_id = stored.run_id AND answer.local_id = stored.object_id
CROSS JOIN
    unnest(stored.keys, stored.members, stored.probabilities) AS listed (key, member, probability);

COMMENT ON VIEW tdb.members IS
'Each member that a source or a pin names for a set, in the current run.';
COMMENT ON COLUMN tdb.members.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.members.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.members.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.members.member IS 'The member, as the most claimed set spells it.';
COMMENT ON COLUMN tdb.members.chosen IS 'Whether it is in the answer.';
COMMENT ON COLUMN tdb.members.probability IS 'A rough probability that it belongs there.';
COMMENT ON COLUMN tdb.members.run_id IS 'The run.';
COMMENT ON COLUMN tdb.members.object_id IS
'A key for the object and attribute, to join views on.';
