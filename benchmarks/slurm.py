"""A study under both cluster profiles, with one job cancelled, beside a local run. See slurm.sh."""

import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generated import complete_workflow, read_table_bytes, write_project

STUDY = {"mine": {"repeats": 4, "trees": 1000, "batch_size": 2, "controls": []}}
# This cluster keeps no accounts, and its jobs are short.
OPTIONS = [
    *("--profile", "slurm", "--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"),
]
GENERIC = [
    *("--profile", "cluster", "--cluster-generic-cancel-cmd", "scancel"),
    "--cluster-generic-submit-cmd",
    "sbatch --parsable --mem {resources.mem_mb} --time {resources.runtime} -c {threads}",
    *("--seconds-between-status-checks", "2"),
]


def list_jobs(state: str) -> list[list[str]]:
    """The number and the comment of each job in that state."""
    listing = ["squeue", "--noheader", "--format", "%i %k", "--states", state]
    return [line.split() for line in subprocess.check_output(listing, text=True).splitlines()]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as background:
        local, cluster, generic = (Path(scratch, name) for name in ("local", "slurm", "generic"))
        for directory in (local, cluster, generic):
            write_project(directory, 150, 2000, STUDY)
        complete_workflow(local)
        run, elimination_jobs = background.submit(complete_workflow, cluster, *OPTIONS), []
        while not (elimination_jobs or run.done()):
            time.sleep(0.2)
            elimination_jobs = [
                number for number, comment in list_jobs("running") if "run_elimination" in comment
            ]
        if elimination_jobs:
            subprocess.run(["scancel", elimination_jobs[0]], check=True)
        run.result()
        assert len(list_jobs("cancelled")) == 1
        assert read_table_bytes(cluster) == read_table_bytes(local) != {}
        print(f"{len(list_jobs('completed'))} jobs completed, and one was cancelled and retried.")
        print(f"All {len(read_table_bytes(local))} tables equal those of the local run.")
        complete_workflow(generic, *GENERIC)
        assert read_table_bytes(generic) == read_table_bytes(local)
        print("So do those of the generic profile.")


if __name__ == "__main__":
    main()
