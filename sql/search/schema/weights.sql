-- The ranker's weights, by the names of the features in features.sql. ranking.sql says how they
-- combine. tdb.search.training wrote this file.
-- noqa: disable=LT05

CREATE OR REPLACE VIEW tdb_wiki.ranking_weights AS
SELECT w.mode, w.feature, w.direct::float8, w.raising::float8[], w.lowering::float8[]
FROM (
    VALUES
    ('lexical', 'constant', 0.000, '{-3.362, 2.059, -9.263}', '{-7.876, 2.756, 1.829}'),
    ('lexical', 'best_share', -0.000, '{-0.517, -0.786, 1.790}', '{0.953, 1.432, -2.249}'),
    ('lexical', 'best_bm25', 0.000, '{-0.213, 0.273, 0.029}', '{1.547, -0.642, -1.217}'),
    ('lexical', 'claim_size', -0.000, '{0.535, 0.677, -0.278}', '{0.241, -1.424, -0.137}'),
    ('lexical', 'best_subject', -0.000, '{-0.949, -0.583, 5.065}', '{-0.272, 1.656, 1.474}'),
    ('lexical', 'citing_articles', 0.045, '{-0.399, 0.317, -0.766}', '{-0.527, -0.664, -0.989}'),
    ('lexical', 'citing_sentences', -0.064, '{-0.094, -0.240, -0.121}', '{0.075, -0.057, -0.212}'),
    ('lexical', 'is_web_page', -0.660, '{-0.007, -0.361, 0.683}', '{0.536, -0.063, 0.125}'),
    ('lexical', 'address_length', -0.143, '{-0.299, -0.551, 0.637}', '{0.073, -0.102, 0.080}'),
    ('lexical', 'word_gap', 0.381, '{-0.858, -0.172, -1.006}', '{-1.348, -1.301, -0.224}'),
    ('lexical', 'word_votes', 0.148, '{-0.138, 0.057, -0.015}', '{-0.148, -0.036, -0.023}'),
    ('lexical', 'votes', 0.200, '{-0.416, 0.456, -0.342}', '{-0.428, -0.106, 0.188}'),
    ('lexical', 'article_votes', -0.034, '{0.147, 0.036, 0.123}', '{-0.240, -0.035, -0.351}'),
    ('lexical', 'share', 0.335, '{0.602, 0.848, 1.886}', '{-4.130, -1.519, -4.049}'),
    ('lexical', 'share_in_title', -3.054, '{-2.817, -0.637, 5.709}', '{1.652, 3.041, -2.564}'),
    ('lexical', 'share_in_sentence', 0.075, '{-0.571, 1.485, 1.005}', '{-1.370, 2.820, -0.838}'),
    ('lexical', 'share_in_source', 0.752, '{0.319, 1.157, -2.313}', '{0.147, 0.241, -1.260}'),
    ('lexical', 'subject_outside_title', 0.049, '{-1.507, -0.171, 0.704}', '{-0.373, 0.282, -1.514}'),
    ('lexical', 'title_in_claim', -0.174, '{-1.179, -0.316, 1.816}', '{0.730, 0.071, -0.170}'),
    ('lexical', 'in_lead', -0.648, '{0.396, 0.266, 0.698}', '{1.172, -3.596, 0.693}'),
    ('lexical', 'in_prose', 0.334, '{0.450, 0.602, -0.094}', '{0.424, -0.348, 0.943}'),
    ('lexical', 'sentence_length', 0.281, '{0.914, -0.108, 0.890}', '{0.905, 0.337, 0.583}'),
    ('lexical', 'sources_of_sentence', -0.179, '{0.416, -0.569, -0.107}', '{0.728, -0.030, -0.219}'),
    ('lexical', 'subject_in_article', 0.125, '{0.011, 0.444, -0.867}', '{-1.115, -0.863, -1.119}'),
    ('lexical', 'sentence_in_claim', 1.916, '{-2.991, 1.567, -0.996}', '{-2.205, -2.430, 2.138}'),
    ('lexical', 'lead_vote', -1.140, '{0.583, 1.745, -1.559}', '{-3.824, -12.650, 0.173}'),
    ('hybrid', 'constant', 0.000, '{-3.362, 2.059, -9.263}', '{-7.876, 2.756, 1.829}'),
    ('hybrid', 'best_share', -0.000, '{-0.517, -0.786, 1.790}', '{0.953, 1.432, -2.249}'),
    ('hybrid', 'best_bm25', 0.000, '{-0.213, 0.273, 0.029}', '{1.547, -0.642, -1.217}'),
    ('hybrid', 'claim_size', -0.000, '{0.535, 0.677, -0.278}', '{0.241, -1.424, -0.137}'),
    ('hybrid', 'best_subject', -0.000, '{-0.949, -0.583, 5.065}', '{-0.272, 1.656, 1.474}'),
    ('hybrid', 'citing_articles', 0.045, '{-0.399, 0.317, -0.766}', '{-0.527, -0.664, -0.989}'),
    ('hybrid', 'citing_sentences', -0.064, '{-0.094, -0.240, -0.121}', '{0.075, -0.057, -0.212}'),
    ('hybrid', 'is_web_page', -0.660, '{-0.007, -0.361, 0.683}', '{0.536, -0.063, 0.125}'),
    ('hybrid', 'address_length', -0.143, '{-0.299, -0.551, 0.637}', '{0.073, -0.102, 0.080}'),
    ('hybrid', 'word_gap', 0.381, '{-0.858, -0.172, -1.006}', '{-1.348, -1.301, -0.224}'),
    ('hybrid', 'word_votes', 0.148, '{-0.138, 0.057, -0.015}', '{-0.148, -0.036, -0.023}'),
    ('hybrid', 'votes', 0.200, '{-0.416, 0.456, -0.342}', '{-0.428, -0.106, 0.188}'),
    ('hybrid', 'article_votes', -0.034, '{0.147, 0.036, 0.123}', '{-0.240, -0.035, -0.351}'),
    ('hybrid', 'share', 0.335, '{0.602, 0.848, 1.886}', '{-4.130, -1.519, -4.049}'),
    ('hybrid', 'share_in_title', -3.054, '{-2.817, -0.637, 5.709}', '{1.652, 3.041, -2.564}'),
    ('hybrid', 'share_in_sentence', 0.075, '{-0.571, 1.485, 1.005}', '{-1.370, 2.820, -0.838}'),
    ('hybrid', 'share_in_source', 0.752, '{0.319, 1.157, -2.313}', '{0.147, 0.241, -1.260}'),
    ('hybrid', 'subject_outside_title', 0.049, '{-1.507, -0.171, 0.704}', '{-0.373, 0.282, -1.514}'),
    ('hybrid', 'title_in_claim', -0.174, '{-1.179, -0.316, 1.816}', '{0.730, 0.071, -0.170}'),
    ('hybrid', 'in_lead', -0.648, '{0.396, 0.266, 0.698}', '{1.172, -3.596, 0.693}'),
    ('hybrid', 'in_prose', 0.334, '{0.450, 0.602, -0.094}', '{0.424, -0.348, 0.943}'),
    ('hybrid', 'sentence_length', 0.281, '{0.914, -0.108, 0.890}', '{0.905, 0.337, 0.583}'),
    ('hybrid', 'sources_of_sentence', -0.179, '{0.416, -0.569, -0.107}', '{0.728, -0.030, -0.219}'),
    ('hybrid', 'subject_in_article', 0.125, '{0.011, 0.444, -0.867}', '{-1.115, -0.863, -1.119}'),
    ('hybrid', 'sentence_in_claim', 1.916, '{-2.991, 1.567, -0.996}', '{-2.205, -2.430, 2.138}'),
    ('hybrid', 'lead_vote', -1.140, '{0.583, 1.745, -1.559}', '{-3.824, -12.650, 0.173}'),
    ('hybrid', 'meaning_gap', 12.000, '{0.000, 0.000, 0.000}', '{0.000, 0.000, 0.000}')
) AS w (mode, feature, direct, raising, lowering);

