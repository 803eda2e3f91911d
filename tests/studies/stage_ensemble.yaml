# The ensemble on the colorectal cohorts of the reference data, which have stages II and III only.
cohorts:
  gse14333:
    expression: ../../../shared/cohorts/gse14333/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse14333/clinical.tsv
    endpoint: rfs
    time: {unit: months}
    covariates: [age, sex, stage]
    labels: [stage]
    preselected: true
  gse33113:
    expression: ../../../shared/cohorts/gse33113/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse33113/clinical.tsv
    scale: log
    endpoint: rfs
    time: {unit: days}
    covariates: [stage]
    labels: {recurrence: event}
  gse24549: &oslo
    expression: ../../../shared/cohorts/gse24549/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse24549/clinical.tsv
    endpoint: rfs
    time: {unit: days}
    covariates: [stage]
    labels: {stage: stage, recurrence: event}
  gse24550:
    <<: *oslo
    expression: ../../../shared/cohorts/gse24550/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse24550/clinical.tsv

studies:
  stage_ensemble: &study
    method: stage_ensemble
    title: Stage and recurrence ensemble, colorectal cancer
    train: [gse14333, gse33113]
    validate: [gse24549, gse24550]
    network: ../../../shared/networks/string_symbols.tsv.gz
  stage_ensemble_as_published:
    <<: *study
    protocol: as_published
    quantiles: log_values
