"""What a workflow run prints before an RRSF study's forests, and its estimate of the time left."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from rrsf.io.work_files import load_pickle
from rrsf.methods.rrsf.cache import RUN
from rrsf.methods.rrsf.time_left import TimeLeft, format_expected_time


class JobMonitor:
    """Follows Snakemake's pending `jobs`, of which `slot_count` can run at a time.

    It recognises rules by their outputs, since a module may rename them, and ignores other job IDs.
    """

    def __init__(self, jobs: Sequence[Any], slot_count: int) -> None:
        self._jobs = {job.jobid: job for job in jobs}
        self._unannounced_batches = defaultdict(list)
        for job in jobs:
            if job.output.get("runs"):
                self._unannounced_batches[_get_study_name(job)].append(job)
        batch_ids = [job.jobid for batches in self._unannounced_batches.values() for job in batches]
        self._studies_with_batches = set(self._unannounced_batches)
        self._timed_studies = {_get_study_name(job) for job in jobs if job.output.get("timing")}
        self.has_batches = bool(batch_ids)
        self.time_left = TimeLeft(len(jobs), batch_ids, slot_count)

    def start_jobs(self, job_ids: Iterable[int]) -> None:
        for job in filter(None, map(self._jobs.get, job_ids)):
            if job.output.get("runs") and _get_study_name(job) in self._unannounced_batches:
                self._announce_batches(_get_study_name(job))
            self.time_left.start_job(job.jobid)

    def finish_job(self, job_id: int) -> None:
        job = self._jobs.pop(job_id, None)
        if job is None:
            return
        self.time_left.finish_job(job_id)
        if job.output.get("text") and _get_study_name(job) in self._studies_with_batches:
            tqdm.write(f"{load_pickle(job.output.text)}\n", sys.stderr)

    def _announce_batches(self, study_name: str) -> None:
        batches = self._unannounced_batches.pop(study_name)
        timing_path = batches[0].input[0]
        if any(timing_path in job.output for job in self._jobs.values()):
            return  # the batches are submitted together with the job that times them
        timing = load_pickle(timing_path)
        # An older timing describes the cache before other changes, such as to the weights.
        uses_cache = study_name in self._timed_studies
        seconds_by_id = {
            job.jobid: timing.estimate_job_seconds(
                len(job.params.repeats), _count_cached_runs(job) if uses_cache else 0
            )
            for job in batches
        }
        self.time_left.add_estimates(seconds_by_id)
        run_count = sum(len(job.params.repeats) for job in batches)
        text = format_expected_time(run_count, [*seconds_by_id.values()], self.time_left.slot_count)
        tqdm.write(f"Study {study_name}. {text}", sys.stderr)


def _get_study_name(job: Any) -> str:
    """For a variant's job, its parent's name."""
    return job.wildcards.study.partition("/")[0]


def _count_cached_runs(job: Any) -> int:
    names = (RUN.format(scheme=job.params.scheme, repeat=repeat) for repeat in job.params.repeats)
    return sum(Path(job.params.cache_directory, name).is_file() for name in names)
