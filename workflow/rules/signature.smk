rule fit_signature:
    input:
        training=rules.prepare_study.output.training,
        prior=get_prior_input("prior"),
    output:
        models="results/{study}/work/models/signature.pkl",
    log:
        "logs/{study}/fit_signature.log",
    priority: 50
    conda:
        ENVIRONMENT
    params:
        study=get_settings("signature_genes", "candidates", "seed"),
        code=get_code_digest("fit_signature"),
    script:
        "../scripts/fit_signature.py"


rule explain_prior:
    input:
        training=rules.prepare_study.output.training,
        prior=rules.load_prior.output.prior,
        models=rules.fit_signature.output.models,
    output:
        models="results/{study}/work/models/signature_no_prior.pkl",
        tables=get_table_paths("prior_genes"),
    log:
        "logs/{study}/explain_prior.log",
    priority: 10
    conda:
        ENVIRONMENT
    params:
        study=get_settings("signature_genes", "candidates", "seed"),
        code=get_code_digest("explain_prior"),
    script:
        "../scripts/explain_prior.py"


rule fit_controls:
    input:
        training=rules.prepare_study.output.training,
    output:
        models="results/{study}/work/models/controls.pkl",
    log:
        "logs/{study}/fit_controls.log",
    priority: 10
    conda:
        ENVIRONMENT
    params:
        study=get_settings("baselines", "candidates", "seed"),
        code=get_code_digest("fit_controls"),
    script:
        "../scripts/fit_controls.py"


rule fit_clinical:
    input:
        training=rules.prepare_study.output.training,
        held_out_covariates=rules.prepare_study.output.held_out_covariates,
        models=get_signature_file,
    output:
        models="results/{study}/work/models/clinical.pkl",
    log:
        "logs/{study}/fit_clinical.log",
    priority: 10
    conda:
        ENVIRONMENT
    params:
        code=get_code_digest("fit_clinical"),
    script:
        "../scripts/fit_clinical.py"


rule leave_out_cohorts:
    input:
        training=rules.prepare_study.output.training,
        prior=get_prior_input("prior"),
    output:
        tables=get_table_paths("leave_one_out", "leave_one_out_genes"),
    log:
        "logs/{study}/leave_out_cohorts.log",
    conda:
        ENVIRONMENT
    params:
        study=get_settings("signature_genes", "candidates", "bootstraps", "seed"),
        preselected=get_preselected_cohorts,
        code=get_code_digest("leave_out_cohorts"),
    script:
        "../scripts/leave_out_cohorts.py"


MODELS["signature"] = lambda study: [
    rules.fit_signature.output.models,
    rules.fit_controls.output.models,
    rules.fit_clinical.output.models,
    *[rules.explain_prior.output.models] * bool(study.prior_source),
]
TABLES["signature"] = lambda study: get_tables(
    *[rules.leave_out_cohorts] * (len(study.train) > 1),
    *[rules.load_prior, rules.explain_prior] * bool(study.prior_source),
)
