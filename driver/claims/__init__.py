"""Load claims and known answers into datasets."""
