"""Format 1 of the stored model, converted to format 2. Both sides are frozen names."""

from typing import Any

import numpy as np

from rrsf.model.archive import Arrays

# By format 1's class name: the record's name, and the keys that differ from the field names.
RECORD_NAMES: dict[str, tuple[str, dict[str, str]]] = {
    "Model": ("model", {"measured_as": "training_names"}),
    "LinearScore": ("linear", {}),
    "ForestScore": ("forest", {}),
    "StoredTrees": ("trees", {"sizes": "node_counts", "left": "left_child"}),
    "PathwayScore": ("pathway", {"rule": "estimator"}),
    "Predictors": ("predictors", {"variables": "covariates"}),
    "Supergenes": ("supergenes", {"sizes": "term_counts", "members": "gene_indices"}),
    "EnsembleScore": ("stage_ensemble", {}),
    "Normaliser": ("quantile_normaliser", {"of": "input"}),
    "NearestNeighbour": ("nearest_neighbour", {"columns": "gene_indices", "patients": "values"}),
    "SvmScore": ("svm", {"positive": "positive_class"}),
    "Machine": ("rbf_machine", {"vectors": "support_vectors", "weights": "dual_coefficients"}),
}
EMPTY_ARRAYS = {"no_text": str, "no_numbers": np.float64, "no_digests": np.uint64}


def migrate_format_1(manifest: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """Format 1 has the means and standard deviations of the first training cohort alone."""
    model = _convert_entry(manifest["content"])
    names = arrays[model.pop("trained_on")["array"]]
    if names.ndim != 1 or not names.itemsize:
        raise ValueError("trained_on is not a list of names")
    first, *others = names.tolist()
    cohort = {
        "type": "cohort",
        "name": first,
        "held_out": False,
        "scale": None,
        "mean": model.pop("centre"),
        "sd": model.pop("spread"),
        "reference_mean": {"array": "no_numbers"},
        "reference_sd": {"array": "no_numbers"},
        "baseline_hazards": model.pop("hazards"),
        "risk_sd": None,
        "high_risk_fraction": 0.5,
        "patient_digests": {"array": "no_digests"},
    }
    reference_keys = ["reference_genes", "reference_symbols", "reference_training_names"]
    model |= {key: {"array": "no_text"} for key in reference_keys}
    model |= {"cohorts": [cohort], "unrecorded_cohorts": others, "settings": None}
    empty: Arrays = {key: np.empty(0, dtype) for key, dtype in EMPTY_ARRAYS.items()}
    return {"format_version": 2, "model": model}, arrays | empty


def _convert_entry(entry: dict[str, Any]) -> Any:
    if "kind" not in entry:
        return entry if "array" in entry else entry["value"]
    name, keys = RECORD_NAMES[entry["kind"]]
    fields = {keys.get(key, key): _convert_entry(value) for key, value in entry["fields"].items()}
    return {"type": name} | fields
