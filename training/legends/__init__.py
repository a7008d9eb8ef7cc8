"""Generated legends, and the training of the network that finds their parts."""
