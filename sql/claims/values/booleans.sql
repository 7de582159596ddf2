-- 'true' or 'false' for folded text that says yes or no, as people and spreadsheets write it.
CREATE OR REPLACE FUNCTION tdb_truth.read_boolean(folded text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN folded IN (
        'true', 't', 'yes', 'y', '1', '1.0', '✓', '✔', 'ja', 'oui', 'sí', 'sì', 'да',
        'wahr', 'vrai', 'verdadero', 'vero', 'verdadeiro', 'waar', 'истина'
    ) THEN 'true'
    WHEN folded IN (
        'false', 'f', 'no', 'n', '0', '0.0', '✗', '✘', 'nein', 'nee', 'non', 'нет',
        'falsch', 'faux', 'falso', 'onwaar', 'ложь'
    ) THEN 'false'
END;
