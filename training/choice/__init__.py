"""The models that choose among candidate series."""
