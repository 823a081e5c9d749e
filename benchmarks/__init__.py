"""Speed and memory, as ratios to other programs within one run. `make bench` runs them all."""
