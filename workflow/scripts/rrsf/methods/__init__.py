"""One package for each method, with its settings, stages, evaluation and report."""
