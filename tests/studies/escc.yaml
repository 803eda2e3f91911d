# The paper's oesophageal method on the reference data, whose 314 genes are not its lncRNAs.
cohorts:
  gse53624:
    expression: ../../../shared/cohorts/gse53624/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse53624/clinical.tsv
    time: {unit: months}
  gse53622:
    expression: ../../../shared/cohorts/gse53622/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse53622/clinical.tsv
    time: {unit: months}

studies:
  escc:
    train: gse53624
    validate: [gse53622]
    test_fraction: 0.5
    network: {source: coexpression, fdr: 1.0e-7}
    featured: paper_cox
