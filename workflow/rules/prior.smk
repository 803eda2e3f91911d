# This rule reads held-out outcomes, and only to refuse a column that reproduces them.
rule select_prior:
    input:
        lambda wildcards: get_local_input(get_study(wildcards).prior_source),
        cohorts=expand_cohorts(rules.load_cohort.output.cohort),
    output:
        permitted="results/{study}/work/permitted_prior.pkl",
        cohorts_in_prior="results/{study}/work/cohorts_in_prior.pkl",
        sources="results/{study}/work/prior_sources.tsv",
    log:
        "logs/{study}/select_prior.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        study=get_settings("cancer", "prior_source"),
        mygene=SETTINGS.mygene,
        code=get_code_digest("select_prior"),
    script:
        "../scripts/select_prior.py"


rule load_prior:
    input:
        permitted=rules.select_prior.output.permitted,
        genes=rules.prepare_study.output.all_genes,
    output:
        prior="results/{study}/work/prior.pkl",
        tables=get_table_paths("prior_columns"),
    log:
        "logs/{study}/load_prior.log",
    priority: 50
    localrule: True
    conda:
        ENVIRONMENT
    params:
        mygene=SETTINGS.mygene,
        code=get_code_digest("load_prior"),
    script:
        "../scripts/load_prior.py"
