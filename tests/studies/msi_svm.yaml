# The MSI classifier on the stomach cohorts of the reference data, whose genes are mostly mRNA.
cohorts:
  tcga_stad:
    expression: ../../../shared/cohorts/tcga_stad/expression.tsv.gz
    clinical: ../../../shared/cohorts/tcga_stad/clinical.tsv
    time: {unit: months}
    endpoints: &dfs
      dfs: {time: {column: dfs_time, unit: months}, event: dfs_event}
    covariates:
      age: age
      sex: sex
      stage: {pattern: 'stage (IV|I+)'}
    labels: [msi]
  gse62254:
    expression: ../../../shared/cohorts/gse62254/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse62254/clinical.tsv
    time: {unit: months}
    endpoints: *dfs
    labels: {msi: subtype}

studies:
  msi_svm: &study
    method: msi_svm
    title: Microsatellite instability in stomach cancer
    train: tcga_stad
    validate: [gse62254]
  msi_svm_as_published:
    <<: *study
    protocol: as_published
