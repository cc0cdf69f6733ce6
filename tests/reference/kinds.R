# Writes kinds.json: small tables of four kinds, and what R makes of them. Run it in this folder.
suppressMessages({library(DESeq2); library(vegan)})
set.seed(1)
eigenvalues <- function(X, ...) prcomp(X, ...)$sdev[1:3]^2

means <- exp(rnorm(1100, 4, 2)) %o% c(1, 0.5, 2, 1.3, 0.7, 1.6)
means[1:80, 4:6] <- means[1:80, 4:6] * 2^rnorm(80, 0, 2)
counts <- matrix(rnbinom(length(means), mu = means, size = 1 / (0.05 + 2 / means)), ncol = 6)
set <- estimateSizeFactors(DESeqDataSetFromMatrix(counts, data.frame(id = 1:6), ~1))
set <- estimateDispersions(set, quiet = TRUE)
stable <- getVarianceStabilizedData(set)

peaks <- round(exp(outer(rnorm(8, 0, 0.5), rnorm(12, 10, 2), "+") + rnorm(96, 0, 0.4)))

bands <- sapply(1:30, function(at) dnorm(at, c(8, 15, 22), 3))
spectra <- round(matrix(runif(24, 1, 9), 8) %*% bands + runif(8) + rnorm(240, 0, 0.01), 4)
snv <- t(scale(t(spectra)))
# A parabola through the 11 nearest points, and its derivative.
derivative <- function(y, order) sapply(1:30, function(at) {
  x <- min(max(at - 5, 1), 20) + 0:10
  order * coef(lm(y[x] ~ I(x - at) + I((x - at)^2)))[[order + 1]]
})

parts <- round(100 * prop.table(matrix(rgamma(50, c(30, 9, 4, 2, 2)), 10, byrow = TRUE), 1), 3)

figures <- list(
  counts = list(
    X = t(counts), factors = unname(sizeFactors(set)), stable = unname(t(stable[1:20, ])),
    trend = unname(attr(dispersionFunction(set), "coefficients")),
    distances = c(dist(t(stable[order(-rowVars(stable))[1:500], ])))
  ),
  intensities = list(
    X = peaks, eigenvalues = eigenvalues(log2(peaks) - apply(log2(peaks), 1, median), scale. = TRUE)
  ),
  spectra = list(X = spectra, eigenvalues = rbind(
    eigenvalues(snv), eigenvalues(t(apply(snv, 1, derivative, 1))),
    eigenvalues(t(apply(snv, 1, derivative, 2)))
  )),
  composition = list(X = parts, eigenvalues = eigenvalues(decostand(parts, "clr")))
)
jsonlite::write_json(figures, "kinds.json", digits = I(12))
