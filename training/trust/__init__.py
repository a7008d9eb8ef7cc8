"""The model that gives each series and figure its confidence."""
