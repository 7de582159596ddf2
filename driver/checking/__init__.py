"""Judge claims by what Wikipedia says about them."""
