-- The members of the sets in each dataset's current run.

CREATE OR REPLACE VIEW tdb.members AS
SELECT
    published.dataset,
    published.object,
    published.attribute,
    members.member,
    members.chosen,
    members.probability,
    published.run_id,
    published.object_id
FROM tdb_truth.published_objects AS published
LEFT JOIN tdb_truth.run_members AS members
    ON published.run_id = members.run_id AND published.local_id = members.object_id
WHERE tdb_truth.is_found(members.member);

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
