# The glioblastoma study of the RRSF paper, on the matrix and network that its authors published.
studies:
  gbm_published:
    title: Glioblastoma, on the authors' own data
    train: tcga_gbm_published
    validate: [gse4412, gse4271]
    test_fraction: 0.5
    network: kegg_published
    screen_p: 1 # the matrix holds only the 670 genes that passed the authors' screen
    featured: paper_cox
    published: # medians of the C-index; the paper says "levels 6-12" and gives four, read as even
      - {what: "RRSF, 6 genes, GSE4412", value: 0.5779, table: concordance, where: {model: rrsf, cohort: gse4412, n_genes: 6}}
      - {what: "RSF, 6 genes, GSE4412", value: 0.5429, table: concordance, where: {model: rsf, cohort: gse4412, n_genes: 6}}
      - {what: "RRSF, 8 genes, GSE4412", value: 0.5778, table: concordance, where: {model: rrsf, cohort: gse4412, n_genes: 8}}
      - {what: "RSF, 8 genes, GSE4412", value: 0.5651, table: concordance, where: {model: rsf, cohort: gse4412, n_genes: 8}}
      - {what: "RRSF, 10 genes, GSE4412", value: 0.5893, table: concordance, where: {model: rrsf, cohort: gse4412, n_genes: 10}}
      - {what: "RSF, 10 genes, GSE4412", value: 0.5774, table: concordance, where: {model: rsf, cohort: gse4412, n_genes: 10}}
      - {what: "RRSF, 12 genes, GSE4412", value: 0.5966, table: concordance, where: {model: rrsf, cohort: gse4412, n_genes: 12}}
      - {what: "RSF, 12 genes, GSE4412", value: 0.5856, table: concordance, where: {model: rsf, cohort: gse4412, n_genes: 12}}
      - {what: "RRSF, 6 genes, GSE4271", value: 0.5709, table: concordance, where: {model: rrsf, cohort: gse4271, n_genes: 6}}
      - {what: "RSF, 6 genes, GSE4271", value: 0.5582, table: concordance, where: {model: rsf, cohort: gse4271, n_genes: 6}}
      - {what: "RRSF, 8 genes, GSE4271", value: 0.5876, table: concordance, where: {model: rrsf, cohort: gse4271, n_genes: 8}}
      - {what: "RSF, 8 genes, GSE4271", value: 0.5744, table: concordance, where: {model: rsf, cohort: gse4271, n_genes: 8}}
      - {what: "RRSF, 10 genes, GSE4271", value: 0.6051, table: concordance, where: {model: rrsf, cohort: gse4271, n_genes: 10}}
      - {what: "RSF, 10 genes, GSE4271", value: 0.5771, table: concordance, where: {model: rsf, cohort: gse4271, n_genes: 10}}
      - {what: "RRSF, 12 genes, GSE4271", value: 0.6107, table: concordance, where: {model: rrsf, cohort: gse4271, n_genes: 12}}
      - {what: "RSF, 12 genes, GSE4271", value: 0.5871, table: concordance, where: {model: rsf, cohort: gse4271, n_genes: 12}}
      - {what: "Cox signature, training", value: 0.6342, where: {model: paper_cox, cohort: tcga_gbm_published}}
      - {what: "Cox signature, test", value: 0.636, where: {model: paper_cox, cohort: tcga_gbm_published_test}}
      - {what: "Cox signature, GSE4412", value: 0.6078, where: {model: paper_cox, cohort: gse4412}}
      - {what: "Cox signature, GSE4271", value: 0.6105, where: {model: paper_cox, cohort: gse4271}}
      - {what: "Genes in the Cox signature", value: 2, where: {model: paper_cox, cohort: gse4412}, column: n_genes}
