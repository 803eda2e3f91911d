# After a crash, the same command carries on. The workflow takes a lock that ends with its process,
# in place of Snakemake's, which would have to be removed by hand.
rerun-incomplete: true
nolock: true
# The default solver takes longer to choose jobs than most of them take to run.
scheduler: greedy

# The rest matters only on a cluster. Chains of short jobs share one submission.
groups:
  screen_genes: candidates
  build_coexpression: candidates
  choose_candidates: candidates
  remove_outcomes: candidates
  walk_network: candidates
  time_elimination: candidates
  summarise_elimination: top_genes
  evaluate_elimination: top_genes
  search_subsets: top_genes
  evaluate_subsets: top_genes
  find_neighbours: top_genes
  group_genes: pathways
  fit_pathway_models: pathways
  fit_clinical: report
  evaluate_models: report
  evaluate_clinical_use: report
  write_report: report

# Rules that need more than the cluster profiles' defaults. docs/cluster.md explains them.
set-resources:
  build_coexpression:
    runtime: attempt * (10 + input.size_mb // 50)
  run_elimination:
    runtime: attempt * (10 + 3 * input.size_mb)
  fit_ensemble:
    runtime: &tuning attempt * (15 + input.size_mb // 4)
  fit_svm:
    runtime: *tuning
  fit_meta_models:
    runtime: *tuning
  group_genes:
    runtime: *tuning
  fit_pathway_signature:
    runtime: *tuning
  select_pathway_models:
    runtime: *tuning
  fit_pathway_models:
    runtime: *tuning
  rank_pathways:
    runtime: *tuning
  fit_controls:
    runtime: *tuning
  leave_out_cohorts:
    runtime: *tuning
  fit_random_signatures:
    runtime: *tuning
  validate_learners:
    runtime: *tuning
