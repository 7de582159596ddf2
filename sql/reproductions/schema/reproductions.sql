-- What `tdb reproduce` measured, beside what the papers published.

CREATE OR REPLACE VIEW tdb.reproductions AS
SELECT
    reproductions.name,
    reproductions.reproduction_id,
    cells.position,
    cells.row_label,
    cells.column_label,
    cells.published,
    cells.measured,
    cells.note,
    (reproductions.settings ->> 'seed')::bigint AS seed,
    reproductions.settings::text AS settings,
    reproductions.data_hashes::text AS data_hashes,
    reproductions.version,
    reproductions.finished_at,
    reproduction_id = max(reproduction_id) OVER (PARTITION BY reproductions.name) AS is_latest
FROM tdb_truth.reproductions
INNER JOIN tdb_truth.reproduced_cells AS cells USING (reproduction_id);

COMMENT ON VIEW tdb.reproductions IS 'Each cell of each table or figure that was reproduced.';
COMMENT ON COLUMN tdb.reproductions.name IS 'The table or figure, such as sf-table-2.';
COMMENT ON COLUMN tdb.reproductions.reproduction_id IS 'The run of tdb reproduce.';
COMMENT ON COLUMN tdb.reproductions.position IS 'The cell''s place in reading order, from 1.';
COMMENT ON COLUMN tdb.reproductions.row_label IS 'The table''s row, or the figure''s x value.';
COMMENT ON COLUMN tdb.reproductions.column_label IS 'The table''s column, or the figure''s line.';
COMMENT ON COLUMN tdb.reproductions.published IS 'The paper''s value. NULL if it gives none.';
COMMENT ON COLUMN tdb.reproductions.measured IS 'tdb''s value. NULL if it was not run.';
COMMENT ON COLUMN tdb.reproductions.note IS 'A condition, a counterexample, or why it was not run.';
COMMENT ON COLUMN tdb.reproductions.seed IS 'The random seed. NULL if nothing is random.';
COMMENT ON COLUMN tdb.reproductions.settings IS 'The options in force, as JSON.';
COMMENT ON COLUMN tdb.reproductions.data_hashes IS 'A hash of each input, as JSON.';
COMMENT ON COLUMN tdb.reproductions.version IS 'The release of tdb that ran it.';
COMMENT ON COLUMN tdb.reproductions.finished_at IS 'When it was stored.';
COMMENT ON COLUMN tdb.reproductions.is_latest IS 'Whether no later run has the same name.';
