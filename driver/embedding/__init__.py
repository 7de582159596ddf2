"""Encode a corpus and its claims as vectors."""
