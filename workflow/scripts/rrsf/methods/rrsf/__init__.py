"""The reweighted random survival forest: from the screen to the paper's signature."""
