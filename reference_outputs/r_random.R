# Records R's draws under both sample kinds. The runif() after each shows where the generator stopped.
# From the repository root: Rscript reference_outputs/r_random.R
draw <- function(n, size = n, replace = FALSE, prob = NULL) list(n = n, size = size, replace = replace, prob = prob)
draws <- list(
  draw(1), draw(2), draw(10), draw(263), draw(263, 131.5), draw(5, 0), draw(256, 3), draw(257, 3),
  draw(32770, 20), draw(65538, 20), draw(70000), draw(1e7, 20), draw(1e7 + 1, 30000), draw(2^31 - 1, 5),
  draw(1, 3, TRUE), draw(2, 30, TRUE), draw(10, 263, TRUE), draw(32768, 20, TRUE), draw(1e5, 20, TRUE),
  draw(2, 30, TRUE, c(0.5, 0.5)), draw(3, 30, TRUE, c(0.6, 0.2, 0.2)), draw(12, 50, TRUE, rep(0:3, 3)),
  draw(12, 9, FALSE, rep(0:3, 3)), draw(7, 7, FALSE, rep(1, 7)), draw(200, 50, TRUE, rep(1:4, 50)),
  draw(201, 50, TRUE, rep(1:3, 67)), draw(256, 20, TRUE, rep(1, 256)), draw(300, 500, TRUE, (1:300)^2 %% 41),
  draw(300, 1, FALSE, 1:300), draw(300, 40, FALSE, 1:300)
)
seeds <- c(1, 0, -7, 2147483647, 123)

cases <- character()
for (kind in c("Rejection", "Rounding")) for (i in seq_along(draws)) {
  seed <- seeds[i %% length(seeds) + 1]
  suppressWarnings(set.seed(seed, sample.kind = kind))
  drawn <- with(draws[[i]], sample(n, size, replace, prob))
  case <- c(draws[[i]], list(kind = kind, seed = seed, last = I(tail(drawn, 60)), runif = runif(2, -1, 3)))
  cases <- c(cases, jsonlite::toJSON(case, auto_unbox = TRUE, digits = I(17), null = "null"))
}
cat(sprintf('{"versions": {"R": "%s"}, "cases": [\n%s\n]}\n', getRversion(), paste(cases, collapse = ",\n")),
    file = "reference_outputs/r_random.json")
