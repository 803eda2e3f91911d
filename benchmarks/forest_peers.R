# Rscript forest_peers.R PACKAGE DIRECTORY TREES CANDIDATES LEAF IMPORTANCE
# Prints the seconds to fit and predict, the mean number of leaves, and the risks.
arguments <- commandArgs(trailingOnly = TRUE)
package <- arguments[1]
train <- read.csv(file.path(arguments[2], "train.csv"))
test <- read.csv(file.path(arguments[2], "test.csv"))
trees <- as.integer(arguments[3])
candidates <- as.integer(arguments[4])
leaf <- as.integer(arguments[5])
importance <- arguments[6] == "True"
suppressMessages(library(package, character.only = TRUE))
options(rf.cores = 1, mc.cores = 1)

seconds <- system.time(
  if (package == "ranger") {
    forest <- ranger(
      x = train[-(1:2)], y = survival::Surv(train$time, train$event),
      num.trees = trees, mtry = candidates, min.bucket = leaf, min.node.size = leaf,
      importance = if (importance) "permutation" else "none", oob.error = importance,
      num.threads = 1, seed = 1, verbose = FALSE
    )
    risk <- rowSums(predict(forest, test, num.threads = 1, verbose = FALSE)$chf)
    leaves <- mean(sapply(forest$forest$split.varIDs, length) + 1) / 2
  } else {
    # nodesize bounds the mean leaf and not each one; this value gives as many leaves as the others.
    forest <- rfsrc(
      Surv(time, event) ~ ., train,
      ntree = trees, mtry = candidates, nodesize = round(1.5 * leaf), nsplit = 0,
      samptype = "swr",
      importance = if (importance) "permute" else "none", block.size = if (importance) 1,
      perf.type = if (!importance) "none", seed = -1
    )
    risk <- predict(forest, test)$predicted
    leaves <- mean(forest$leaf.count)
  }
)[["elapsed"]]
cat(seconds, leaves, risk)
