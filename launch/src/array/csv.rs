//! Numbers as text, as spreadsheets save them and people type them.

use ptxplay_source::blank_wrapping;
use ptxplay_source::wording::count;

use super::read::collect_noting;
use super::{Array, Wanted};
use crate::{Element, Number};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    File,
    /// Typed or pasted. The shape is that of the text one key earlier, so it settles little.
    Typed,
}

/// The cells of a line that is not blank, less empty ones at its end.
struct Row {
    line: u64,
    cells: Vec<String>,
}

pub(super) fn read(
    text: &str,
    wanted: &Wanted,
    origin: Origin,
    notes: &mut Vec<String>,
) -> Result<Array, String> {
    // Python's `csv` doubles the carriage return on Windows.
    let written = text.trim_start_matches('\u{feff}').replace("\r\r\n", "\n");
    let written = written.replace("\r\n", "\n").replace('\r', "\n");
    // Lists are pasted with their brackets.
    let text = blank_wrapping(&written).replace(['[', ']', '{', '}'], "");
    let text: String = text.lines().flat_map(|line| [without_remark(line), "\n"]).collect();
    let delimiter = delimiter(&text);
    let mut rows = split(&text, delimiter)?;
    let titles: Vec<_> =
        rows.drain(..rows.iter().take_while(|row| is_title(row)).count()).collect();
    if rows.is_empty() {
        return Err("it holds no numbers".to_owned());
    }
    notes.extend(skipped_lines(&written, &rows));
    notes.extend(drop_margin(&mut rows, titles.last()));
    if titles.is_empty() && origin == Origin::File && could_number_columns(&rows) {
        notes.push(format!("line {} could number the columns, but was read as data", rows[0].line));
    }
    if delimiter == b',' && commas_are_decimal(&rows, titles.last(), wanted, origin)? {
        rows.iter_mut().for_each(|row| row.cells = vec![row.cells.join(",")]);
    }
    let numbers = numbers(&rows, delimiter)?;
    notes.extend(doubtful_comma(&rows, delimiter, origin)?);

    let element = wanted.element.unwrap_or_else(|| natural_element(&numbers));
    let lines = rows.iter().flat_map(|row| row.cells.iter().map(|_| row.line));
    for (line, &number) in lines.zip(&numbers) {
        element.encode(number).map_err(|why| format!("line {line}: {why}"))?;
    }
    let shape = shape(&rows, wanted, notes)?;
    collect_noting(element, numbers.iter().copied(), notes)?.reshaped(&shape)
}

/// Empty for a list.
fn shape(rows: &[Row], wanted: &Wanted, notes: &mut Vec<String>) -> Result<Vec<u64>, String> {
    let width = rows[0].cells.len();
    let Some(odd) = rows.iter().position(|row| row.cells.len() != width) else {
        let is_table = width > 1 && rows.len() > 1;
        return Ok(if is_table { vec![rows.len() as u64, width as u64] } else { Vec::new() });
    };
    let (found, first) = (count(rows[odd].cells.len(), "value"), rows[0].line);
    let ragged = format!("line {} has {found}, but line {first} has {width}", rows[odd].line);
    let is_wrapped = odd + 1 == rows.len() && rows[odd].cells.len() < width;
    let is_list = wanted.shape.iter().filter(|&&size| size > 1).count() < 2;
    if wanted.shape.is_empty() || !(is_list || is_wrapped) {
        return Err(ragged);
    }
    notes.push(format!("{ragged}, so all were read as one list"));
    Ok(Vec::new())
}

/// Blanks comments, but not a spreadsheet's `#N/A` or `#DIV/0!`.
fn without_remark(line: &str) -> &str {
    if line.starts_with("# ") || line == "#" { "" } else { line }
}

/// Notes on the lines of `text` that gave no row: words, and gaps that may be missing values.
fn skipped_lines(text: &str, rows: &[Row]) -> Vec<String> {
    const SHOWN: usize = 40;
    let (first, last) = (rows[0].line, rows[rows.len() - 1].line);
    let mut kept = rows.iter().map(|row| row.line).peekable();
    let skipped = (1..).zip(text.lines()).filter(|(line, _)| kept.next_if_eq(line).is_none());
    let is_wrapping = |text: &str| ["```", "~~~", "%%"].iter().any(|sign| text.starts_with(sign));
    let (words, blanks): (Vec<_>, Vec<_>) = skipped
        .filter(|(_, text)| !is_wrapping(text.trim_start()))
        .partition(|(_, text)| text.contains(char::is_alphanumeric));
    let is_gap = |(line, text): &(u64, &str)| {
        (first..last).contains(line) && !text.contains(['[', ']', '{', '}', '#'])
    };
    let gaps = Vec::from_iter(blanks.into_iter().filter(is_gap));
    let list = |lines: &[(u64, &str)]| match lines {
        [] => None,
        [(only, _)] => Some(format!("line {only} was")),
        [(a, _), (b, _)] => Some(format!("lines {a} and {b} were")),
        [(a, _), (b, _), more @ ..] => Some(format!("lines {a}, {b} and {} more were", more.len())),
    };
    let words = list(&words).zip(words.first()).map(|(lines, (_, text))| {
        let start =
            String::from_iter(text.trim().chars().take(SHOWN)).replace(char::is_control, " ");
        let cut = if text.trim().chars().nth(SHOWN).is_some() { "…" } else { "" };
        format!("{lines} skipped as a header or a comment: `{start}{cut}`")
    });
    words
        .into_iter()
        .chain(list(&gaps).map(|lines| format!("{lines} empty, and skipped")))
        .collect()
}

