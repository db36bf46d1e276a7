# Records regsubsets and leaps on real data, crossing the methods with the keywords.
# From the repository root: Rscript reference_outputs/searches.R
source("reference_outputs/answers.R")

read <- function(name) read.csv(sprintf("data/%s.csv", name), row.names = 1, stringsAsFactors = TRUE)
formulas <- c(
  Hitters = "Salary ~ .", swiss = "Fertility ~ .", mtcars = "mpg ~ .", longley = "Employed ~ .",
  UScrime = "log(y) ~ .", airquality = "Ozone ~ (Solar.R + Wind + Temp)^2 + factor(Month) + I(Temp^2)"
)

# A case with `matrix = TRUE` searches the model matrix of the complete rows.
variants <- function(n_rows, n_complete) list(
  default = list(),
  all_sizes = list(keywords = list(nvmax = 30)),
  nbest = list(keywords = list(nbest = 3, nvmax = 5)),
  not_nested = list(keywords = list(nested = FALSE), matrix = TRUE),
  force_in = list(keywords = list(force.in = c(2, 4), nvmax = 4, nbest = 2)),
  force_out = list(keywords = list(force.out = 3, nvmax = 3)),
  force_both = list(keywords = list(force.in = 5, force.out = 1, nvmax = 3, nbest = 2), matrix = TRUE),
  weights = list(keywords = list(weights = 1 + seq_len(n_complete) %% 4 / 2, nvmax = 5), matrix = TRUE),
  subset = list(keywords = list(subset = -seq(1, n_rows, by = 7), nvmax = 5)),
  no_intercept = list(keywords = list(intercept = FALSE, nvmax = 5), matrix = TRUE),
  summary = list(keywords = list(nbest = 2, nvmax = 4), summary_keywords = list(all.best = FALSE, df = 60))
)
leaps_variants <- function(n_complete, p) list(
  cp = list(method = "Cp", nbest = 3),
  adjr2 = list(method = "adjr2", nbest = 2, wt = 1 + seq_len(n_complete) %% 3),
  r2 = list(method = "r2", nbest = 1, int = FALSE, names = paste0("v", seq_len(p)))
)

searches <- old_searches <- list()
for (name in names(formulas)) {
  data <- read(name)
  frame <- model.frame(as.formula(formulas[[name]]), data)
  x <- model.matrix(terms(frame), frame)[, -1]
  y <- model.response(frame)
  about <- list(data = name, formula = formulas[[name]])
  cases <- variants(nrow(data), nrow(x))
  for (method in c("exhaustive", "forward", "backward", "seqrep")) for (variant in names(cases)) {
    case <- modifyList(cases[[variant]], list(keywords = list(method = method)))
    input <- if (isTRUE(case$matrix)) list(x, y) else list(about$formula, data)
    answer <- search_answer(input[[1]], input[[2]], case$keywords, case$summary_keywords)
    searches[[paste(name, method, variant, sep = "-")]] <- c(about, case, list(answer = answer))
  }
  cases <- leaps_variants(nrow(x), ncol(x))
  for (variant in names(cases)) {
    case <- list(keywords = cases[[variant]], answer = leaps_answer(x, y, cases[[variant]]))
    old_searches[[paste(name, variant, sep = "-")]] <- c(about, case)
  }
}

one_per_line <- function(cases) {
  lines <- sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(12))
  paste0('"', names(cases), '": ', lines, collapse = ",\n")
}
cat(file = "reference_outputs/searches.json", sprintf(
  '{"versions": {"R": "%s", "leaps": "%s"},\n"regsubsets": {\n%s\n},\n"leaps": {\n%s\n}}\n',
  getRversion(), packageVersion("leaps"), one_per_line(searches), one_per_line(old_searches)
))
