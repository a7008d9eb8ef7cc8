"""Trains the ink network on pieces of charts that it draws itself."""
