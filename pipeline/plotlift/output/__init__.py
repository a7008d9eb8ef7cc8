"""Tables, overlays and the files that hold them."""
