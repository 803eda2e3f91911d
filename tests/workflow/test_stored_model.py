from rrsf.cli import main
from rrsf.model.model import Model


def test_validate_prints_the_row_of_the_summary(finished, capsys, monkeypatch):
    monkeypatch.chdir(finished.directory)
    main(["validate", "results/mine", "c", "--configfile", "my.yaml"])
    header, row = capsys.readouterr().out.splitlines()
    summary = (finished.directory / "results/mine/tables/summary.tsv").read_text().splitlines()
    assert header == summary[0]
    assert row in summary


def test_the_model_records_the_scale_of_its_training_file(finished):
    (cohort,) = Model.load(finished.directory / "results/mine").cohorts
    assert (cohort.name, cohort.scale) == ("a", "log")
