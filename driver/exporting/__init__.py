"""Write corpora and sources in the formats that other tools read."""
