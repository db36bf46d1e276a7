# Records the numbers of the subset-selection lab in "An Introduction to Statistical Learning" (2013).
# From the repository root: Rscript reference_outputs/islr_lab.R
library(leaps)

Hitters <- na.omit(read.csv("data/Hitters.csv", row.names = 1, stringsAsFactors = TRUE))
n <- nrow(Hitters)
restart <- function() suppressWarnings(set.seed(1, sample.kind = "Rounding"))
coefficients_of <- function(fit, ids) sapply(as.character(ids), simplify = FALSE, function(id) {
  as.list(coef(fit, as.integer(id)))
})

search <- function(method, ids) {
  fit <- regsubsets(Salary ~ ., Hitters, nvmax = 19, method = method)
  tables <- summary(fit)
  c(
    list(columns = colnames(tables$which), labels = rownames(tables$outmat), which = unname(tables$which)),
    tables[c("rss", "rsq", "adjr2", "cp", "bic")],
    list(best = with(tables, list(adjr2 = which.max(adjr2), cp = which.min(cp), bic = which.min(bic)))),
    list(coef = coefficients_of(fit, ids))
  )
}

held_out <- function(is_training) {
  fit <- regsubsets(Salary ~ ., Hitters[is_training, ], nvmax = 19)
  rest <- Hitters[!is_training, ]
  columns <- model.matrix(Salary ~ ., rest)
  errors <- sapply(coef(fit, 1:19), function(b) mean((rest$Salary - columns[, names(b)] %*% b)^2))
  list(fit = fit, errors = errors)
}

restart()
train <- sample(c(TRUE, FALSE), n, replace = TRUE)
validation <- held_out(train)
best <- which.min(validation$errors)

restart()
folds <- sample(10, n, replace = TRUE)
errors <- t(sapply(1:10, function(fold) held_out(folds != fold)$errors))

jsonlite::write_json(path = "reference_outputs/islr_lab.json", auto_unbox = TRUE, pretty = TRUE, digits = I(15), list(
  r = as.character(getRversion()), leaps = as.character(packageVersion("leaps")),
  formula = "Salary ~ .", nobs = n, seed = 1, sample_kind = "Rounding",
  searches = list(
    exhaustive = search("exhaustive", c(6, 7, 10, 11)), forward = search("forward", 7), backward = search("backward", 7)
  ),
  validation = list(train = train, errors = validation$errors, best = best, coef = coefficients_of(validation$fit, best)),
  cv = list(folds = folds, errors = errors, mean = colMeans(errors), best = which.min(colMeans(errors))),
  printed = list(
    default = capture.output(summary(regsubsets(Salary ~ ., data = Hitters))),
    forward = capture.output(summary(regsubsets(Salary ~ ., data = Hitters, nvmax = 19, method = "forward")))
  )
))
