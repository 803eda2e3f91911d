"""A pathway forest's stages, called in one process as `rules/pathway_forest.smk` orders them."""

from rrsf.learners.fitted import FittedModel
from rrsf.methods.pathway_forest import pipeline
from rrsf.methods.pathway_forest.config import PathwayForestStudy
from rrsf.methods.pathway_forest.evaluation import compare_pathway_splits
from rrsf.methods.study_run import StudyRun
from rrsf.model.scorers.supergenes import Pathways


def run_stages(run: StudyRun[PathwayForestStudy]) -> list[list[FittedModel]]:
    study = run.study
    gene_sets = run.load_gene_sets("gene_sets", study.gene_sets)

    def fit_split(split: StudyRun[PathwayForestStudy]) -> tuple[Pathways, list[FittedModel]]:
        pathways = split.call(pipeline.group_genes, split.training, split.study, gene_sets).pathways
        fit = split.call(pipeline.fit_pathway_models, split.training, pathways, split.study)
        return pathways, fit.models

    pathways, models = fit_split(run)
    has_split = study.preparation.test_fraction > 0
    model_lists = [models] * has_split
    held_out_lists = [run.held_out] * has_split
    for variant in map(run.start_variant, study.get_variants().values()):
        model_lists.append(fit_split(variant)[1])
        held_out_lists.append(variant.held_out)
    run.call(compare_pathway_splits, model_lists, held_out_lists)
    run.call(pipeline.rank_pathways, run.training, pathways, study, run.disclosed)
    return [
        run.call(pipeline.fit_pathway_signature, run.training, pathways, study).models,
        run.call(pipeline.select_pathway_models, models, run.training, pathways, study).models,
    ]
