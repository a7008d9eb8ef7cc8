"""The model that says which markers each series has."""
