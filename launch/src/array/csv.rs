//! Numbers as text, as spreadsheets save them and people type them.

use ptxplay_source::wording::count;

use super::{Array, Wanted};
use crate::{Element, Number};

/// The cells of a line that is not blank, less empty ones at its end.
struct Row {
    line: u64,
    cells: Vec<String>,
}

pub(super) fn read(text: &str, wanted: Wanted) -> Result<Array, String> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    // Lists are pasted with their brackets.
    let text = text.replace(['[', ']', '{', '}'], "");
    let text: String = text.lines().flat_map(|line| [without_remark(line), "\n"]).collect();
    let delimiter = delimiter(&text);
    let mut rows = split(&text, delimiter)?;
    let titles: Vec<_> =
        rows.drain(..rows.iter().take_while(|row| is_title(row)).count()).collect();
    if rows.is_empty() {
        return Err("it holds no numbers".to_owned());
    }
    drop_margin(&mut rows, titles.last());
    if delimiter == b',' && commas_are_decimal(&rows, titles.last(), wanted)? {
        rows.iter_mut().for_each(|row| row.cells = vec![row.cells.join(",")]);
    }

    let numbers = numbers(&rows, delimiter)?;
    let element = wanted.element.unwrap_or_else(|| natural_element(&numbers));
    let lines = rows.iter().flat_map(|row| row.cells.iter().map(|_| row.line));
    for (line, &number) in lines.zip(&numbers) {
        element.encode(number).map_err(|why| format!("line {line}: {why}"))?;
    }
    let array = Array::collect(element, numbers.into_iter())?;
    let width = rows[0].cells.len();
    match rows.iter().find(|row| row.cells.len() != width) {
        None if width > 1 && rows.len() > 1 => array.reshaped(&[rows.len() as u64, width as u64]),
        Some(row) if wanted.shape.is_empty() => {
            let (found, first) = (count(row.cells.len(), "value"), rows[0].line);
            Err(format!("line {} has {found}, but line {first} has {width}", row.line))
        }
        _ => Ok(array),
    }
}

/// Blanks comments and Markdown's fences, but not a spreadsheet's `#N/A` or `#DIV/0!`.
fn without_remark(line: &str) -> &str {
    if line.starts_with("# ") || line.starts_with("```") || line == "#" { "" } else { line }
}

/// Judged by the last line with a digit, since titles can hold anything.
fn delimiter(text: &str) -> u8 {
    let mut lines = text.lines().rev().filter(|line| line.contains(|c: char| c.is_ascii_digit()));
    let numeric =
        |line: &&str| line.chars().filter(|c| c.is_alphabetic()).all(|c| "eE".contains(c));
    let last = lines.next().unwrap_or_default();
    // The last line of a wrapped list may hold a single value.
    let sample = [last, lines.next().filter(numeric).unwrap_or_default()].map(str::trim);
    let has = |part: &str| sample.iter().any(|line| line.contains(part));
    match b";\t|".iter().find(|&&byte| has(char::from(byte).encode_utf8(&mut [0]))) {
        Some(&byte) => byte,
        None if has(" ") && !has(", ") && !has(" ,") && !has("\"") => b' ',
        None => b',',
    }
}

fn split(text: &str, delimiter: u8) -> Result<Vec<Row>, String> {
    let mut rows = Vec::new();
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter);
    let (mut line, mut counted) = (1, 0);
    let mut reader = reader.from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record).map_err(|error| error.to_string())? {
        // The reader's own line numbers leave out the blank lines before a record.
        let end = (reader.position().byte() as usize).saturating_sub(1).max(counted);
        line += text.as_bytes()[counted..end].iter().filter(|&&byte| byte == b'\n').count() as u64;
        counted = end;
        let cells = record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty());
        let mut cells: Vec<_> = cells.map(|cell| cell.trim_end().replace('"', "")).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if !cells.is_empty() {
            rows.push(Row { line, cells });
        }
    }
    Ok(rows)
}

/// Whether a row before the data is a title or a header, and not data with a mistake in it.
fn is_title(row: &Row) -> bool {
    const MISSING: [&str; 5] = ["na", "n/a", "#n/a", "null", "none"];
    let first = row.cells.iter().map(|cell| cell.trim()).find(|cell| !cell.is_empty());
    let first = first.unwrap_or_default().to_lowercase();
    let numbered = |(index, cell): (usize, &String)| cell.parse() == Ok(index);
    // pandas numbers the columns that have no names.
    let numbers_columns =
        row.cells[0].is_empty() && row.cells[1..].iter().enumerate().all(numbered);
    let is_spreadsheet_error = first.starts_with('#') && first.ends_with(['!', '?', '#']);
    let is_value = first.parse::<Number>().is_ok()
        || first.starts_with(|c: char| c.is_ascii_digit() || "+-.\u{2212}".contains(c))
        || is_spreadsheet_error
        || MISSING.contains(&first.as_str());
    let rest_is_data = row.cells.len() > 1
        && row.cells[1..].iter().all(|cell| cell.replace(',', ".").parse::<Number>().is_ok());
    numbers_columns || !(is_value || rest_is_data)
}