CREATE OR REPLACE VIEW tdb_wiki.match_weights AS
SELECT w.mode, w.test, w.feature, w.weight::float8
FROM (
    VALUES
    ('lexical', 'subject known', 'constant', -3.000),
    ('lexical', 'subject known', 'best_share', 3.000),
    ('lexical', 'subject known', 'best_subject', 2.000),
    ('lexical', 'subject known', 'best_share_with_title', 2.000),
    ('lexical', 'answered', 'constant', -3.000),
    ('lexical', 'answered', 'best_share', 3.000),
    ('lexical', 'answered', 'best_subject', 2.000),
    ('lexical', 'answered', 'best_share_with_title', 2.000),
    ('hybrid', 'subject known', 'constant', -4.500),
    ('hybrid', 'subject known', 'best_share', 3.000),
    ('hybrid', 'subject known', 'best_subject', 2.000),
    ('hybrid', 'subject known', 'best_share_with_title', 2.000),
    ('hybrid', 'subject known', 'best_cosine', 3.000),
    ('hybrid', 'answered', 'constant', -3.000),
    ('hybrid', 'answered', 'best_share', 3.000),
    ('hybrid', 'answered', 'best_subject', 2.000),
    ('hybrid', 'answered', 'best_share_with_title', 2.000)
) AS w (mode, test, feature, weight);

CALL tdb_wiki.write_scores('lexical');
CALL tdb_wiki.write_scores('hybrid');
