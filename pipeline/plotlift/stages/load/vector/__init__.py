"""PDF pages to pictures, with their words and paths."""
