rule download_cohort:
    output:
        touch("resources/cohorts/{cohort}.downloaded"),
    log:
        "logs/cohorts/{cohort}.download.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        entry_json=get_cohort_entry,
    script:
        "../scripts/download_cohort.py"


rule load_cohort:
    input:
        branch(has_downloads, then=rules.download_cohort.output, otherwise=[]),
        get_rerun_trigger,
    output:
        cohort="resources/cohorts/{cohort}.pkl",
        genes="resources/cohorts/{cohort}.genes",
        follow_up="resources/cohorts/{cohort}.follow_up",
    log:
        "logs/cohorts/{cohort}.load.log",
    priority: get_cohort_gigabytes  # or the largest could load last, on one core
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scale_with_cohort_size(6000, per_megabyte=12),
        runtime=scale_with_cohort_size(10, per_megabyte=0.01),
    params:
        lambda wildcards: hash_files(get_cohort(wildcards).list_local_files()),
        name=get_cohort_name,
        entry_json=get_cohort_entry,
        code=get_code_digest("load_cohort"),
    script:
        "../scripts/load_cohort.py"


# No fit depends on this rule, or a new horizon would repeat it. The priority makes it run first.
rule check_horizons:
    input:
        maxima=expand_cohorts(rules.load_cohort.output.follow_up),
    output:
        touch("results/{study}/work/horizons.checked"),
    log:
        "logs/{study}/check_horizons.log",
    priority: 100
    localrule: True
    conda:
        ENVIRONMENT
    params:
        study_name=lambda wildcards: wildcards.study,
        horizons=get_custom_horizons,
    script:
        "../scripts/check_horizons.py"


rule download_gene_names:
    input:
        get_gene_list_file,
        gene_lists=expand_cohorts(rules.load_cohort.output.genes),
    output:
        touch("results/{study}/work/gene_names.downloaded"),
    log:
        "logs/{study}/download_gene_names.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        study=get_settings("identifiers", "gene_list"),
        mygene=SETTINGS.mygene,
    script:
        "../scripts/download_gene_names.py"


rule prepare_study:
    input:
        expand_parent(rules.download_gene_names.output[0]),
        get_gene_list_file,
        cohorts=expand_cohorts(rules.load_cohort.output.cohort),
        cohorts_in_prior=get_prior_input("cohorts_in_prior"),
    output:
        training="results/{study}/work/training.pkl",
        held_out="results/{study}/work/held_out.pkl",
        held_out_covariates="results/{study}/work/held_out_covariates.pkl",
        genes="results/{study}/work/genes.pkl",
        all_genes="results/{study}/work/all_genes.pkl",
        unrestricted="results/{study}/work/unrestricted.pkl",
        tables=get_table_paths("quality", "accounting", "duplicates", "gene_list"),
        sources="results/{study}/work/cohort_sources.tsv",
    log:
        "logs/{study}/prepare_study.log",
    conda:
        ENVIRONMENT
    threads: 4
    params:
        study=get_settings("cohorts", "identifiers", "gene_list", "preparation"),
        preselected=get_preselected_cohorts,
        mygene=SETTINGS.mygene,
        code=get_code_digest("prepare_study"),
    script:
        "../scripts/prepare_study.py"
