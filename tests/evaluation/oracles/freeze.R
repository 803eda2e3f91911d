# Writes survival.tsv and metafor.tsv. Run it in this directory.
library(survival)
library(metafor)

patients <- read.delim("patients.tsv")
patients$high <- patients$risk > 0
horizon <- 8
group <- coxph(Surv(time, event) ~ high + strata(cohort), patients)
adjusted <- coxph(Surv(time, event) ~ scale(risk) + scale(age) + factor(grade) + strata(cohort), patients)
harrell <- concordance(Surv(time, event) ~ risk + strata(cohort), patients, reverse = TRUE)
uno <- sapply(split(patients, patients$cohort), function(cohort) {
  fit <- concordance(Surv(time, event) ~ risk, cohort, reverse = TRUE, timewt = "n/G2", ymax = horizon)
  fit$count[c("concordant", "discordant", "tied.x")]
})
linear <- coxph(Surv(time, event) ~ risk + strata(cohort), patients)
baseline <- summary(survfit(linear, data.frame(risk = 0), ctype = 1), times = horizon)
values <- c(
  c_index = harrell$concordance,
  c_index_se = sqrt(harrell$var),
  uno_c = sum(uno * c(1, 0, 0.5)) / sum(uno),
  logrank_p = survdiff(Surv(time, event) ~ high + strata(cohort), patients)$pvalue,
  setNames(exp(c(coef(group), confint(group))), c("hazard_ratio", "hr_low", "hr_high")),
  setNames(exp(coef(adjusted)), paste0("adjusted_", 1:4)),
  setNames(coef(summary(adjusted))[, "Pr(>|z|)"], paste0("adjusted_p_", 1:4)),
  slope = unname(coef(linear)),
  setNames(baseline$cumhaz, paste0("hazard_", c("a", "b", "c")))
)
write.table(data.frame(statistic = names(values), value = signif(values, 10)),
  "survival.tsv", sep = "\t", quote = FALSE, row.names = FALSE)

estimates <- read.delim("estimates.tsv")
fits <- lapply(split(estimates, estimates$set), function(set) {
  fit <- rma(yi = set$value, sei = set$se, method = "DL")
  margin <- qt(0.975, (fit$k - 1) / (fit$I2 / 100)^2) * fit$se
  data.frame(set = set$set[1], signif(data.frame(
    mean = fit$b[1], se = fit$se, tau = sqrt(fit$tau2), i_squared = fit$I2 / 100,
    heterogeneity_p = fit$QEp, low = fit$b[1] - margin, high = fit$b[1] + margin
  ), 10))
})
write.table(do.call(rbind, fits), "metafor.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
