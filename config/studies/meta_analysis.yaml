# "Identifying stage II colorectal cancer recurrence associated genes by microarray meta-analysis",
# on the stage II patients of its six GEO series.
cohorts:
  gse39582_ii: {catalogue: gse39582, filters: {stage: II}}
  gse14333_ii: {catalogue: gse14333, filters: {stage: II}}
  gse17538_ii: {catalogue: gse17538, filters: {stage: II}}
  gse33113_ii: {catalogue: gse33113, filters: {stage: II}}
  gse92921_ii: {catalogue: gse92921, filters: {stage: II}}
  gse24551_ii: {catalogue: gse24551, filters: {stage: II}}

studies:
  meta_analysis: &study
    method: meta_analysis
    title: Recurrence of stage II colorectal cancer
    # The first is ComBat's reference.
    train: [gse39582_ii, gse14333_ii, gse17538_ii, gse33113_ii, gse92921_ii, gse24551_ii]
    gene_test: continuous # what MetaDE calls its log-rank test
    gene_sets: go
    pathways: kegg
    network: {source: string, string_score: 400}
    published:
      - what: Genes that pass the screen
        value: 479
        table: meta_counts
        column: significant
      - what: Hubs among them
        value: 3
        table: meta_counts
        column: hubs
      - what: Genes of the forest
        value: 26
        table: models
        where: {model: signature}
        column: n_genes
      - what: Genes of the lasso
        value: 24
        table: models
        where: {model: screened_lasso}
        column: n_genes
      - what: Genes of both
        value: 8
        table: meta_counts
        column: both
      - what: Forest, C in training
        value: 0.986
        table: summary
        where: {model: signature, cohort: training}
        column: c_index
      - what: Forest, AUC in training at 12 months
        value: 0.995
        table: meta_auc
        where: {model: signature, cohort: training, horizon: 12}
        column: auc
      - what: Forest, AUC in training at 36 months
        value: 0.999
        table: meta_auc
        where: {model: signature, cohort: training, horizon: 36}
        column: auc
      - what: Forest, AUC in training at 60 months
        value: 0.993
        table: meta_auc
        where: {model: signature, cohort: training, horizon: 60}
        column: auc
      - what: Lasso, C in training
        value: 0.805
        table: summary
        where: {model: screened_lasso, cohort: training}
        column: c_index
      - what: Lasso, AUC in training at 12 months
        value: 0.825
        table: meta_auc
        where: {model: screened_lasso, cohort: training, horizon: 12}
        column: auc
      - what: Lasso, AUC in training at 36 months
        value: 0.821
        table: meta_auc
        where: {model: screened_lasso, cohort: training, horizon: 36}
        column: auc
      - what: Lasso, AUC in training at 60 months
        value: 0.815
        table: meta_auc
        where: {model: screened_lasso, cohort: training, horizon: 60}
        column: auc
      - what: Forest, Mann-Whitney P on the test split
        value: 0.0037
        table: meta_mann_whitney
        where: {model: signature, cohort: test}
        column: p
      - what: Forest, hazard ratio on the test split
        value: 1.824
        table: summary
        where: {model: signature, cohort: test}
        column: hazard_ratio
      - what: Forest, log-rank P on the test split
        value: 0.025
        table: summary
        where: {model: signature, cohort: test}
        column: logrank_p

  meta_analysis_as_published:
    <<: *study
    title: Recurrence of stage II colorectal cancer, by the paper's protocol
    protocol: as_published
