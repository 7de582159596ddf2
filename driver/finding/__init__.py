"""Find the sources and the sentences that bear on a claim."""
