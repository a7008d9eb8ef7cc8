"""The model that tells the boxes of a box plot from other rectangles."""
