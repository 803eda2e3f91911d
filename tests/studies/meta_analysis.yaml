# The meta-analysis on the stage II patients of five real colorectal cohorts, under both protocols.
cohorts:
  gse14333_ii:
    expression: ../../../shared/cohorts/gse14333/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse14333/clinical.tsv
    endpoint: rfs
    time: {unit: months}
    filters: {stage: II}
    preselected: true # its 738 genes are another study's candidates
  gse33113_ii:
    expression: ../../../shared/cohorts/gse33113/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse33113/clinical.tsv
    endpoint: rfs
    time: {unit: days}
    filters: {stage: II}
    scale: log # median-centred
  gse24549_ii:
    expression: ../../../shared/cohorts/gse24549/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse24549/clinical.tsv
    endpoint: rfs
    time: {unit: days}
    filters: {stage: II}
  gse24550_ii:
    expression: ../../../shared/cohorts/gse24550/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse24550/clinical.tsv
    endpoint: rfs
    time: {unit: days}
    filters: {stage: II}
  gse17537_ii:
    expression: ../../../shared/cohorts/gse17537/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse17537/clinical.tsv
    endpoint: rfs
    time: {unit: months}
    filters: {stage: II}

studies:
  colorectal: &colorectal
    method: meta_analysis
    train: [gse14333_ii, gse33113_ii, gse24549_ii, gse24550_ii, gse17537_ii]
    gene_sets: ../../../shared/genesets/go_biological_process.gmt
    network: ../../../shared/networks/string_symbols.tsv.gz
  colorectal_as_published:
    <<: *colorectal
    protocol: as_published
  colorectal_none_significant: # a split whose training patients pass no gene
    <<: *colorectal
    seed: 5
