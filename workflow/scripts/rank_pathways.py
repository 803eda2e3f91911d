from rrsf.io.jobs import run_stage
from rrsf.methods.pathway_forest.pipeline import rank_pathways

run_stage(rank_pathways, snakemake)
