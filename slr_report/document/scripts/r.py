"""The script in R. Text files need only base R."""

from collections.abc import Iterable, Iterator

from slr_report.data.column import Column, Spelling
from slr_report.document.scripts.formulas import spell
from slr_report.document.scripts.literals import number, r_name, string
from slr_report.document.scripts.plan import NEGATIVE, Plan, ornaments
from slr_report.document.scripts.remedy import Remedy, columns_needed

READERS = {
    "parquet": "arrow::read_parquet({})", "json": "jsonlite::fromJSON({}, flatten = TRUE)",
    "jsonl": "jsonlite::stream_in(file({}), flatten = TRUE)", "stata": "haven::read_dta({})",
    "spss": "haven::read_sav({})", "sas": "haven::read_sas({})", "xport": "haven::read_xpt({})", "r": "readRDS({})",
}  # fmt: skip
ENCODINGS = {"utf_8": "UTF-8-BOM", "utf_16": "UTF-16", "cp1252": "CP1252"}


def r_script(plan: Plan) -> str:
    """The whole script."""
    recipe = plan.found.sample.dataset.recipe
    lines = [*_read(plan), *(line for column in plan.inputs for line in _convert(column, plan))]
    if plan.orders_text:
        lines.append('Sys.setlocale("LC_COLLATE", "C")  # Orders text by its characters\' codes.')
    lines += [f"data${r_name(name)} <- with(data, {spell(formula.term, 'r').text})" for name, formula in recipe.derived]
    lines += [f"data <- subset(data, {spell(condition, 'r', filtering=True).text})" for condition in plan.filters]
    if columns_needed(plan.found):
        x, y = (r_name(one.name) for one in (plan.found.sample.predictor, plan.found.sample.response))
        lines.append(f"used <- data[!is.na(data${x}) & !is.na(data${y}), ]")
    return "\n".join([*lines, *_model(plan), *Remedy(plan.found, "r").lines()])


def _vector(items: Iterable[object]) -> str:
    parts = list(map(str, items))
    return parts[0] if len(parts) == 1 else f"c({', '.join(parts)})"


def _read(plan: Plan) -> Iterator[str]:
    source, layout = plan.source, plan.source.layout
    file = string(source.name.rpartition("/")[2])
    if source.format == "text" and layout:
        options = [f"sep = {string((source.separator or '').strip(' '))}"] * (source.separator != ",")
        if plan.by_position:
            options += [f"header = FALSE, skip = {layout.lines_before}, nrows = {layout.length}"]
            options += [f"col.names = 1:{layout.width}, blank.lines.skip = FALSE"]
        elif not all(r_name(column.name) == column.name for column in plan.inputs):
            options.append("check.names = FALSE")
        if plan.as_text:
            options.append('colClasses = "character", na.strings = NULL')
        elif any("" in column.spelling.missing and column.kind != "number" for column in plan.inputs):
            options.append('na.strings = c("", "NA")')
        if source.encoding not in ("utf_8", "ascii") or source.has_bom:
            options.append(f"fileEncoding = {string(ENCODINGS.get(source.encoding or '', source.encoding or ''))}")
        yield f"data <- read.csv({', '.join([file, *options])})"
    elif layout:
        reader = "readODS::read_ods" if source.name.lower().endswith(".ods") else "readxl::read_excel"
        options = [f"sheet = {string(source.part or '')}"]
        if plan.by_position:
            first, last = layout.lines_before + 1, layout.lines_before + layout.length
            options.append(f'range = "R{first}C1:R{last}C{layout.width}", col_names = FALSE')
        yield f"data <- {reader}({', '.join([file, *options])})"
    elif source.format == "r" and source.part:
        yield f"load({file})\ndata <- {r_name(source.part)}"
    else:
        yield f"data <- {READERS[source.format].format(file)}"
    if plan.by_position and layout:
        rows = f"-{_vector(row + 1 for row in layout.dropped)}" if layout.dropped else ""
        yield f"data <- data[{rows}, {_vector(column.spelling.position + 1 for column in plan.inputs)}, drop = FALSE]"
        yield f"names(data) <- {_vector(string(column.name) for column in plan.inputs)}"