/// Whether the first row is `0,1,2`, as pandas heads columns with no names, and the next is no
/// more of the same count.
fn could_number_columns(rows: &[Row]) -> bool {
    let [first, second, ..] = rows else { return false };
    let counts = (0..).zip(&first.cells).all(|(n, cell)| cell.trim().parse() == Ok(n));
    counts && second.cells[0].trim().parse() != Ok(first.cells.len())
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
        || first.starts_with(|c: char| c.is_numeric() || "+-.\u{2212}".contains(c))
        || is_spreadsheet_error
        || MISSING.contains(&first.as_str());
    let rest_is_data = row.cells.len() > 1
        && row.cells[1..].iter().all(|cell| cell.replace(',', ".").parse::<Number>().is_ok());
    numbers_columns || !(is_value || rest_is_data)
}

/// Drops empty columns on the left, and the row numbers that pandas and R put under no heading.
/// Gives a note on a column of row numbers, dropped or not.
fn drop_margin(rows: &mut [Row], header: Option<&Row>) -> Option<String> {
    let margin = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
    let numbered_from = |first: usize| {
        (first..).zip(&*rows).all(|(n, row)| row.cells.len() > 1 && row.cells[0].parse() == Ok(n))
    };
    let heading = header.filter(|_| numbered_from(0) || numbered_from(1)).map(|it| &it.cells[0]);
    let (columns, note) = match heading {
        Some(heading) if heading.is_empty() => (1, Some("numbers the rows, and was skipped")),
        Some(_) if rows.len() > 2 => (0, Some("could number the rows, but was read as data")),
        _ => (rows.iter().map(margin).min().unwrap_or(0), None),
    };
    rows.iter_mut().for_each(|row| drop(row.cells.drain(..columns)));
    note.map(|note| format!("the first column {note}"))
}

/// Whether lines such as `1,5` are one column with decimal commas, and not two columns.
fn commas_are_decimal(
    rows: &[Row],
    header: Option<&Row>,
    wanted: &Wanted,
    origin: Origin,
) -> Result<bool, String> {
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
    if header.is_some_and(|header| header.cells.len() == 2) {
        return Ok(false);
    }
    let length = wanted.shape.iter().fold(1, |n: u64, &size| n.saturating_mul(size));
    let (is_column, lines) = (length == rows.len() as u64, rows.len() as u64);
    let advice = match origin {
        Origin::File if !wanted.shape.is_empty() => return Ok(is_column),
        Origin::File => "give the buffer a shape, or write decimal points",
        Origin::Typed if lines == 1 || wanted.shape == [lines, 2] => return Ok(false),
        // Typing cannot reach a third such line, since the second is refused.
        Origin::Typed if is_column && lines > 2 => return Ok(true),
        Origin::Typed => TYPING_ADVICE,
    };
    Err(two_or_one(pair.line, &pair.cells.join(","), advice))
}

const TYPING_ADVICE: &str = "put a space after a comma between values, and write decimal points";

fn two_or_one(line: u64, text: &str, advice: &str) -> String {
    format!("line {line}: `{text}` could be two values or one with a decimal comma; {advice}")
}

/// A note on the first comma that was read one way and might be meant another. Someone who is
/// typing is asked instead.
fn doubtful_comma(rows: &[Row], delimiter: u8, origin: Origin) -> Result<Option<String>, String> {
    let is_padded = |cell: &str| {
        cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
    };
    for Row { line, cells } in rows {
        // Spreadsheets paste tabs, and save several lines.
        let is_pasted = delimiter == b'\t' || delimiter != b' ' && rows.len() > 1;
        if let Some(cell) = cells.iter().find(|cell| cell.contains(',')) {
            return match origin {
                Origin::Typed if !is_pasted => Err(two_or_one(*line, cell.trim(), TYPING_ADVICE)),
                _ => {
                    Ok(Some(format!("commas were read as decimal marks, as in `{}`", cell.trim())))
                }
            };
        }
        if let Some(pair) = cells.windows(2).find(|pair| delimiter == b',' && is_padded(&pair[1])) {
            let pair = pair.join(",");
            return match origin {
                Origin::Typed => Err(two_or_one(*line, pair.trim(), TYPING_ADVICE)),
                Origin::File => Ok(Some(format!("`{pair}` on line {line} was read as two values"))),
            };
        }
    }
    Ok(None)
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
