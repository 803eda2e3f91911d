"""Running a study, and loading a cohort, without Snakemake."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from tqdm.auto import tqdm

from rrsf._utils.errors import InputError
from rrsf._utils.threads import use_threads
from rrsf.api.result import StudyResult
from rrsf.cohort import load
from rrsf.cohort.cohort import Cohort
from rrsf.cohort.frames import MEMORY_SOURCE
from rrsf.config.base import convert_to_config
from rrsf.io.download import Downloader
from rrsf.methods.study_run import RunContext, StudyRun
from rrsf.paths import DOWNLOADS
from rrsf.report.content import Results
from rrsf.settings.load import load_settings
from rrsf.study.follow_up import check_horizons, get_max_follow_up

type Cohorts = Cohort | str | Sequence[Cohort | str]


def load_cohort(name: str, *, mirror: str | Path | None = None, **keys: Any) -> Cohort:
    """Load a cohort from the catalogue, from GEO or Xena, or from files.

    Downloads are kept in ``resources/downloads`` under the working directory, as the workflow
    keeps them.

    Parameters
    ----------
    name : str
        The cohort's name in results. Without `keys`, also the name of a catalogue entry.
    mirror : str or path, optional
        A directory or base URL to download from, in place of the archives.
    **keys
        The keys of a cohort in a config file, such as ``expression``, ``clinical`` and ``time``,
        or ``catalogue`` and the keys to change.

    Returns
    -------
    Cohort
        The patients, with expression on a log scale and times in months.

    Examples
    --------
    >>> import rrsf
    >>> cohort = rrsf.load_cohort("gse3143")
    >>> list(cohort.endpoints)
    ['os']
    """
    config = {"cohorts": {name: keys} if keys else {}, "mirror": mirror}
    settings = load_settings(convert_to_config(config), [])
    return load.load_cohort(name, settings.get_cohort(name), Downloader(DOWNLOADS, settings.mirror))


def run_study(
    train: Cohorts,
    validate: Cohorts = (),
    *,
    name: str = "study",
    mirror: str | Path | None = None,
    mygene: bool = False,
    threads: int | None = None,
    progress: bool = True,
    **keys: Any,
) -> StudyResult:
    """Fit a study's models and evaluate them. The tables are those that the workflow writes.

    Parameters
    ----------
    train : Cohort, str or a list of them
        The cohorts to learn from. A string is the name of a catalogue entry, or ``"public"``.
    validate : Cohort, str or a list of them, optional
        Independent cohorts. Without any, a part of the training patients is held out.
    name : str, default "study"
        The study's name in the report.
    mirror : str or path, optional
        A directory or base URL to download from, in place of the archives.
    mygene : bool, default False
        Ask mygene.info about gene identifiers that NCBI's table lacks.
    threads : int, optional
        The number of threads; by default one for each core. It changes no result.
    progress : bool, default True
        Show a progress bar.
    **keys
        The keys of a study in a config file, such as ``method``, ``cancer`` and ``seed``.

    Returns
    -------
    StudyResult
        The tables, the figures and the signature.

    Examples
    --------
    >>> import rrsf
    >>> result = rrsf.run_study("gse3143", "gse4335", method="signature", progress=False)
    >>> len(result.tables["signature"])
    10
    """
    listed = {"train": _to_list(train), "validate": _to_list(validate)}
    loaded = _index_by_name([cohort for cohorts in listed.values() for cohort in cohorts])
    names = {
        key: [cohort if isinstance(cohort, str) else cohort.name for cohort in cohorts]
        for key, cohorts in listed.items()
    }
    config = {
        "cohorts": {name: _describe_entry(cohort) for name, cohort in loaded.items()},
        "studies": {name: keys | names},
        "mirror": mirror,
        "mygene": mygene,
    }
    settings = load_settings(convert_to_config(config), [])
    study = settings.studies[name]
    create_downloader = partial(Downloader, DOWNLOADS, settings.mirror)
    preselected = settings.list_preselected(study)
    step_count = len(study.cohorts) + study.count_jobs()
    threads = threads or os.process_cpu_count() or 1
    with _show_progress(name, step_count, progress) as report_step, use_threads(threads):
        cohorts = []
        for cohort in study.cohorts:
            entry = settings.get_cohort(cohort)
            cohorts.append(
                loaded.get(cohort) or load.load_cohort(cohort, entry, create_downloader())
            )
            report_step(cohort)
        check_horizons(name, study.custom_horizons, map(get_max_follow_up, cohorts))
        show_message = partial(tqdm.write, file=sys.stderr) if progress else None
        context = RunContext(
            cohorts,
            preselected,
            create_downloader,
            mygene,
            threads,
            report_step,
            name,
            show_message,
        )
        run = StudyRun(study, context)
        model = run.run_all_stages()
    results = Results(name, study, run.tables, preselected, settings.get_catalogue_entries(study))
    return StudyResult(results, model, settings.mirror)


def _to_list(cohorts: Cohorts) -> list[Cohort | str]:
    items: list[Any] = list(cohorts) if isinstance(cohorts, list | tuple) else [cohorts]
    for item in items:
        if not isinstance(item, Cohort | str):
            raise InputError(
                f"`train` and `validate` take cohorts or catalogue names, not {type(item).__name__}"
                ". Build one with `rrsf.Cohort.from_frames`."
            )
    return items


def _index_by_name(cohorts: list[Cohort | str]) -> dict[str, Cohort]:
    """The loaded ones of `cohorts`. The study's settings reject a name that is used twice."""
    return {cohort.name: cohort for cohort in cohorts if isinstance(cohort, Cohort)}


def _describe_entry(cohort: Cohort) -> dict[str, Any]:
    """A config entry that stands for the loaded `cohort`, so that a study can name it."""
    outcome = {"time": {"unit": "months"}}
    main, *others = list(cohort.endpoints) or ["os"]
    endpoints = {"endpoint": main, "endpoints": dict.fromkeys(others, outcome)}
    return MEMORY_SOURCE | outcome | endpoints | {"preselected": cohort.preselected}


@contextmanager
def _show_progress(name: str, step_count: int, is_shown: bool) -> Iterator[Any]:
    """Yield a function to call with each finished step. `step_count` is an estimate."""
    lock = Lock()

    def report_step(step: str) -> None:
        with lock:
            bar.total = max(bar.total, bar.n + 2)
            bar.set_postfix_str(step, refresh=False)
            bar.update()

    with tqdm(desc=name, total=step_count, unit="step", disable=not is_shown) as bar:
        yield report_step
        bar.total = bar.n
        bar.set_postfix_str("")
