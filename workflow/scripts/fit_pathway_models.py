from rrsf._utils.logging import configure_logging
from rrsf.io.results import load_pickle, save_pickle
from rrsf.methods.pathway_forest.models import PathwayForestParams, fit_compared_models

configure_logging(snakemake.log[0])
training = load_pickle(snakemake.input.training)
pathways = load_pickle(snakemake.input.pathways)
forest_params = PathwayForestParams(**snakemake.params.forest_params)
models = fit_compared_models(training, pathways, forest_params, snakemake.params.folds)
save_pickle(models, snakemake.output.compared)
