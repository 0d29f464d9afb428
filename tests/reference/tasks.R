# Writes tasks.json: R's results for weights, a line through zero, calibration, groups, ranges and forecasts,
# with the data, mostly R's own. Run from the repository's root: Rscript tests/reference/tasks.R
# Needs the R packages jsonlite, nlme, sandwich and survey.
stopping <- with(cars, data.frame(x = speed, y = dist, precision = 1 / speed, count = 1 + seq_along(speed) %% 4))
counted <- stopping[rep(seq_len(nrow(stopping)), stopping$count), ]
flowers <- with(iris, data.frame(x = Sepal.Length, y = Sepal.Width, kind = Species))
standards <- with(Formaldehyde, data.frame(x = carb, y = optden, precision = 1 / carb))
set.seed(1)
level <- data.frame(x = 1875:1972, y = 50 + 1:98 / 20 + c(arima.sim(list(ar = 0.6), 98)))
heat <- data.frame(x = seq(as.Date("1935-01-01"), by = "quarter", length.out = 20), y = as.numeric(nottem)[178 + 3 * 1:20])
first <- !duplicated(sub("[.].*", "", rownames(counted)))

described <- function(fit, rows = TRUE, weight = 1) {
  table <- coef(summary(fit))
  means <- update(fit, . ~ factor(x))
  list(
    estimate = I(unname(table[, 1])), std_error = I(unname(table[, 2])),
    robust_std_error = I(unname(sqrt(diag(sandwich::vcovHC(fit))))),
    r_squared = summary(fit)$r.squared, adj_r_squared = summary(fit)$adj.r.squared, sigma = sigma(fit),
    df_residual = fit$df.residual, f_statistic = summary(fit)$fstatistic[[1]],
    std_residual = unname(rstandard(fit)[rows]), cooks_distance = unname(cooks.distance(fit)[rows]),
    prediction = c(predict(fit, data.frame(x = 20), interval = "prediction", weights = weight)),
    lack_of_fit = anova(fit, means)$`Pr(>F)`[2], shapiro_wilk = shapiro.test(weighted.residuals(fit))$p.value
  )
}
inverse <- function(fit, y, weight) {
  reach <- function(side) uniroot(function(x) {
    predict(fit, data.frame(x), interval = "prediction", weights = weight)[side] - y
  }, c(0.01, 3), tol = 1e-12)$root
  c(reach(1), reach(3), reach(2))
}
design <- survey::svydesign(~1, weights = ~count, data = stopping)
surveyed <- survey::svyglm(y ~ x, design)
plain <- lm(y ~ x, standards)

# Forecasts with the correlation of nlme's REML fit. ARIMA's errors leave out those of the estimates.
drifting <- nlme::gls(y ~ x, level, nlme::corAR1(0.5))
memory <- coef(drifting$modelStruct$corStruct, unconstrained = FALSE)[[1]]
ahead <- predict(arima(level$y, c(1, 0, 0), xreg = level$x, fixed = c(memory, NA, NA), transform.pars = FALSE), 3, 1973:1975)
fresh <- cbind(1, 1973:1975) - memory^(1:3) %o% c(1, 1972)
variance <- drifting$sigma^2 * (1 - memory^(2 * 1:3)) + rowSums(fresh %*% vcov(drifting) * fresh)
seasons <- function(x) data.frame(x, quarter = quarters(x))
seasonal <- lm(y ~ x + quarter, cbind(seasons(heat$x), y = heat$y))

skewed <- data.frame(x = 1:99 / 10, y = 1:99 / 5 + qexp(ppoints(99))[(1:99 * 37) %% 99 + 1] * 3)
leaning <- lm(y ~ x, skewed)
at <- predict(leaning, data.frame(x = 4), se.fit = TRUE)
tails <- quantile(rstandard(leaning) * sigma(leaning), c(0.025, 0.975), type = 6)

jsonlite::write_json(list(
  data = list(stopping = stopping, flowers = flowers, standards = standards, level = level, heat = heat, skewed = skewed),
  fits = list(
    precision = described(lm(y ~ x, stopping, weights = precision), weight = 1 / 20),
    frequency = described(lm(y ~ x, counted), first),
    zero = described(lm(y ~ 0 + x, stopping)),
    precision_through_zero = described(lm(y ~ 0 + x, stopping, weights = precision), weight = 1 / 20)
  ),
  sampling = list(
    estimate = unname(coef(surveyed)), std_error = unname(survey::SE(surveyed)), interval = unname(confint(surveyed)[2, ]),
    mean = coef(survey::svymean(~y, design))[[1]], sd = sqrt(coef(survey::svyvar(~y, design))[[1]])
  ),
  counted = list(quartiles = unname(quantile(counted$y)), sd = sd(counted$y), spearman = with(counted, cor(x, y, method = "s"))),
  association = with(stopping, c(cor.test(x, y)$conf.int, cor(x, y, method = "spearman"))),
  inverse = list(
    plain = inverse(plain, 0.5, 3), zero = inverse(lm(y ~ 0 + x, standards), 0.5, 3),
    precision = inverse(lm(y ~ x, standards, weights = precision), 0.5, 3 * 2)
  ),
  detection = 3.3 * sigma(plain) / coef(plain)[[2]],
  recovery = unname((standards$y - coef(plain)[1]) / coef(plain)[2] / standards$x),
  slopes = unname(sapply(split(flowers, flowers$kind), function(rows) confint(lm(y ~ x, rows))[2, 2])),
  equal_slopes = unlist(anova(lm(y ~ x + kind, flowers), lm(y ~ x * kind, flowers))[2, c("F", "Pr(>F)")], use.names = FALSE),
  drift = list(expected = c(ahead$pred), margin = qt(0.975, 96) * sqrt(variance)),
  season = unname(predict(seasonal, seasons(as.Date(c("1940-01-01", "1940-04-01"))), interval = "prediction")),
  skew = at$fit[[1]] + c(0, unname(tails)) * sqrt(1 + (at$se.fit / sigma(leaning))^2),
  holm = p.adjust(sapply(mtcars[c("wt", "qsec", "drat")], function(x) cor.test(x, mtcars$disp)$p.value), "holm"),
  engines = mtcars[c("disp", "wt", "qsec", "drat")]
), "tests/reference/tasks.json", auto_unbox = TRUE, digits = NA, dataframe = "columns", rownames = FALSE)
