"""Quick operations on arrays and masks, which know nothing of charts."""
