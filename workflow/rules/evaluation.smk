rule describe_patients:
    input:
        training=rules.prepare_study.output.training,
        held_out=rules.prepare_study.output.held_out,
    output:
        tables=get_table_paths("characteristics"),
    log:
        "logs/{study}/describe_patients.log",
    conda:
        ENVIRONMENT
    params:
        study=get_settings("seed"),
        code=get_code_digest("describe_patients"),
    script:
        "../scripts/describe_patients.py"


rule evaluate_models:
    input:
        training=rules.prepare_study.output.training,
        held_out=rules.prepare_study.output.held_out,
        model_lists=get_model_files,
    output:
        tables=get_table_paths(
            "cohorts",
            "models",
            "model_genes",
            "summary",
            "differences",
            "risks",
            "horizons",
            "calibration",
            "roc_auc",
            "multivariable",
            "added_value",
            "clinical_coefficients",
            "z_scores",
        ),
    log:
        "logs/{study}/evaluate_models.log",
    conda:
        ENVIRONMENT
    params:
        study=get_settings("models", "featured", "horizons", "bootstraps", "seed"),
        code=get_code_digest("evaluate_models"),
    script:
        "../scripts/evaluate_models.py"
