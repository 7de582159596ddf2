-- What the Python verbs for single pins call.

-- name: pin
CALL tdb.pin(%(dataset)s, %(object)s, %(value)s, %(attribute)s, %(reason)s);

-- name: unpin
CALL tdb.unpin(%(dataset)s, %(object)s, %(attribute)s, %(reason)s);
