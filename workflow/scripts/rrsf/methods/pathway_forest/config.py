"""The settings of a pathway forest study."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from rrsf.config.study import GeneSets, Study


class PathwayForestStudy(Study):
    """A survival forest on clinical variables and on one supergene for each gene set."""

    default_test_fraction: ClassVar[float] = 1 / 3

    method: Literal["pathway_forest"]
    test_fraction: float | None = Field(default=None, ge=0, le=0.9)
    """The share of training patients to hold out: 0 with validation cohorts, else a third."""
    gene_sets: GeneSets | None = "go"
    """go, kegg or a GMT file. With null, all genes are clustered into pseudo-pathways."""
    min_set_size: int = Field(default=3, ge=1, le=100_000)
    """A set needs this many of the study's genes."""
    max_set_size: int = Field(default=500, ge=1, le=100_000)
    """A set with more of the study's genes is too general, and is left out."""
    max_clusters: int = Field(default=20, ge=1, le=200)
    """The most pseudo-pathways that the genes in no set may form."""
    trees: int = Field(default=5000, ge=1, le=100_000)
    """Trees in each forest."""
    nsplit: int = Field(default=10, ge=0, le=10_000)
    """Random cuts to try on each candidate; 0 tries every cut."""
    min_events_leaf: int = Field(default=3, ge=1, le=10_000)
    """The fewest events in a leaf."""
    folds: int = Field(default=5, ge=2, le=1000)
    """Folds of the cross-validation that tunes the linear models."""
    splits: int = Field(default=10, ge=1, le=1000)
    """Random splits over which the models are compared, counting the study's own."""
    importance_samples: int = Field(default=200, ge=2, le=10_000)
    """Bootstrap samples over which importance and interactions are standardised."""
    top_predictors: int = Field(default=30, ge=2, le=200)
    """How many of the most important predictors are searched for interactions."""

    @model_validator(mode="after")
    def _check_set_sizes(self) -> Self:
        if self.gene_sets is None:
            self.reject_ignored_keys(["max_set_size"], "when `gene_sets` is null")
        elif self.min_set_size > self.max_set_size:
            raise ValueError("`min_set_size` is above `max_set_size`")
        return self

    @property
    def models(self) -> list[str]:
        return [*super().models, "forest_pathways", "forest_genes"]

    def get_variants(self) -> dict[str, Self]:
        """Return the other splits. A study that has a test split is itself the first."""
        test_fraction = self.get_preparation_settings()["test_fraction"]
        common = {"test_fraction": test_fraction or self.default_test_fraction, "splits": 1}
        return {
            f"split-{number}": self.model_copy(update=common | {"seed": self.seed + number - 1})
            for number in range(2 if test_fraction else 1, self.splits + 1)
        }
