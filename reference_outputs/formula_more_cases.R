# Records R's model matrices for further formulas, on the data of formula_cases.json and in its layout.
# First it checks that this R reproduces the cases in formula_cases.json.
# Run from this folder: LC_ALL=en_US.UTF-8 Rscript formula_more_cases.R
library(jsonlite)
library(splines)

sample <- read_json("formula_cases.json")

as_frame <- function(columns) {
  values <- lapply(columns, function(column) {
    x <- unlist(lapply(column$values, function(value) if (is.null(value)) NA else value))
    switch(column$type,
      double = as.double(x),
      factor = factor(x, unlist(column$levels)),
      ordered = ordered(x, unlist(column$levels)),
      x
    )
  })
  data.frame(setNames(values, sapply(columns, `[[`, "name")), check.names = FALSE)
}
data <- as_frame(sample$data)
newdata <- as_frame(sample$newdata)

record <- function(text, data) {
  tryCatch(suppressWarnings({
    frame <- model.frame(as.formula(text), data, na.action = na.omit)
    terms <- terms(frame)
    x <- model.matrix(terms, frame)
    case <- list(
      formula = text, intercept = attr(terms, "intercept") == 1, response_name = names(frame)[1],
      response = I(as.numeric(model.response(frame))), rows = I(as.integer(rownames(frame))),
      term_labels = I(attr(terms, "term.labels")), columns = I(colnames(x)), assign = I(attr(x, "assign")),
      matrix = x[, , drop = FALSE]
    )
    case$offset <- model.offset(frame)
    case$newdata_matrix <- tryCatch({
      right <- delete.response(terms)
      rows <- model.frame(right, newdata, na.action = na.pass, xlev = .getXlevels(terms, frame))
      model.matrix(right, rows, contrasts.arg = attr(x, "contrasts"))
    }, error = function(error) NULL)
    case
  }), error = function(error) list(formula = text, error = conditionMessage(error)))
}

for (case in sample$cases) {
  again <- record(case$formula, if (is.null(case$data_columns)) data else data[unlist(case$data_columns)])
  stopifnot(
    identical(is.null(again$error), is.null(case$error)),
    identical(as.character(again$columns), as.character(unlist(case$columns))),
    is.null(case$matrix) || isTRUE(all.equal(c(t(again$matrix)), unlist(case$matrix), tolerance = 1e-10))
  )
}

