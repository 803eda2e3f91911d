"""The settings of a meta-analysis study."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from rrsf.config.columns import to_list
from rrsf.config.study import GeneSets, NetworkBlock, Study

LeafSize = Annotated[int, Field(ge=1, le=10_000)]


class MetaAnalysisStudy(Study):
    """Genes are screened in each training cohort; a lasso and a pruned forest learn from them."""

    default_test_fraction: ClassVar[float] = 0.4

    method: Literal["meta_analysis"]
    test_fraction: float | None = Field(default=None, ge=0, le=0.9)
    """The share of training patients to hold out: 0 with validation cohorts, else 0.4."""
    outliers: Literal["keep", "remove"] = "remove"
    """What to do with samples whose expression lies far from their cohort's."""
    batch_correction: Literal["none", "combat"] = "combat"
    """How to pool training cohorts: each standardised by itself, or by ComBat to the first."""
    gene_test: Literal["median", "continuous"] = "median"
    """The log-rank test compares the halves of a cohort, or tests for a trend in the values."""
    fdr: float = Field(default=0.1, gt=0, le=1)
    """The false discovery rate at which genes pass the screen."""
    fallback_genes: int = Field(default=20, ge=2, le=10_000)
    """How many of the best-ranked genes to use if fewer than two pass."""
    gene_sets: GeneSets | None = None
    """Functional sets to test for enrichment: go, kegg or a GMT file."""
    pathways: GeneSets | None = None
    """A second collection to test for enrichment: go, kegg or a GMT file."""
    network: NetworkBlock | None = None
    """The network in which to look for hubs among the genes that pass."""
    hub_degree: int = Field(default=10, ge=0, le=10_000)
    """A hub has more partners than this among the genes that pass."""
    folds: int = Field(default=20, ge=2, le=1000)
    """Folds of the cross-validation that tunes the lasso."""
    trees: int = Field(default=1000, ge=1, le=100_000)
    """Trees in each forest."""
    leaf_sizes: Annotated[list[LeafSize], BeforeValidator(to_list)] = Field(
        default=[3, 5, 10, 15, 25], min_length=1, max_length=100
    )
    """The fewest patients in a leaf: the values among which out-of-bag error chooses."""
    min_genes: int = Field(default=10, ge=1, le=10_000)
    """Pruning always keeps this many genes."""

    @model_validator(mode="after")
    def _check_network_keys(self) -> Self:
        if self.network is None:
            self.reject_ignored_keys(["hub_degree"], "without `network`")
        return self

    @property
    def models(self) -> list[str]:
        return [*super().models, "screened_lasso"]

    def get_sources(self) -> dict[str, str]:
        return super().get_sources() | ({"pathways": self.pathways} if self.pathways else {})
