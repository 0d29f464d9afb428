# Writes remedies.json: R's results for the remedies in tests/structured.py.
# Run from the repository's root: python tests/structured.py FOLDER && Rscript tests/reference/remedies.R FOLDER
# Needs the R packages jsonlite, MASS, nlme and sandwich.
case <- function(name) read.csv(file.path(commandArgs(TRUE)[1], paste0(name, ".csv")), na.strings = "")
slope <- function(estimate, variance, df = NULL) {
  c(list(estimate = estimate[[2]], std_error = sqrt(variance[2, 2])), if (!is.null(df)) list(df = df))
}
plain <- function(model) slope(coef(model), vcov(model), df.residual(model))
jackknife <- function(model, cluster) sandwich::vcovCL(model, cluster, type = "HC3", cadjust = FALSE)
kish <- function(cluster) round(length(cluster)^2 / sum(table(cluster)^2))
clustered <- function(data, cluster) {
  model <- lm(y ~ x, data)
  slope(coef(model), jackknife(model, cluster), kish(cluster) - 1)
}
centred <- function(data) transform(data, x = x - ave(x, store), y = y - ave(y, store))
paired <- function(data) {
  test <- with(reshape(data, direction = "wide", idvar = "id", timevar = "x"), t.test(y.b - y.a))
  list(conf_low = test$conf.int[1], conf_high = test$conf.int[2], p_value = test$p.value)
}
serial <- function(formula, data, step) {
  model <- nlme::gls(formula, cbind(data, step), nlme::corAR1(0.5, form = ~step), method = "REML")
  slope(coef(model), vcov(model))
}
months <- function(data) 12 * as.numeric(substr(data$month, 1, 4)) + as.numeric(substr(data$month, 6, 7))
in_months <- function(name, formula = y ~ x) serial(formula, transform(case(name), day = as.Date(month)), months(case(name)))
p_value <- function(value) list(p_value = value)

uneven <- case("uneven subjects")
chain <- lm(y ~ x, centred(case("chain")))
daily <- transform(case("smooth season"), angle = 2 * pi * as.numeric(as.Date(date)) / 365.25)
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
    pairs = paired(case("pairs")),
    "broken pairs" = paired(case("broken pairs")),
    "own levels" = clustered(centred(case("own levels")), case("own levels")$store),
    chain = slope(coef(chain), jackknife(chain, case("chain")$store) + jackknife(chain, case("chain")$week), 9),
    "numbered weeks" = slope(coef(chain), jackknife(chain, case("chain")$store) + jackknife(chain, case("chain")$week), 9),
    "side by side" = with(list(fit = nlme::gls(y ~ x, case("side by side"), nlme::corAR1(form = ~ year | land))), slope(coef(fit), vcov(fit))),
    "shared season" = plain(lm(y ~ x + substr(date, 6, 7), case("shared season"))),
    "smooth season" = plain(lm(y ~ x + substr(date, 6, 7) + sin(angle) + cos(angle), daily)),
    "year and week" = serial(y ~ x, case("year and week"), 1:80),
    "iso weeks" = serial(y ~ x, case("iso weeks"), 1:80),
    "date and hour" = serial(y ~ x, case("date and hour"), 1:80),
    "date and clock" = serial(y ~ x, case("date and clock"), 1:80),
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
    "busy days" = clustered(busy, ((match(busy$date, unique(busy$date)) - 1) * 9) %/% 120),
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
