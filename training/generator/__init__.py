"""Random charts with their truth, drawn by real plotting programs."""