formulas <- c(
  "y ~ (a + f)^2:g", "y ~ (a:b + c + g)^2", "y ~ f/g/a", "y ~ (a + b) %in% (f + g)", "y ~ a - (b - 1) - 0",
  "y ~ -1 + flag + g", "y ~ a:o + o:g", "y ~ a + offset(b):c + offset(x)", "y ~ b + (a > 0)", "y ~ a + !flag",
  "y ~ poly(a, 2):f", "y ~ poly(a, 2) * poly(b, 2)", "y ~ poly(b, 8)", "y ~ poly(a, deg = 2)",
  "y ~ poly(a, b, degree = 3)", "y ~ poly(a, b, x, degree = 2, raw = TRUE)", "y ~ poly(z, 2, raw = TRUE)",
  "y ~ stats::poly(scale(b), 2)", "y ~ cbind(a, sq = a^2, b + 1)", "y ~ poly(cbind(a, b), degree = 2)",
  "y ~ scale(z)", "y ~ scale(b, center = FALSE)", "y ~ scale(b, 2) + scale(a, min(a), max(a) - min(a))",
  "y ~ scale(cbind(a, b))", "y ~ I(2 * poly(a, 2))",
  "y ~ ns(b)", "y ~ ns(b, 5, intercept = TRUE) - 1", "y ~ ns(b, knots = c(5, 2), Boundary.knots = c(1, 7))",
  "y ~ ns(b, df = 3, Boundary.knots = c(1, 7))", "y ~ ns(b, knots = quantile(b, 1:3/4))",
  "y ~ ns(pmax(a, 0.5), df = 5)", "y ~ bs(pmin(b, 4), df = 7)", "y ~ bs(b)", "y ~ bs(z, df = 4, degree = 1)",
  "y ~ bs(b, df = 6, degree = 2, intercept = TRUE)", "y ~ bs(b, knots = 4, Boundary.knots = c(2, 6))",
  "y ~ bs(b, knots = seq(2, 6, by = 2))", "y ~ bs(b, knots = c(3, 3))",
  "y ~ cut(b, 4)", "y ~ cut(Solar.R * 100, 3)", "y ~ cut(b, quantile(b), include.lowest = TRUE)",
  "y ~ cut(a, c(-Inf, 0, 1, Inf), ordered_result = TRUE)", "y ~ cut(x, c(1, 5, 9), right = F, include.lowest = T)",
  "y ~ cut(b, c(0, 4.001, 4.002, 20))", "y ~ cut(b, seq(0, 12, length.out = 4), labels = FALSE)",
  "y ~ cut(b, 3, dig.lab = 5)", "y ~ factor(u) + as.factor(u)", "y ~ droplevels(u) + factor(flag)",
  "y ~ factor(o) + ordered(x)", "y ~ factor(x > 4, labels = c('few', 'many'))", "y ~ factor(flag, labels = 'L')",
  "y ~ factor(x, levels = 3:6)", "y ~ factor(ch, exclude = 'west')", "y ~ factor(o, ordered = FALSE)",
  "y ~ factor(x, 1:9, rep(c('low', 'mid', 'top'), each = 3))",
  "y ~ relevel(f, ref = 3) + relevel(as.factor(x), '4')", "y ~ interaction(f, g)",
  "y ~ interaction(u, ch, drop = TRUE, sep = '_')", "y ~ factor(round(a)) + factor(floor(b) / 3)",
  "y ~ paste(g, flag) + paste0('n', k %% 2)", "y ~ as.character(x * 2)",
  "y ~ I(x %% 4) + I(k %/% 2) + I(k %% -3) + I(-x^2) + I(2^-k^2) + I(x %in% -2:4)",
  "y ~ I(lna | a > 0) + I(lna & a > 0)", "y ~ I(o >= 'M') + I(mixed < 'b') + I(code == 10)",
  "y ~ I(fna %in% c('yes', NA)) + is.na(z) + ifelse(is.na(z), mean(z, na.rm = TRUE), z)",
  "y ~ ifelse(a > 0, 'up', ch) + ifelse(lna, f, 0)", "y ~ ifelse(a > -1, b, NA)",
  "y ~ as.numeric(f) + as.integer(flag) + as.logical(k) + as.numeric(as.character(factor(x)))",
  "y ~ log(b, 3) + log(x, base = 10) + log(a)", "y ~ round(b * 1.5, 2) + round(Solar.R, -1) + signif(b, 2)",
  "y ~ pmin(z, 50, Solar.R, na.rm = TRUE) + sign(a) + ceiling(a) + trunc(a) + tanh(a) + atan(a) + expm1(a)",
  "y ~ I((b - median(b))/var(b)) + I(b/sum(b)) + I(b/diff(range(b)))",
  "y ~ I(a * 123456789012) + I(b * 1e15) + I(x + 0x10) + I(c * 1.5e-10) + I(k + 100000L)",
  "y ~ température + C:I + I(I^2) + I(ch == \"a\\\"b\\n\")", "I(y/x) ~ a", "y > 5 ~ a", "scale(y) ~ a",
  "y ~ poly(z, 2)", "y ~ a + 2", "y ~ a^0.5", "y ~ I(ch + 1)", "y ~ relevel(f, 'none')",
  "y ~ relevel(o, 'M')", "y ~ cut(b, c(1, 1, 5))", "y ~ mean(a)", "y ~ nothing", "y ~ quantile(z)"
)

cases <- vapply(formulas, function(text) toJSON(record(text, data), digits = I(15), auto_unbox = TRUE, na = "null"), "")
writeLines(c(
  sprintf('{"r_version": "%s", "locale": "%s", "cases": [', getRversion(), Sys.getlocale("LC_COLLATE")),
  paste(cases, collapse = ",\n"), "]}"
), "formula_more_cases.json")
