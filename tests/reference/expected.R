# Writes expected.json: R's results for the cases in tests/analysis/test_against_r.py.
# Run from the repository's root: Rscript tests/reference/expected.R
# Needs the R packages jsonlite, lmtest, quantreg and sandwich.
example <- function(name) read.csv(file.path("example_reports", name, paste0(name, ".csv")))
pair <- function(test) list(statistic = unname(test$statistic), p_value = unname(test$p.value))

describe <- function(formula, data, new, level = 0.95, undo = identity, in_order = FALSE) {
  model <- lm(formula, data)
  s <- summary(model)
  sums <- anova(model)[["Sum Sq"]]
  interval <- function(kind) undo(predict(model, new, interval = kind, level = level))
  worst_first <- function(size, cutoff) I(as.integer(names(sort(size[size > cutoff], decreasing = TRUE))))
  tests <- list(shapiro_wilk = pair(shapiro.test(residuals(model))), breusch_pagan = pair(lmtest::bptest(model)))
  if (in_order) tests$durbin_watson <- pair(lmtest::dwtest(model, alternative = "two.sided"))
  terms <- cbind(coef(s), confint(model, level = level), sqrt(diag(sandwich::vcovHC(model, type = "HC3"))))
  dimnames(terms) <- list(NULL, c("estimate", "std_error", "statistic", "p_value", "conf_low", "conf_high", "robust_std_error"))
  predictions <- cbind(interval("confidence"), interval("prediction")[, -1, drop = FALSE])
  dimnames(predictions) <- list(NULL, c("fit", "conf_low", "conf_high", "pred_low", "pred_high"))
  list(
    results = list(
      rows = list(used = nobs(model)),
      coefficients = as.data.frame(terms),
      fit = list(
        r_squared = s$r.squared, adj_r_squared = s$adj.r.squared, sigma = s$sigma, f_statistic = s$fstatistic[[1]],
        f_p_value = anova(model)[1, "Pr(>F)"], ss_regression = sums[1], ss_error = sums[2]
      ),
      tests = tests,
      predictions = as.data.frame(predictions)
    ),
    outliers = worst_first(abs(rstandard(model)), 2),
    influential = worst_first(cooks.distance(model), 0.5)
  )
}

penguins <- example("penguins")
crime <- example("statecrime")
co2 <- transform(example("co2"), day = as.numeric(as.Date(month) - as.Date("1980-01-01")))
slope <- coef(summary(lm(murder ~ urban, crime)))["urban", ]
against <- unname((slope[1] - 0.02) / slope[2])

expected <- list(
  gentoo = describe(body_mass_g ~ flipper_length_mm, subset(penguins, species == "Gentoo"), data.frame(flipper_length_mm = c(220, 260))),
  derived = describe(
    I(body_mass_g / 1000) ~ I(bill_length_mm / bill_depth_mm), subset(penguins, sex != "male" & year >= 2008),
    data.frame(bill_length_mm = 3, bill_depth_mm = 1), level = 0.9
  ),
  crime = describe(murder ~ poverty, crime, subset(crime, state == "Ohio")),
  engel = describe(foodexp ~ income, example("engel"), data.frame(income = 1000)),
  logs = describe(log(Volume) ~ log(Girth), example("trees"), data.frame(Girth = 12), undo = exp),
  two_groups = describe(body_mass_g ~ sex, penguins, data.frame(sex = "male")),
  three_groups = describe(weight ~ group, transform(example("plants"), group = relevel(factor(group), "trt1")), data.frame(group = "ctrl")),
  dates = describe(co2 ~ day, co2, data.frame(day = as.numeric(as.Date("1995-07-01") - as.Date("1980-01-01"))), in_order = TRUE),
  # Durbin-Watson's p-value is exact below 100 rows, and approximate from there.
  short_series = describe(murder ~ poverty, crime[order(crime$urban), ], data.frame(poverty = 12), in_order = TRUE),
  long_series = describe(body_mass_g ~ sex, subset(penguins, species == "Adelie"), data.frame(sex = "male"), in_order = TRUE),
  against_two_hundredths = list(
    statistic = against, "two-sided" = 2 * pt(-abs(against), 49), greater = pt(against, 49, lower.tail = FALSE), less = pt(against, 49)
  ),
  engel_median_slope = unname(coef(quantreg::rq(foodexp ~ income, data = example("engel")))[2])
)
jsonlite::write_json(expected, "tests/reference/expected.json", auto_unbox = TRUE, digits = I(13), pretty = TRUE)