/// Drops empty columns on the left, and the row numbers that pandas and R put under no heading.
fn drop_margin(rows: &mut [Row], header: Option<&Row>) {
    let margin = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
    let numbered_from = |first: usize| {
        (first..).zip(&*rows).all(|(n, row)| row.cells.len() > 1 && row.cells[0].parse() == Ok(n))
    };
    let indexed = header.is_some_and(|header| header.cells[0].is_empty())
        && (numbered_from(0) || numbered_from(1));
    let columns = if indexed { 1 } else { rows.iter().map(margin).min().unwrap_or(0) };
    rows.iter_mut().for_each(|row| drop(row.cells.drain(..columns)));
}

/// Whether lines such as `1,5` are one column with decimal commas, and not two columns.
fn commas_are_decimal(rows: &[Row], header: Option<&Row>, wanted: Wanted) -> Result<bool, String> {
    let could_be_one = |row: &Row| match row.cells.as_slice() {
        [whole] => !whole.contains(['.', ',']),
        [whole, fraction] => {
            whole.parse::<i64>().is_ok()
                && fraction.starts_with(|c: char| c.is_ascii_digit())
                && !fraction.contains(['.', ','])
        }
        _ => false,
    };
    let Some(pair) = rows.iter().find(|row| row.cells.len() == 2) else { return Ok(false) };
    if !rows.iter().all(could_be_one) || wanted.element.is_some_and(|e| !e.is_float()) {
        return Ok(false);
    }
    if !wanted.shape.is_empty() {
        let length = wanted.shape.iter().fold(1, |n: u64, &size| n.saturating_mul(size));
        return Ok(length == rows.len() as u64);
    }
    if header.is_some_and(|header| header.cells.len() == 2) {
        return Ok(false);
    }
    Err(format!(
        "line {}: `{}` could be two values or one with a decimal comma; give the buffer a shape, \
         or write decimal points",
        pair.line,
        pair.cells.join(",")
    ))
}

/// The cells' values. A comma in a cell is a decimal one, unless it may group thousands. Semicolons
/// come from places where a point may do so.
fn numbers(rows: &[Row], delimiter: u8) -> Result<Vec<Number>, String> {
    let cells = || rows.iter().flat_map(|row| row.cells.iter().map(|cell| (row.line, cell.trim())));
    let with = |mark: char| cells().filter(move |(_, cell)| cell.contains(mark));
    let always_groups = |mark: char| {
        with(mark).all(|(_, cell)| {
            let (whole, rest) = cell.trim_start_matches('-').split_once(mark).unwrap_or_default();
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
        })
    };
    let doubtful = match (with(',').next(), with('.').next()) {
        (Some(_), Some(both)) => {
            Some(with(',').find(|(_, cell)| cell.contains('.')).unwrap_or(both))
        }
        (Some(comma), None) => always_groups(',').then_some(comma),
        (None, point) => point.filter(|_| delimiter == b';' && always_groups('.')),
    };
    if let Some((line, cell)) = doubtful {
        return Err(format!(
            "line {line}: a mark in `{cell}` could start decimals or group thousands; save the \
             numbers with decimal points, commas between them and no grouping"
        ));
    }
    let number = |(line, cell): (u64, &str)| {
        cell.replace(',', ".").parse().map_err(|_| match cell {
            "" => format!("line {line} has an empty cell"),
            _ => format!("line {line}: `{cell}` is not a number"),
        })
    };
    cells().map(number).collect()
}

fn natural_element(numbers: &[Number]) -> Element {
    let all_within = |least: i128, most: i128| {
        numbers.iter().all(|n| matches!(n, Number::Integer(n) if (least..=most).contains(n)))
    };
    if all_within(i32::MIN.into(), i32::MAX.into()) {
        Element::I32
    } else if all_within(i64::MIN.into(), i64::MAX.into()) {
        Element::I64
    } else if all_within(0, u64::MAX.into()) {
        Element::U64
    } else {
        Element::F32
    }
}

pub(super) fn write(array: &Array) -> String {
    let width = match *array.shape() {
        [_, .., last] => last as usize,
        _ => 1,
    };
    let mut text = String::new();
    for index in 0..array.len() {
        text += &array.text(index);
        text.push(if (index + 1) % width == 0 { '\n' } else { ',' });
    }
    text
}
