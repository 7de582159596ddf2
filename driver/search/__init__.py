"""Train the ranker of `find`, whose search is the SQL in sql/search."""
