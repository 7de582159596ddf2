-- The ranker's weights, by the names of the features in features.sql. ranking.sql says how they
-- combine. tdb.search.training wrote this file.
-- noqa: disable=LT05

CREATE OR REPLACE VIEW tdb_wiki.ranking_weights AS
SELECT w.mode, w.feature, w.direct::float8, w.raising::float8[], w.lowering::float8[]
FROM (
    VALUES
    ('lexical', 'constant', 0.000, '{-7.675, -0.842, 7.459}', '{3.804, -0.618, 6.233}'),
    ('lexical', 'claim_size', -0.000, '{0.675, -0.666, 0.451}', '{-0.084, -0.101, -0.139}'),
    ('lexical', 'best_bm25', -0.000, '{-0.708, 1.401, -0.567}', '{-1.916, -1.925, -0.204}'),
    ('lexical', 'best_share', 0.000, '{-0.727, -0.053, 0.903}', '{0.780, 0.074, 0.393}'),
    ('lexical', 'best_subject', -0.000, '{3.499, -0.396, -1.360}', '{0.135, 0.103, -0.357}'),
    ('lexical', 'best_title', -0.000, '{-2.487, 0.905, 1.357}', '{1.312, 0.023, -0.579}'),
    ('lexical', 'best_share_with_title', 0.000, '{0.079, -1.479, 0.443}', '{1.789, -0.587, 0.249}'),
    ('lexical', 'best_weight_with_title', -0.000, '{-0.689, -0.472, -0.851}', '{-0.894, 0.827, 0.067}'),
    ('lexical', 'citing_articles', -0.129, '{-0.364, 0.206, -0.227}', '{-0.098, -1.996, 0.747}'),
    ('lexical', 'citing_sentences', 0.214, '{-0.115, -0.004, -0.213}', '{-0.852, 0.697, -0.084}'),
    ('lexical', 'is_web_page', -0.456, '{-0.301, 0.107, -0.516}', '{-0.604, 0.123, 3.582}'),
    ('lexical', 'address_length', -0.335, '{0.499, 0.446, -0.479}', '{0.169, 0.728, -0.890}'),
    ('lexical', 'word_gap', 0.114, '{0.242, -0.881, 2.005}', '{-1.726, -1.264, -0.197}'),
    ('lexical', 'word_votes', 0.093, '{0.027, -0.158, -0.103}', '{-0.051, 0.066, 0.075}'),
    ('lexical', 'meaning_votes', -0.425, '{-0.246, -0.192, 0.684}', '{0.746, -0.134, -0.030}'),
    ('lexical', 'votes', 0.873, '{-0.200, 0.576, -0.032}', '{0.040, 0.441, -0.106}'),
    ('lexical', 'article_votes', -0.030, '{0.032, -0.074, 0.237}', '{0.308, -0.515, 0.145}'),
    ('lexical', 'lead_vote', 0.170, '{-0.694, 0.141, -8.914}', '{-6.622, 0.254, -1.048}'),
    ('lexical', 'share', -1.845, '{5.793, 5.757, -3.068}', '{-6.786, -3.062, -3.200}'),
    ('lexical', 'share_in_title', -4.301, '{7.812, -0.271, 0.769}', '{1.431, -2.347, -3.168}'),
    ('lexical', 'share_in_sentence', 2.605, '{1.570, -1.809, -5.730}', '{3.034, 0.554, -6.158}'),
    ('lexical', 'share_in_source', 4.110, '{-3.293, -2.372, -1.601}', '{0.729, -0.430, 2.052}'),
    ('lexical', 'subject_outside_title', -0.367, '{0.624, -0.521, 0.512}', '{-1.623, 0.048, 1.411}'),
    ('lexical', 'subject_in_article', 0.674, '{-1.427, -0.035, 1.553}', '{-0.365, -0.779, -0.496}'),
    ('lexical', 'title_in_claim', 0.834, '{3.013, -0.861, -2.299}', '{0.190, -0.483, -0.359}'),
    ('lexical', 'sentence_in_claim', 0.166, '{-1.050, 4.632, -5.150}', '{-1.394, 0.231, -7.547}'),
    ('lexical', 'in_lead', 0.650, '{0.630, -0.694, -0.532}', '{-3.501, 0.428, -0.900}'),
    ('lexical', 'in_prose', 1.509, '{2.037, -0.587, 0.093}', '{-0.090, 1.005, 0.809}'),
    ('lexical', 'sentence_length', 0.509, '{0.079, -0.413, -1.083}', '{-0.223, 0.279, -1.502}'),
    ('lexical', 'sources_of_sentence', -0.550, '{-0.186, 0.063, 0.624}', '{0.284, -0.331, 0.873}'),
    ('hybrid', 'constant', 0.000, '{5.521, -5.913, -1.853}', '{6.815, -0.474, 2.493}'),
    ('hybrid', 'claim_size', -0.000, '{-0.632, -0.113, -0.440}', '{0.233, -0.322, -1.266}'),
    ('hybrid', 'best_bm25', 0.000, '{-0.836, 1.305, -3.432}', '{-2.119, -2.014, -1.479}'),
    ('hybrid', 'best_cosine', -0.000, '{1.898, 0.500, 1.544}', '{-3.156, -0.953, 2.034}'),
    ('hybrid', 'best_share', -0.000, '{-0.505, -1.421, -1.377}', '{-0.537, 0.258, 3.910}'),
    ('hybrid', 'best_subject', -0.000, '{-1.962, 0.244, 2.729}', '{0.080, -1.097, 3.097}'),
    ('hybrid', 'best_title', -0.000, '{2.275, -1.128, 2.004}', '{0.504, -0.091, -0.128}'),
    ('hybrid', 'best_share_with_title', -0.000, '{-0.606, -1.050, 0.242}', '{1.395, 0.163, 1.490}'),
    ('hybrid', 'best_weight_with_title', -0.000, '{0.108, 0.673, -1.513}', '{-0.174, 0.803, -0.410}'),
    ('hybrid', 'citing_articles', 0.160, '{-0.083, 0.234, 0.058}', '{0.586, -1.691, -0.295}'),
    ('hybrid', 'citing_sentences', -0.122, '{0.055, -0.258, 0.026}', '{-0.334, 0.371, -0.176}'),
    ('hybrid', 'is_web_page', -0.917, '{-0.176, 0.511, 0.583}', '{0.265, -0.196, -0.496}'),
    ('hybrid', 'address_length', -0.644, '{-0.441, 0.584, 0.434}', '{0.202, 0.388, -0.214}'),
    ('hybrid', 'word_gap', 0.225, '{-0.850, 0.145, -0.469}', '{-1.293, -1.045, -1.117}'),
    ('hybrid', 'meaning_gap', -2.461, '{-1.056, 0.240, 2.565}', '{-7.277, -1.068, -2.101}'),
    ('hybrid', 'word_votes', 0.212, '{0.140, 0.027, -0.114}', '{0.182, 0.045, -0.124}'),
    ('hybrid', 'meaning_votes', 0.079, '{0.249, 0.001, 0.238}', '{-0.194, -0.065, 0.039}'),
    ('hybrid', 'votes', 0.096, '{0.120, 0.266, 0.080}', '{0.418, 0.336, 0.037}'),
    ('hybrid', 'article_votes', 0.246, '{-0.144, -0.206, -0.431}', '{0.010, -0.362, 0.147}'),
    ('hybrid', 'lead_vote', 2.606, '{-0.595, -2.592, -0.008}', '{1.568, 1.808, -21.011}'),
    ('hybrid', 'share', -0.227, '{-2.131, 5.296, 3.444}', '{-3.797, -6.649, -6.250}'),
    ('hybrid', 'share_in_title', -1.255, '{-5.832, -0.241, 3.584}', '{3.337, 0.852, 0.395}'),
    ('hybrid', 'share_in_sentence', 0.061, '{-0.811, -0.169, 1.251}', '{-3.456, 3.227, 1.566}'),
    ('hybrid', 'share_in_source', 3.256, '{-0.471, -1.559, -3.970}', '{-0.728, -2.201, -0.440}'),
    ('hybrid', 'subject_outside_title', -0.002, '{-0.028, -1.124, 0.643}', '{-3.384, -0.868, 1.422}'),
    ('hybrid', 'subject_in_article', 1.329, '{-0.529, -0.344, -1.999}', '{-0.158, -0.684, -1.418}'),
    ('hybrid', 'title_in_claim', 0.743, '{-1.163, -0.166, 2.556}', '{1.997, -0.044, 0.313}'),
    ('hybrid', 'sentence_in_claim', 2.861, '{-0.147, 2.854, -2.562}', '{-3.577, 4.457, -1.396}'),
    ('hybrid', 'in_lead', 0.261, '{-0.272, -0.082, 0.195}', '{-0.421, -0.098, -2.602}'),
    ('hybrid', 'in_prose', -0.036, '{0.733, 0.535, 2.265}', '{-0.575, 1.342, -1.468}'),
    ('hybrid', 'sentence_length', 0.132, '{-0.238, 0.403, 0.241}', '{-1.159, 0.870, -0.035}'),
    ('hybrid', 'sources_of_sentence', -0.646, '{0.106, -0.254, -0.200}', '{-0.315, -0.608, 0.294}')
) AS w (mode, feature, direct, raising, lowering);

