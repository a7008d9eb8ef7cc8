"""The two models that choose among candidate series."""
