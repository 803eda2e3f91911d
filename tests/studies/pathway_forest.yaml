# The pathway forest on three real breast cancer cohorts, with fewer trees, splits and samples.
cohorts:
  uppsala:
    expression: ../../../shared/cohorts/gse3494/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse3494/clinical.tsv
    endpoint: dss
    time: {unit: days}
  tamoxifen:
    expression: ../../../shared/cohorts/gse6532/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse6532/clinical.tsv
    endpoint: dmfs
    time: {unit: days}
  scan_b:
    expression: ../../../shared/cohorts/gse96058/expression.tsv.gz
    clinical: ../../../shared/cohorts/gse96058/clinical.tsv
    time: {unit: days}

studies:
  pathways_gse3494: &quick
    method: pathway_forest
    train: uppsala
    gene_sets: null # its rows are probes, which no gene set names
    trees: 500
    splits: 3
    importance_samples: 20
    bootstraps: 200
  pathways_gse6532:
    <<: *quick
    train: tamoxifen
    gene_sets: ../../../shared/genesets/wikipathways_entrez.gmt
  pathways_gse96058:
    <<: *quick
    train: scan_b
    gene_sets: ../../../shared/genesets/go_biological_process.gmt
    min_set_size: 15