CREATE OR REPLACE VIEW tdb_wiki.match_weights AS
SELECT w.mode, w.test, w.feature, w.weight::float8
FROM (
    VALUES
    ('lexical', 'subject known', 'constant', -7.432),
    ('lexical', 'subject known', 'best_subject', 5.067),
    ('lexical', 'subject known', 'best_title', 2.420),
    ('lexical', 'subject known', 'best_share_with_title', 4.190),
    ('lexical', 'subject known', 'best_weight_with_title', 4.089),
    ('lexical', 'answered', 'constant', -2.367),
    ('lexical', 'answered', 'best_bm25', 1.534),
    ('lexical', 'answered', 'best_share', 2.886),
    ('lexical', 'answered', 'best_subject', 0.569),
    ('hybrid', 'subject known', 'constant', -7.933),
    ('hybrid', 'subject known', 'best_cosine', 6.423),
    ('hybrid', 'subject known', 'best_subject', 3.930),
    ('hybrid', 'subject known', 'best_title', 1.716),
    ('hybrid', 'subject known', 'best_share_with_title', 2.589),
    ('hybrid', 'subject known', 'best_weight_with_title', 2.709),
    ('hybrid', 'answered', 'constant', -2.630),
    ('hybrid', 'answered', 'best_bm25', 1.294),
    ('hybrid', 'answered', 'best_cosine', 1.332),
    ('hybrid', 'answered', 'best_share', 2.021),
    ('hybrid', 'answered', 'best_weight_with_title', 0.090)
) AS w (mode, test, feature, weight);

CALL tdb_wiki.write_scores('lexical');
CALL tdb_wiki.write_scores('hybrid');
