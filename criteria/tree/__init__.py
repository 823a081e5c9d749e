"""Trees: their nodes, and growing, overruling, pruning and predicting."""
