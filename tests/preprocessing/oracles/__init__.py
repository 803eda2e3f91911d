from pathlib import Path

import pandas as pd


def read_oracle(name):
    """A table of this directory, as samples by genes."""
    return pd.read_table(Path(__file__).parent / f"{name}.tsv", index_col=0).T
