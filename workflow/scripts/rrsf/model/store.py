"""Writing a model in the current format, and reading one of any format."""

from pathlib import Path
from typing import Any

from rrsf._utils.errors import InputError
from rrsf.model.archive import read_archive, write_archive
from rrsf.model.codec import Codec, SchemaError
from rrsf.model.migration import migrate_format_1
from rrsf.model.schema import MODEL_FIELDS, RECORDS

FORMAT_VERSION = 2


def write_model(model: Any, path: str | Path) -> None:
    codec = Codec(RECORDS)
    entry = codec.encode_fields(model, MODEL_FIELDS, "model")
    write_archive(path, {"format_version": FORMAT_VERSION, "model": entry}, codec.arrays)


def read_model_fields(path: Path) -> dict[str, Any]:
    """The checked attributes of a `Model`."""
    with path.open("rb") as file:
        try:
            manifest, arrays = read_archive(file)
            if manifest["format_version"] == 1:
                manifest, arrays = migrate_format_1(manifest, arrays)
            if manifest["format_version"] <= FORMAT_VERSION:
                fields = Codec(RECORDS, arrays).decode_fields(
                    manifest["model"], MODEL_FIELDS, "model"
                )
                _check_model_fields(fields)
                return fields
        # On damaged bytes, zipfile, zlib and NumPy's header parser raise a dozen unrelated types.
        except Exception as error:
            cause = f" ({error})" if isinstance(error, SchemaError) else ""
            raise InputError(
                f"{path} is damaged, or is not a model{cause}. Copy it again, or rerun its study."
            ) from error
    raise InputError(f"{path} was written by a later version of rrsf. Upgrade to open it.")


def _check_model_fields(fields: dict[str, Any]) -> None:
    genes = fields["scorer"].genes
    if not len(genes) or any(
        len(set(ids)) < len(ids) for ids in (genes, fields["reference_genes"])
    ):
        raise SchemaError("its genes are absent or repeated")
    if not fields["cohorts"] or fields["cohorts"][0].is_held_out:
        raise SchemaError("it has no training cohort")
