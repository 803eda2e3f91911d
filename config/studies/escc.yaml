# The oesophageal study of the RRSF paper: lncRNAs as candidates in an mRNA-lncRNA network.
studies:
  escc:
    title: Oesophageal squamous cell carcinoma
    train: gse53624
    validate: [gse53622]
    test_fraction: 0.5
    network: {source: coexpression, fdr: 1.0e-7}
    candidates: lncRNA
    covariates: [n_stage]
    gene_sets: go
    featured: paper_cox
    sensitivity:
      permutations: 20
      screen_p: [0.01, 0.1]
      start: [importance, uniform]
      importance: [minimal_depth]
      candidates: [all]
    published:
      - {what: "RRSF, 13 genes, test", value: 0.6456, table: concordance, where: {model: rrsf, cohort: gse53624_test, n_genes: 13}}
      - {what: "RSF, 13 genes, test", value: 0.6403, table: concordance, where: {model: rsf, cohort: gse53624_test, n_genes: 13}}
      - {what: "RRSF, 12 genes, test", value: 0.6405, table: concordance, where: {model: rrsf, cohort: gse53624_test, n_genes: 12}}
      - {what: "RSF, 12 genes, test", value: 0.6314, table: concordance, where: {model: rsf, cohort: gse53624_test, n_genes: 12}}
      - {what: "RRSF, 10 genes, GSE53622", value: 0.5422, table: concordance, where: {model: rrsf, cohort: gse53622, n_genes: 10}}
      - {what: "RSF, 10 genes, GSE53622", value: 0.5368, table: concordance, where: {model: rsf, cohort: gse53622, n_genes: 10}}
      - {what: "RRSF, 9 genes, GSE53622", value: 0.5433, table: concordance, where: {model: rrsf, cohort: gse53622, n_genes: 9}}
      - {what: "RSF, 9 genes, GSE53622", value: 0.5365, table: concordance, where: {model: rsf, cohort: gse53622, n_genes: 9}}
      - {what: "RRSF, 8 genes, GSE53622", value: 0.5441, table: concordance, where: {model: rrsf, cohort: gse53622, n_genes: 8}}
      - {what: "RSF, 8 genes, GSE53622", value: 0.5385, table: concordance, where: {model: rsf, cohort: gse53622, n_genes: 8}}
      - {what: "Cox signature, test", value: 0.7202, where: {model: paper_cox, cohort: gse53624_test}}
      - {what: "Cox signature, GSE53622", value: 0.5526, where: {model: paper_cox, cohort: gse53622}}
      - {what: "Genes in the Cox signature", value: 3, where: {model: paper_cox, cohort: gse53622}, column: n_genes}
