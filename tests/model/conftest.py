import io

import pandas as pd
import pytest

from rrsf.cli import main


@pytest.fixture
def rrsf(tmp_path, monkeypatch, capsys):
    """Run a command on the model in the working directory. `notes` keeps its standard error."""
    monkeypatch.chdir(tmp_path)

    def run_command(command, *arguments):
        capsys.readouterr()
        main([command, ".", *arguments])
        captured = capsys.readouterr()
        run_command.notes = captured.err
        return pd.read_table(io.StringIO(captured.out), index_col=0)

    return run_command


@pytest.fixture
def predict(rrsf):
    def predict_table(expression, *options):
        expression.to_csv("new.csv")
        return rrsf("predict", "new.csv", *options)

    return predict_table
