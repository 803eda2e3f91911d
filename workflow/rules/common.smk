import json
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from rrsf.config.cohort import SOURCES
from rrsf.settings.load import load_settings
from rrsf._utils.digest import compute_code_digest, hash_file, hash_json
from rrsf._utils.errors import InputError
from rrsf._utils.fork_server import get_shell_prefix
from rrsf._utils.job_metadata import get_marker, read_salt
from rrsf._utils.stage_settings import StageSettings
from rrsf.paths import ROOT, is_url, relativize_paths

try:
    SETTINGS = load_settings(config, workflow.configfiles)
except InputError as error:
    sys.exit(f"Error: {error}")
if not SETTINGS.runs:
    sys.exit("Error: the configuration has no `studies`. Add one, with `train` and `validate`.")

# Jobs read this from the config and not from params, since another mirror should rerun nothing.
config["mirror"] = SETTINGS.mirror

LOCK = FileLock(".snakemake/rrsf.lock")
STAMPS = Path(".snakemake/rrsf")
# Snakemake formats this path with the wildcards.
ENVIRONMENT = str(ROOT / "envs" / "environment.yaml").replace("{", "{{").replace("}", "}}")

# By method, functions from a study to the outputs with its models (the signature's first), and to
# its own tables.
MODELS = {}
TABLES = {}


def lock_directory():
    try:
        LOCK.acquire(blocking=False)
    except Timeout:
        sys.exit("Error: another run is using this directory. Wait for it, or run in another one.")


def drop_default_rate_limit():
    """Under a limit, each finished job wakes Snakemake every second for good, which fills a core."""
    limit = workflow.scheduler.job_rate_limiter
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def use_fork_server():
    """Under `rrsf run`, unless jobs need another machine or their own software environment."""
    prefix = get_shell_prefix()
    if prefix and workflow.local_exec and not workflow.deployment_settings.deployment_method:
        shell.prefix("exec {prefix}")


def get_study(wildcards):
    return SETTINGS.runs[wildcards.study]


def get_settings(*keys):
    """A parameter with just these settings of the study, so that no other one reruns the job."""
    return lambda wildcards: StageSettings.from_study(get_study(wildcards), keys)


def get_setting(key):
    return lambda wildcards: get_settings(key)(wildcards)[key]


def get_optional_input(key, path):
    """`path` if the study sets `key`, and else no input."""
    return branch(get_setting(key), then=path, otherwise=[])


def get_table_paths(*names):
    return [f"results/{{study}}/tables/{name}.tsv" for name in names]


def get_code_digest(script, *patterns):
    """A parameter that changes with the code that the script uses, and after a failure."""

    def get_parameter(wildcards):
        digest = compute_code_digest(ROOT / f"workflow/scripts/{script}.py", *patterns)
        marker = get_marker([script, dict(wildcards.items())])
        return {"digest": digest, "marker": str(marker), "salt": read_salt(marker)}

    return get_parameter


def hash_files(paths):
    """The digest of the files' names and contents. Only the main process decides what reruns."""
    paths = map(Path, paths if workflow.is_main_process else [])
    return hash_json([(path.name, hash_file(path).hex()) for path in paths])


def get_local_input(location):
    """An input that stands for a user's file, and is named after its content.

    Snakemake would compare the file's modification time, and read {} and <> in its path as syntax.
    """
    if not (workflow.is_main_process and Path(location).is_absolute()):
        return []
    stamp = STAMPS / hash_files([location])
    stamp.touch()
    return [ancient(local(str(stamp)))]


def get_gene_list_file(wildcards):
    return get_local_input(get_study(wildcards).get_sources().get("gene_list", ""))


def get_signature_inputs(wildcards):
    files = get_study(wildcards).signature_files
    return [stamp for file in files for stamp in get_local_input(file.path)]


def get_cohort_key(name):
    """The `cohort` wildcard. Configs that give one name to different data do not share it."""
    if name not in SETTINGS.cohorts:
        return name
    sources = SETTINGS.cohorts[name].model_dump(mode="json", include={*SOURCES, "clinical"})
    return f"{name}+{hash_json(relativize_paths(sources))}"


def get_cohort_name(wildcards):
    return wildcards.cohort.partition("+")[0]


def get_cohort(wildcards):
    return SETTINGS.get_cohort(get_cohort_name(wildcards))


def get_cohort_entry(wildcards):
    omitted = {"catalogue", "description"}
    entry = get_cohort(wildcards).model_dump(mode="json", exclude=omitted, exclude_unset=True)
    return json.dumps(relativize_paths(entry))


def has_downloads(wildcards):
    entry = get_cohort(wildcards)
    services = [entry.geo, entry.xena, entry.cbioportal, entry.cel]
    return any(services) or is_url(get_cohort_entry(wildcards))


def get_cohort_gigabytes(wildcards):
    """Of the cohort's local files. The size of a download is unknown."""
    paths = get_cohort(wildcards).list_local_files()
    return sum(Path(path).stat().st_size for path in paths) / 2**30


