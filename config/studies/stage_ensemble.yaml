# "An ensemble prognostic model for colorectal cancer", on its own three GEO series.
cohorts:
  gse17538_moffitt: # 177 patients; the paper does not say which its 176 were
    catalogue: gse17538
    filters: {centre: Moffitt}
  # GSE14333 gives no follow-up in stage IV, so no record tells which of those patients it shares.
  gse17538_moffitt_1_to_3:
    catalogue: gse17538
    filters: {centre: Moffitt, stage: {exclude: IV}}

studies:
  stage_ensemble: &study
    method: stage_ensemble
    title: Stage and recurrence ensemble, colorectal cancer
    train: [gse14333, gse12032]
    validate: [gse17538_moffitt_1_to_3]
    network: {source: string, string_score: 400}
    published:
      - what: Genes that the three cohorts share
        value: 10166
        table: quality
        where: {cohort: gse14333}
        column: genes_used
      - what: Genes of the stage classifier
        value: 25
        table: class_cross_validation
        where: {target: stage, estimate: curve_peak}
        column: n_genes
      - what: Stage accuracy, at the curve's peak
        value: 0.4759
        table: class_cross_validation
        where: {target: stage, estimate: curve_peak}
        column: accuracy
      - what: Genes of the recurrence classifier
        value: 110
        table: class_cross_validation
        where: {target: recurrence, estimate: curve_peak}
        column: n_genes
      - what: Recurrence MCC, at the curve's peak
        value: 0.6926
        table: class_cross_validation
        where: {target: recurrence, estimate: curve_peak}
        column: mcc
      - what: Recurrence accuracy, at the curve's peak
        value: 0.8535
        table: class_cross_validation
        where: {target: recurrence, estimate: curve_peak}
        column: accuracy
      - what: Recurrence sensitivity, at the curve's peak
        value: 0.8182
        table: class_cross_validation
        where: {target: recurrence, estimate: curve_peak}
        column: recall_yes
      - what: Recurrence specificity, at the curve's peak
        value: 0.876
        table: class_cross_validation
        where: {target: recurrence, estimate: curve_peak}
        column: recall_no
      - what: Proposal 1, disease-free survival, log-rank P
        value: 0.0016
        table: proposals
        where: {model: signature, endpoint: rfs}
        column: logrank_p
      - what: Proposal 1, disease-specific survival, log-rank P
        value: 0.0041
        table: proposals
        where: {model: signature, endpoint: dss}
        column: logrank_p
      - what: Proposal 2, disease-free survival, log-rank P
        value: 0.0021
        table: proposals
        where: {model: proposal_2, endpoint: rfs}
        column: logrank_p
      - what: Proposal 2, disease-specific survival, log-rank P
        value: 0.0055
        table: proposals
        where: {model: proposal_2, endpoint: dss}
        column: logrank_p
      - what: Proposal 3, disease-free survival, log-rank P
        value: 0.3313
        table: proposals
        where: {model: proposal_3, endpoint: rfs}
        column: logrank_p
      - what: Proposal 3, disease-specific survival, log-rank P
        value: 0.2556
        table: proposals
        where: {model: proposal_3, endpoint: dss}
        column: logrank_p
      - what: Proposal 4, disease-free survival, log-rank P
        value: 0.5525
        table: proposals
        where: {model: proposal_4, endpoint: rfs}
        column: logrank_p
      - what: Proposal 4, disease-specific survival, log-rank P
        value: 0.5606
        table: proposals
        where: {model: proposal_4, endpoint: dss}
        column: logrank_p

  stage_ensemble_as_published:
    <<: *study
    title: Stage and recurrence ensemble, by the paper's protocol
    validate: [gse17538_moffitt]
    protocol: as_published
    quantiles: log_values
