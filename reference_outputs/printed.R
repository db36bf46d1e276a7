# Records R's printed summaries, with the tables behind them.
# From the repository root: Rscript reference_outputs/printed.R
library(leaps)

record <- function(x, y, force.in = NULL, force.out = NULL, nbest = 1, nvmax = 8, intercept = TRUE,
                   method = "exhaustive") {
  fit <- regsubsets(x, y, force.in = force.in, force.out = force.out, nbest = nbest, nvmax = nvmax,
                    intercept = intercept, method = method)
  result <- summary(fit)
  list(
    names = I(colnames(result$outmat)), forced_in = I(seq_len(ncol(x)) %in% force.in),
    forced_out = I(seq_len(ncol(x)) %in% force.out), intercept = intercept, nbest = nbest, nvmax = nvmax,
    method = method, members = I(unname(apply(result$outmat, 1, paste, collapse = ""))),
    labels = I(rownames(result$outmat)), lines = I(capture.output(print(result)))
  )
}

cars <- as.matrix(mtcars[-1])
provinces <- as.matrix(swiss[-1])
renamed <- function(names) record(`colnames<-`(provinces, names), swiss$Fertility, nvmax = 2)
first_of_width <- function(width) renamed(c(strrep("a", width), "b", "c", "d", "e"))

cases <- list(
  nbest_11 = record(cars, mtcars$mpg, nbest = 11, nvmax = 2),
  ten_sizes = record(cars, mtcars$mpg, nbest = 2, nvmax = 10, method = "forward"),
  backward = record(cars, mtcars$mpg, nvmax = 1, method = "backward"),
  # R flags the right variables only when they already stand first and last.
  forced = record(provinces, swiss$Fertility, force.in = 1, force.out = 5, nvmax = 3, method = "seqrep"),
  no_intercept = record(provinces, swiss$Fertility, nvmax = 2, intercept = FALSE),
  odd_names = renamed(c("gr\u00f6\u00dfe", "\u8eab\u9577\u3068\u4f53\u91cd", strrep("x", 90), "a\"b\\c\nd", "e\u0301")),
  flags_just_fit = first_of_width(58), flags_just_wrap = first_of_width(59),
  stars_just_fit = first_of_width(66), stars_just_wrap = first_of_width(67)
)
versions <- list(R = as.character(getRversion()), leaps = as.character(packageVersion("leaps")))
jsonlite::write_json(list(versions = versions, cases = cases), "reference_outputs/printed.json",
                     auto_unbox = TRUE, pretty = TRUE)
