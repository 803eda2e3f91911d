# Writes pooled_survival.tsv from the generated patients in pooled.tsv.
library(survival)
d <- read.delim("pooled.tsv")
n <- nrow(d)
fit <- coxph(Surv(time, event) ~ x0 + x1 + x2 + strata(stratum), d)
fit_single <- function(x) coxph(Surv(time, event) ~ x + strata(stratum), cbind(d, x = x))
single <- lapply(d[c("x0", "x1", "x2")], fit_single)
penalised <- coxph(
  Surv(time, event) ~ ridge(x0, x1, x2, theta = 0.1 * n, scale = FALSE) + strata(stratum), d
)
get_concordance <- function(x) {
  concordance(Surv(time, event) ~ x + strata(stratum), cbind(d, x = x), reverse = TRUE)$concordance
}
values <- data.frame(
  coef = coef(fit),
  se = sqrt(diag(vcov(fit))),
  log_likelihood = fit$loglik[2],
  screen_z = sapply(single, function(f) coef(f) / sqrt(vcov(f))),
  score_chi_squared = sapply(single, function(f) f$score),
  ridge = coef(penalised),
  concordance = sapply(d[c("x0", "x1", "x2")], get_concordance)
)
write.table(signif(values, 10), "pooled_survival.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
