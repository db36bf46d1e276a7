# What the tests compare, as plain lists. Shared by searches.R and the live parity tests.
library(leaps)

stars <- function(which) I(unname(apply(which, 1, function(row) paste(ifelse(row, "*", "."), collapse = ""))))

# `x` and `y` are a formula and its data, or a matrix and a vector. `keywords` has R's names.
search_answer <- function(x, y, keywords, summary_keywords = list()) {
  fit <- do.call(regsubsets, c(list(if (is.character(x)) as.formula(x) else x, y), keywords))
  tables <- do.call(summary, c(list(fit), summary_keywords))
  last <- length(summary(fit)$rss)
  ids <- unique(pmin(c(1, 2, 4), last))
  c(
    list(columns = I(colnames(tables$which)), labels = I(rownames(tables$outmat)), which = stars(tables$which)),
    lapply(tables[c("rss", "rsq", "adjr2", "cp", "bic")], I),
    list(nobs = fit$nn, nullrss = fit$nullrss),
    list(coef_names = lapply(ids, function(id) I(names(coef(fit, id))))),
    list(coef = lapply(ids, function(id) I(unname(coef(fit, id))))),
    list(vcov = lapply(ids, function(id) I(c(vcov(fit, id)))))
  )
}

leaps_answer <- function(x, y, keywords) {
  result <- do.call(leaps, c(list(x, y), keywords))
  list(
    columns = I(colnames(result$which)), which = stars(result$which), label = I(result$label),
    size = I(unname(result$size)), statistic = I(result[[keywords$method]])
  )
}