def scale_with_cohort_size(base, per_megabyte):
    """A resource of `load_cohort`."""
    return lambda wildcards, attempt: attempt * (
        base + int(per_megabyte * 1024 * get_cohort_gigabytes(wildcards))
    )


def expand_cohorts(output, key="cohorts"):
    return lambda wildcards: expand(
        output, cohort=[get_cohort_key(name) for name in getattr(get_study(wildcards), key)]
    )


def expand_parent(output):
    return lambda wildcards: expand(output, study=wildcards.study.partition("/")[0])[0]


def get_disclosed_datasets(wildcards):
    """The held-out datasets that a fit may read. There are none, unless `as_published`."""
    is_as_published = get_study(wildcards).protocol == "as_published"
    return rules.prepare_study.output.held_out if is_as_published else []


def get_preselected_cohorts(wildcards):
    return SETTINGS.list_preselected(get_study(wildcards))


def get_custom_horizons(wildcards):
    return get_study(wildcards).custom_horizons


def has_prior_network(wildcards):
    return get_study(wildcards).network.source != "coexpression"


def get_network_file(wildcards):
    """The study's network. A variant with the same prior network uses its parent's."""
    if not has_prior_network(wildcards):
        return rules.build_coexpression.output.network
    parent = SETTINGS.studies[wildcards.study.partition("/")[0]]
    network = rules.load_network.output.network
    is_shared = get_study(wildcards).network == parent.network
    return expand_parent(network)(wildcards) if is_shared else network


def get_prior_input(name):
    """A work file of `rules/prior.smk`, if the study has a prior. A variant uses its parent's."""
    path = expand_parent(f"results/{{study}}/work/{name}.pkl")
    return get_optional_input("prior_source", path)


def get_source_files(wildcards):
    """The records of every file that the study read."""
    files = [rules.prepare_study.output.sources]
    sources = get_study(wildcards).get_sources()
    if sources.get("network", "coexpression") != "coexpression":
        files.append(rules.load_network.output.sources)
    files += [rules.select_prior.output.sources] * ("prior" in sources)
    files += [rules.load_signatures.output.sources] * get_study(wildcards).needs_outside_signatures
    files += [rules.load_pathways.output.sources] * ("pathways" in sources)
    return files + [rules.load_gene_sets.output.sources] * ("gene_sets" in sources)


def get_tables(*stages):
    return [path for stage in stages for path in stage.output if "/tables/" in path]


def get_model_files(wildcards):
    study = get_study(wildcards)
    compared = [rules.compare_signatures.output.models] * bool(study.signature_files)
    return [*MODELS[study.method](study), *compared]


def get_signature_file(wildcards):
    return get_model_files(wildcards)[0]


def get_stored_model_files(wildcards):
    files = get_model_files(wildcards)
    return files[:1] if get_study(wildcards).stored_model == "signature" else files


def get_reported_tables(wildcards):
    study = get_study(wildcards)
    common = get_tables(rules.prepare_study, rules.store_model, rules.evaluate_models)
    common += get_tables(rules.compare_signatures) * study.needs_outside_signatures
    common += get_tables(rules.fit_random_signatures) * bool(study.random_signatures)
    common += get_tables(rules.evaluate_clinical_use)
    return [*common, *TABLES[study.method](study), *get_source_files(wildcards)]


def get_reported_study(wildcards):
    study = get_study(wildcards)
    return {
        "name": wildcards.study,
        "study": study,
        "preselected": get_preselected_cohorts(wildcards),
        "catalogue_entries": SETTINGS.get_catalogue_entries(study),
    }


def get_elimination_batches(wildcards):
    """List the batch files of every weighting scheme, reusing those of an earlier `batch_size`."""
    study = get_study(wildcards)
    pattern = rules.run_elimination.output.runs
    batches = []
    for scheme in study.weighting_schemes:
        (scheme_pattern,) = expand(
            pattern, study=wildcards.study, scheme=scheme, allow_missing=True
        )
        done = sorted(
            (int(first), int(last)) for first, last in zip(*glob_wildcards(scheme_pattern))
        )
        ends = {first: last for first, last in done if last <= study.repeats}
        first = 1
        while first <= study.repeats:
            last = ends.get(first, min(first + study.batch_size - 1, study.repeats))
            batches.append(scheme_pattern.format(first=first, last=last))
            first = last + 1
    return batches


def expand_splits(output):
    """Of the study itself, if it has a test split, and of its variants."""
    return lambda wildcards: [
        *[output] * bool(get_study(wildcards).preparation.test_fraction),
        *expand_variants(output)(wildcards),
    ]


def expand_variants(output, key="variant_names"):
    return lambda wildcards: [
        expand(output, study=f"{wildcards.study}/variants/{name}")[0]
        for name in getattr(get_study(wildcards), key)
    ]