def _convert(column: Column, plan: Plan) -> Iterator[str]:
    name, spelling = f"data${r_name(column.name)}", column.spelling
    marks = [mark for mark in spelling.missing if column.kind == "text"] or list(map(number, spelling.missing_codes))
    value = name
    if column.kind in ("number", "date") and spelling.marks_with_digits:
        yield f"{name}[trimws({name}) %in% {_vector(map(string, spelling.marks_with_digits))}] <- NA"
    if column.kind == "text":
        if plan.source.format in ("stata", "spss"):
            yield f"{name} <- as.character(haven::as_factor({name}))"
        if plan.as_text or not spelling.plain:
            yield f'{name} <- trimws({name}, whitespace = "[\\\\h\\\\v]")'
            yield from (f"{name}[{name} == {string(old)}] <- {string(new)}" for old, new in spelling.recoded.items())
        else:
            marks = []
    elif column.kind == "boolean":
        value = f"as.logical(toupper(trimws({name})))"
    elif column.kind == "date":
        value = _date(name, spelling, plan)
    elif spelling.field_weights:
        weights = _vector(map(number, spelling.field_weights))
        fields = f'strsplit(as.character({name}), ":")'
        value = f"sapply({fields},\n  function(p) sum(as.numeric(p[1:{len(spelling.field_weights)}]) * {weights}))"
    elif spelling.decorated or spelling.decimal == ",":
        digits = f'gsub({string(ornaments(spelling))}, "", {name}, perl = TRUE)' if spelling.decorated else name
        value = f'as.numeric(chartr(",", ".", {digits}))' if spelling.decimal == "," else f"as.numeric({digits})"
        if spelling.negatives_marked:
            value = f'ifelse(grepl("{NEGATIVE}", {name}), -1, 1) *\n  {value}'
    elif plan.as_text or not spelling.plain or plan.source.format != "text" or column.name in plan.calculated:
        value = f"as.numeric({name})"
    if value != name:
        yield f"{name} <- {value}"
    if marks:
        yield f"{name}[{name} %in% {_vector(map(string, marks) if column.kind == 'text' else marks)}] <- NA"


def _date(name: str, spelling: Spelling, plan: Plan) -> str:
    format = spelling.date_format
    if plan.source.format == "parquet" and format is None and spelling.time_zone != "local":
        return f'as.POSIXct(format({name}, tz = "UTC"), tz = "UTC")'
    if format is None or (plan.source.format == "excel" and format.startswith("%Y-%m-%d")):
        return f'as.POSIXct(format({name}), tz = "UTC")'
    # R reads no date without its day and month.
    lacking = [
        part
        for part, codes in (("%d", "%d"), ("%m", "%m%b%B"))
        if not any(f"%{code}" in format for code in codes[1::2])
    ]
    text = f"""paste({name}, "{" ".join("1" for _ in lacking)}")""" if lacking else f"trimws({name})"
    return f'as.POSIXct({text}, format = {string(" ".join([format, *lacking]))}, tz = "UTC")'


def _model(plan: Plan) -> Iterator[str]:
    config, predictor, response = plan.found.config, plan.found.sample.predictor, plan.found.sample.response
    x, weighing = plan.x, plan.found.sample.dataset.roles.get("weights")
    if weighing:
        yield f"data <- data[which(data${r_name(weighing)} > 0), ]"
    if config.weight_type == "frequency":
        yield f"data <- data[rep(seq_len(nrow(data)), data${r_name(weighing or '')}), ]"
    elif weighing:
        yield f".weight <- data${r_name(weighing)}"
    if plan.renamed:
        yield f"data <- data.frame(x = data${r_name(predictor.name)}, y = data${r_name(response.name)})"
    if predictor.origin:
        origin = f'as.POSIXct("{predictor.origin}", tz = "UTC")'.replace(" 00:00:00", "")
        yield f'data$days <- as.numeric(difftime(data${x}, {origin}, units = "days"))'
        x = "days"
    cases = _vector(plan.cases)
    if plan.levels:
        values = f"as.numeric(as.character(data${x}))" if plan.numbered_levels else f"data${x}"
        yield f"data${x} <- factor({values}, levels = {_vector(plan.levels)}, ordered = FALSE)"
        cases = f"factor({cases})"
    yield ""
    left, right = f"log({plan.y})" if response.logged else plan.y, f"log({x})" if predictor.logged else x
    weights = ", weights = .weight" * (config.weight_type in ("precision", "sampling"))
    yield f"fit <- lm({left} ~ {'0 + ' * (not config.intercept)}{right}, data{weights})"
    if config.weight_type == "sampling":
        yield "coef(fit)"
        return
    yield f"summary(fit)\nconfint(fit, level = {number(config.confidence)})\nanova(fit)"
    if config.null_slope or config.alternative != "two-sided":
        slope = 1 + config.intercept
        yield f"t <- (coef(fit)[{slope}] - {number(config.null_slope)}) / sqrt(vcov(fit)[{slope}, {slope}])"
        tails = {"less": "pt(t, fit$df.residual)", "greater": "pt(-t, fit$df.residual)"}
        yield f"(p <- {tails.get(config.alternative, '2 * pt(-abs(t), fit$df.residual)')})"
    yield f"which(abs(rstandard(fit)) > {number(config.outlier_cutoff)})"
    yield f"which(cooks.distance(fit) > {number(config.cooks_cutoff)})"
    yield f"new <- data.frame({x} = {cases})"
    for interval in ("confidence", "prediction"):
        own = f", weights = {_vector(plan.case_weights)}" if plan.case_weights and interval == "prediction" else ""
        call = f'predict(fit, new, interval = "{interval}", level = {number(config.confidence)}{own})'
        yield f"exp({call})" if response.logged else call
