# Writes figures.json, with which test_against_r.py compares. Run it in this folder:
#   Rscript figures.R "$(python -c 'import sklearn; print(sklearn.__path__[0])')"
suppressMessages({
  library(FactoMineR)
  library(psych)
  library(jsonlite)
})

wine_file <- file.path(commandArgs(TRUE)[1], "datasets", "data", "wine_data.csv")
wine <- as.matrix(read.csv(wine_file, header = FALSE, skip = 1))
K <- 3
SHOWN <- 1:8

generated <- function(rows, variables) {
  hidden <- matrix(rnorm(rows * K), rows) %*% matrix(rnorm(K * variables), K)
  round(sweep(hidden + rnorm(rows * variables), 2, runif(variables, 1, 9), "*") + 20, 2)
}

one_scaling <- function(X, groups, extra, standardize) {
  base <- prcomp(X, scale. = standardize)
  mined <- PCA(data.frame(X, extra, factor(groups)), scale.unit = standardize, ncp = K,
               quanti.sup = ncol(X) + 1, quali.sup = ncol(X) + 2, graph = FALSE)
  list(
    eigenvalues = head(base$sdev^2, min(nrow(X) - 1, ncol(X))),
    weights = base$rotation[, 1:K],
    scores = base$x[SHOWN, 1:K],
    t2 = mahalanobis(base$x[, 1:K], rep(0, K), cov(base$x[, 1:K]))[SHOWN],
    q = rowSums(base$x[SHOWN, -(1:K)]^2),
    correlations = mined$var$cor,
    contributions = mined$var$contrib,
    cos2 = mined$var$cos2,
    eta_squared = drop(mined$quali.sup$eta2),
    extra_correlations = drop(mined$quanti.sup$cor),
    varimax = unclass(varimax(base$rotation[, 1:K] %*% diag(base$sdev[1:K]), eps = 1e-15)$loadings)
  )
}

from_psych <- function(X) {
  kmo <- KMO(X)
  bartlett <- cortest.bartlett(cor(X), nrow(X))
  rotated <- principal(X, K, rotate = "varimax", eps = 1e-15)
  list(kmo = kmo$MSA, kmo_by_variable = kmo$MSAi, chi2 = bartlett$chisq, df = bartlett$df,
       p = bartlett$p.value, loadings = unclass(rotated$loadings),
       shares = rotated$Vaccounted["Proportion Var", ], scores = rotated$scores[SHOWN, ],
       parallel_k = fa.parallel(X, fa = "pc", n.iter = 200, plot = FALSE)$ncomp)
}

figures <- function(X, groups = rep_len(0:2, nrow(X)), store = TRUE) {
  extra <- seq_len(nrow(X))
  list(X = if (store) X, groups = groups,
       standard = one_scaling(X, groups, extra, TRUE),
       none = one_scaling(X, groups, extra, FALSE),
       psych = if (nrow(X) > ncol(X)) from_psych(X))
}

set.seed(1)
tall <- generated(60, 10)
wide <- generated(12, 25)
tables <- list(wine = figures(wine[, 1:13], wine[, 14], store = FALSE),
               tall = figures(tall), wide = figures(wide))
write_json(tables, "figures.json", digits = I(11), auto_unbox = TRUE, null = "null")
