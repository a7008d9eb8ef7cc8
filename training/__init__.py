"""Trains the networks that ship with plotlift, on figures that it draws itself."""
