# "An integrative pathway-based clinical-genomic model for cancer survival prediction", on its two
# GEO series. The published numbers are its Tables 1 and 2: mean test errors, 1 - C.
studies:
  pathway_forest_miller:
    method: pathway_forest
    title: Pathway forest, Miller's breast cancer patients
    train: gse3494
    gene_sets: go
    featured: forest_pathways
    published:
      - what: Forest on pathways, test error
        value: 0.2823
        table: pathway_errors
        where: {model: forest_pathways}
        column: error
      - what: Supervised principal components on pathways, test error
        value: 0.2857
        table: pathway_errors
        where: {model: supervised_pca_pathways}
        column: error
      - what: Lasso on pathways, test error
        value: 0.3118
        table: pathway_errors
        where: {model: lasso_pathways}
        column: error
      - what: CoxBoost on pathways, test error
        value: 0.314
        table: pathway_errors
        where: {model: cox_boost_pathways}
        column: error
      - what: Forest on genes, test error
        value: 0.3066
        table: pathway_errors
        where: {model: forest_genes}
        column: error
      - what: Supervised principal components on genes, test error
        value: 0.3029
        table: pathway_errors
        where: {model: supervised_pca_genes}
        column: error
      - what: Lasso on genes, test error
        value: 0.39
        table: pathway_errors
        where: {model: lasso_genes}
        column: error
      - what: CoxBoost on genes, test error
        value: 0.3634
        table: pathway_errors
        where: {model: cox_boost_genes}
        column: error
      - what: No gene screening in sets, test error
        value: 0.2992
        table: pathway_errors
        where: {model: no_screening}
        column: error
      - what: No pseudo-pathways, test error
        value: 0.2903
        table: pathway_errors
        where: {model: no_clusters}
        column: error
      - what: No clinical variables, test error
        value: 0.2895
        table: pathway_errors
        where: {model: no_clinical}
        column: error

  pathway_forest_loi:
    method: pathway_forest
    title: Pathway forest, Loi's tamoxifen-treated patients
    train: gse6532
    gene_sets: go
    featured: forest_pathways
    published:
      - what: Forest on pathways, test error
        value: 0.2881
        table: pathway_errors
        where: {model: forest_pathways}
        column: error
      - what: Supervised principal components on pathways, test error
        value: 0.3167
        table: pathway_errors
        where: {model: supervised_pca_pathways}
        column: error
      - what: Lasso on pathways, test error
        value: 0.3241
        table: pathway_errors
        where: {model: lasso_pathways}
        column: error
      - what: CoxBoost on pathways, test error
        value: 0.3279
        table: pathway_errors
        where: {model: cox_boost_pathways}
        column: error
      - what: Forest on genes, test error
        value: 0.3194
        table: pathway_errors
        where: {model: forest_genes}
        column: error
      - what: Supervised principal components on genes, test error
        value: 0.3286
        table: pathway_errors
        where: {model: supervised_pca_genes}
        column: error
      - what: Lasso on genes, test error
        value: 0.3473
        table: pathway_errors
        where: {model: lasso_genes}
        column: error
      - what: CoxBoost on genes, test error
        value: 0.3464
        table: pathway_errors
        where: {model: cox_boost_genes}
        column: error
      - what: No gene screening in sets, test error
        value: 0.3014
        table: pathway_errors
        where: {model: no_screening}
        column: error
      - what: No pseudo-pathways, test error
        value: 0.2934
        table: pathway_errors
        where: {model: no_clusters}
        column: error
      - what: No clinical variables, test error
        value: 0.2925
        table: pathway_errors
        where: {model: no_clinical}
        column: error
