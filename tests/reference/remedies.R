# Writes remedies.json: R's results for the remedies in tests/structured.py.
# Run from the repository's root: python tests/structured.py FOLDER && Rscript tests/reference/remedies.R FOLDER
# Needs the R packages jsonlite, MASS, nlme and sandwich.
case <- function(name) read.csv(file.path(commandArgs(TRUE)[1], paste0(name, ".csv")), na.strings = "")
slope <- function(estimate, variance, df = NULL) {
  c(list(estimate = estimate[[2]], std_error = sqrt(variance[2, 2])), if (!is.null(df)) list(df = df))
}
plain <- function(model) slope(coef(model), vcov(model), df.residual(model))
clustered <- function(data, cluster) {
  model <- lm(y ~ x, data)
  slope(coef(model), sandwich::vcovCL(model, cluster, type = "HC3", cadjust = FALSE), length(unique(cluster)) - 1)
}
serial <- function(formula, data, step) {
  model <- nlme::gls(formula, cbind(data, step), nlme::corAR1(0.5, form = ~step), method = "REML")
  slope(coef(model), vcov(model))
}
months <- function(data) 12 * as.numeric(substr(data$month, 1, 4)) + as.numeric(substr(data$month, 6, 7))
in_months <- function(name, formula = y ~ x) serial(formula, transform(case(name), day = as.Date(month)), months(case(name)))
p_value <- function(value) list(p_value = value)

uneven <- case("uneven subjects")
pairs <- t.test(with(case("pairs"), y[x == "b"] - y[x == "a"]))
busy <- case("busy days")
spread <- lm(y ~ x, case("few rows of unequal spread"))
hours <- transform(case("hourly"), when = as.POSIXct(when, tz = "UTC"))
seasonal <- lm(y ~ x + factor(x %% 1), case("quarterly"))
masked <- case("masked")
set.seed(1)
trimmed <- MASS::lqs(y ~ x, masked, method = "lts")
apart <- which(abs(residuals(trimmed)) > 6 * trimmed$scale[2])
within <- function(formula, name) unname(c(coef(lm(formula, case(name)))[2], confint(lm(formula, case(name)))[2, ]))

expected <- list(
  answers = list(
    subjects = clustered(case("subjects"), case("subjects")$person),
    "uneven subjects" = clustered(uneven, ifelse(is.na(uneven$person), seq_len(nrow(uneven)), uneven$person)),
    pairs = list(conf_low = pairs$conf.int[1], conf_high = pairs$conf.int[2], p_value = pairs$p.value),
    blocks = p_value(anova(lm(y ~ factor(id) + x, case("blocks")))["x", "Pr(>F)"]),
    nested = p_value(summary(aov(y ~ x + Error(factor(id)), case("nested")))[[1]][[1]][1, "Pr(>F)"]),
    "two series" = in_months("two series"),
    gaps = in_months("gaps"),
    "common drift" = in_months("common drift", y ~ x + day),
    yearly = serial(y ~ x, case("yearly"), 1:60),
    quarterly = plain(seasonal),
    "quarterly and serial" = serial(y ~ x + factor(x %% 1), case("quarterly and serial"), 1:80),
    hourly = plain(lm(y ~ x + format(when, "%H") + weekdays(when), hours)),
    ledger = plain(lm(y ~ x + Month, case("ledger"))),
    "busy days" = clustered(busy, ((match(busy$date, unique(busy$date)) - 1) * 18) %/% 120),
    "unequal groups" = p_value(oneway.test(y ~ x, case("unequal groups"))$p.value),
    "few rows of unequal spread" = slope(coef(spread), sandwich::vcovHC(spread, type = "HC3"))
  ),
  seasonal_prediction = unname(predict(seasonal, data.frame(x = 2012.75), interval = "prediction")[1, ]),
  by_group = within(y ~ x + breed, "reversed_by_group"),
  by_measure = within(y ~ x + age, "reversed_by_measure"),
  masked_rows = unname(apart),
  without_masked = coef(lm(y ~ x, masked[-apart, ]))[[2]],
  on_logs = coef(lm(log(y) ~ log(x), case("power_law")))[[2]],
  spline_r_squared = sapply(2:14, function(df) summary(lm(y ~ splines::ns(x, df), case("hump")))$r.squared)
)
jsonlite::write_json(expected, "tests/reference/remedies.json", auto_unbox = TRUE, digits = I(13), pretty = TRUE)
