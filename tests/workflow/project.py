"""A user's directory, and the workflow run in it."""

import re
import shutil
import subprocess
import sys

import yaml

from rrsf.io.results import read_result
from tests import simulated_cohorts

QUICK = {"repeats": 3, "trees": 30, "batch_size": 2, "screen_p": 0.5, "controls": ["rewired"]}


class Project:
    config_name = "my.yaml"

    def __init__(self, directory, config):
        self.directory, self.config = directory, config

    @classmethod
    def create(cls, directory, **study):
        """Cohorts `a` to `c`, a network, gene sets, and a study `mine` that trains on `a`."""
        cohorts = {name: simulated_cohorts.write_cohort(directory, name, n=100) for name in "abc"}
        simulated_cohorts.simulate_edges(40).to_csv(directory / "edges.csv", index=False)
        sets = simulated_cohorts.make_gene_names(40).to_numpy().reshape(8, 5).T
        lines = ["\t".join([f"set {number}", "", *genes]) for number, genes in enumerate(sets)]
        (directory / "sets.gmt").write_text("\n".join(lines))
        mine = {"train": "a", "validate": ["b", "c"], "bootstraps": 50} | study
        return cls(directory, {"cohorts": cohorts, "studies": {"mine": mine}})

    def copy(self, directory):
        shutil.copytree(self.directory, directory, symlinks=True, dirs_exist_ok=True)
        return Project(directory, yaml.safe_load(yaml.safe_dump(self.config)))

    @property
    def study(self):
        return self.config["studies"]["mine"]

    def build_command(self, *options):
        (self.directory / self.config_name).write_text(yaml.safe_dump(self.config))
        return [sys.executable, "-m", "rrsf", "run", *options, "--configfile", self.config_name]

    def run(self, *options, fails=False, **process):
        """All that the terminal shows."""
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(self.build_command(*options), cwd=self.directory, **output, **process)
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def count_pending_jobs(self, *options, **process):
        """By rule, the number of jobs that a run would start."""
        output = self.run("--dry-run", *options, **process)
        jobs = dict(re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE))
        return {rule: int(count) for rule, count in jobs.items() if rule not in ("all", "total")}

    def read_table(self, name):
        return read_result(self.directory / f"results/mine/tables/{name}.tsv")

    def read_table_bytes(self):
        files = (self.directory / "results/mine/tables").glob("*.tsv")
        return {file.stem: file.read_bytes() for file in files}
