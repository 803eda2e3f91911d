from rrsf.io.jobs import run_stage
from rrsf.methods.msi_svm.pipeline import fit_svm

run_stage(fit_svm, snakemake)
