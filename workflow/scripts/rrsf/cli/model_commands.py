"""The subcommands that apply a stored model."""

import sys
from argparse import ArgumentParser, Namespace, _SubParsersAction
from dataclasses import fields
from pathlib import Path

from rrsf.cli.options import add_command, create_downloader, read_settings


def add_commands(subparsers: _SubParsersAction) -> None:
    parser = add_command(subparsers, "predict", print_predictions)
    _add_model_arguments(parser)
    parser.add_argument("expression", help="a table of expression values")
    parser.add_argument(
        "--scale",
        choices=["auto", "log", "linear", "counts", "ct"],
        default="auto",
        help="the scale of the values (default: detected from the values)",
    )
    standardisation = parser.add_mutually_exclusive_group()
    standardisation.add_argument(
        "--training-scale",
        action="store_true",
        help="the values were measured and normalised as the training cohort's were: "
        "score any number of patients, and give their survival",
    )
    standardisation.add_argument(
        "--unselected",
        action="store_true",
        help="the patients are an unselected series: standardise them within the file, even if "
        "they look selected by risk",
    )
    parser.add_argument(
        "--reference",
        metavar="FILE",
        help="an unselected series from the same laboratory and platform: standardise against it, "
        "and score any number of patients",
    )
    parser.add_argument(
        "--training-cohort",
        metavar="NAME",
        help="of several training cohorts, the one whose scale and baseline hazard apply; "
        "implies --training-scale",
    )

    parser = add_command(subparsers, "validate", print_validation)
    _add_model_arguments(parser, ", or a table of genes and coefficients")
    parser.add_argument("cohort", nargs="+", help="cohorts of the config file or of the catalogue")
    parser.add_argument(
        "--output", "-o", type=Path, metavar="DIR", help="write the full report into this directory"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier report there")
    parser.add_argument("--endpoint", help="another type of outcome than the study's")


def _add_model_arguments(parser: ArgumentParser, alternative: str = "") -> None:
    parser.add_argument(
        "study", type=Path, help=f"a study's directory, such as results/mine{alternative}"
    )
    parser.add_argument(
        "--allow-missing", action="store_true", help="take genes that are absent as average"
    )


def print_predictions(options: Namespace) -> None:
    """Score new patients with a study's signature, and print sample, risk and group as TSV."""
    from rrsf.cli.model_inputs import create_index_loader, print_note
    from rrsf.io.matrix import read_matrix
    from rrsf.io.results import write_table
    from rrsf.model.model import Model
    from rrsf.model.prediction import PredictOptions, predict_patients

    settings = read_settings(options)
    flags = PredictOptions(**{f.name: getattr(options, f.name) for f in fields(PredictOptions)})
    downloader = create_downloader(settings)
    model = Model.load(options.study)
    matrix = read_matrix(downloader.fetch(options.expression))
    load_index = create_index_loader(model, settings, downloader)
    reference = read_matrix(downloader.fetch(options.reference)) if options.reference else None
    table = predict_patients(model, matrix, flags, load_index, print_note, reference)
    write_table(table.reset_index(), sys.stdout)


def print_validation(options: Namespace) -> None:
    """Evaluate a frozen signature on further cohorts, and print the result as TSV."""
    from rrsf._utils.threads import use_threads
    from rrsf.cli import validate
    from rrsf.io.results import write_table

    if options.output:
        from rrsf.report.saving import check_output_directory

        check_output_directory(options.output, options.overwrite, "--overwrite")
    settings = read_settings(options)
    downloader = create_downloader(settings)
    arguments = options.study, list(dict.fromkeys(options.cohort)), options.endpoint
    with use_threads():
        if options.study.suffix.lower() in validate.TABLE_SUFFIXES and not options.study.is_dir():
            validation = validate.prepare_table_validation(*arguments, settings, downloader)
        else:
            flags = options.allow_missing, settings, downloader
            validation = validate.prepare_model_validation(*arguments, *flags)
    write_table(validation.summarise(), sys.stdout)
    if options.output:
        from rrsf.cli.validation_report import write_validation_report

        page = write_validation_report(validation, options.study, settings, options.output)
        print(f"Report: {page.resolve()}", file=sys.stderr)
