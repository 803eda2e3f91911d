"""An SVM study's stages, called in one process as `rules/msi_svm.smk` orders them."""

from rrsf.learners.fitted import FittedModel
from rrsf.methods.msi_svm.config import MsiSvmStudy
from rrsf.methods.msi_svm.evaluation.stages import describe_features, evaluate_svm
from rrsf.methods.msi_svm.pipeline import choose_cutoffs, fit_svm
from rrsf.methods.study_run import StudyRun


def run_stages(run: StudyRun[MsiSvmStudy]) -> list[list[FittedModel]]:
    study = run.study
    models = run.call(fit_svm, run.training, study).models
    run.call(describe_features, run.training, models, study)
    models, cutoffs, _ = run.call(choose_cutoffs, models, run.training, study, run.disclosed)
    run.call(evaluate_svm, models, cutoffs, run.training, run.held_out, study)
    return [models]
