//! CUDA's device `printf`, which the host's C library formats.

use crate::lanes::{from_bytes, low_bits};

/// A width or a precision is held to this, so that no format can exhaust memory.
const LONGEST_FIELD: usize = 4096;

/// The text of one `vprintf` call. `arguments` holds the values, each at its natural alignment,
/// and `string` gives the bytes of the string at an address, without its zero.
///
/// A conversion that is unknown, or has no argument left, is written as it stands.
pub fn format_printf(
    format: &[u8],
    arguments: &[u8],
    address_bits: u32,
    string: impl FnMut(u64) -> Option<Vec<u8>>,
) -> String {
    format_and_trace(format, arguments, address_bits, string).0
}

/// What a call has read.
#[derive(Default)]
pub(crate) struct Taken {
    /// The offset and the size of each argument.
    pub arguments: Vec<(usize, usize)>,
    /// The address of each string, and how many of its bytes counted.
    pub strings: Vec<(u64, usize)>,
}

/// The text, and what went into it.
pub(crate) fn format_and_trace(
    mut format: &[u8],
    arguments: &[u8],
    address_bits: u32,
    mut string: impl FnMut(u64) -> Option<Vec<u8>>,
) -> (String, Taken) {
    let mut arguments =
        Arguments { bytes: arguments, used: 0, taken: Taken::default(), address_bits };
    let mut text = Vec::new();
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        text.extend(&format[..start]);
        let mut rest = &format[start + 1..];
        match conversion(&mut rest, &mut arguments, &mut string) {
            Some(field) => text.extend(field),
            None => text.extend(&format[start..format.len() - rest.len()]),
        }
        format = rest;
    }
    text.extend(format);
    (String::from_utf8_lossy(&text).into_owned(), arguments.taken)
}

struct Arguments<'a> {
    bytes: &'a [u8],
    used: usize,
    taken: Taken,
    address_bits: u32,
}

impl Arguments<'_> {
    fn next(&mut self, bits: u32) -> Option<u64> {
        let size = bits.max(32) as usize / 8;
        let start = self.used.next_multiple_of(size);
        let value = from_bytes(self.bytes.get(start..start + size)?);
        self.used = start + size;
        self.taken.arguments.push((start, size));
        Some(value & low_bits(bits))
    }

    /// A width or a precision: digits, or `*` for the next argument.
    fn number(&mut self, format: &mut &[u8]) -> Option<i64> {
        if let Some(rest) = format.strip_prefix(b"*") {
            *format = rest;
            return Some((self.next(32)? as i32).into());
        }
        let digits = take(format, b"0123456789").iter();
        Some(digits.fold(0, |n, digit| (n * 10 + i64::from(digit - b'0')).min(i32::MAX.into())))
    }
}

/// The leading bytes of `format` that are among `set`.
fn take<'a>(format: &mut &'a [u8], set: &[u8]) -> &'a [u8] {
    let (taken, rest) = format.split_at(format.iter().take_while(|b| set.contains(b)).count());
    *format = rest;
    taken
}

/// Reads the conversion that follows a `%`, and gives its field.
fn conversion(
    format: &mut &[u8],
    arguments: &mut Arguments,
    string: &mut impl FnMut(u64) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let flags = take(format, b"-+ #0");
    let flag = |byte| flags.contains(&byte);
    let width = arguments.number(format)?;
    let precision = match take(format, b".") {
        [] => None,
        _ => usize::try_from(arguments.number(format)?).ok().map(|n| n.min(LONGEST_FIELD)),
    };
    let bits = match take(format, b"hlLjzt") {
        [] => 32,
        b"hh" => 8,
        b"h" => 16,
        b"l" | b"z" | b"t" => arguments.address_bits,
        _ => 64,
    };
    let &letter = format.split_off_first()?;
    let sign = |negative| match negative {
        true => "-",
        false if flag(b'+') => "+",
        false if flag(b' ') => " ",
        false => "",
    };
    let (mut prefix, mut body, zeros): (String, Vec<u8>, bool) = match letter {
        b'%' => return Some(vec![b'%']),
        b'c' => (String::new(), vec![arguments.next(8)? as u8], false),
        b's' => {
            let address = arguments.next(arguments.address_bits)?;
            let mut text = string(address).unwrap_or(b"(null)".into());
            let counted = (text.len() + 1).min(precision.unwrap_or(usize::MAX));
            arguments.taken.strings.push((address, counted));
            text.truncate(precision.unwrap_or(usize::MAX));
            (String::new(), text, false)
        }
        b'p' => match arguments.next(arguments.address_bits)? {
            0 => (String::new(), b"(nil)".into(), false),
            address => ("0x".into(), format!("{address:x}").into(), true),
        },
        b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
            let value = arguments.next(bits)?;
            let signed = (value << (64 - bits)) as i64 >> (64 - bits);
            let (prefix, digits) = match letter {
                b'd' | b'i' => (sign(signed < 0), signed.unsigned_abs().to_string()),
                b'u' => ("", value.to_string()),
                b'o' => {
                    ("", format!("{}{value:o}", if flag(b'#') && value != 0 { "0" } else { "" }))
                }
                _ => (if flag(b'#') && value != 0 { "0x" } else { "" }, format!("{value:x}")),
            };
            let least = precision.unwrap_or(1);
            let digits = format!("{:0>least$}", if value == 0 { "" } else { &digits });
            (prefix.into(), digits.into(), precision.is_none())
        }
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
            let value = f64::from_bits(arguments.next(64)?);
            let letter = letter.to_ascii_lowercase();
            let radix = if letter == b'a' && value.is_finite() { "0x" } else { "" };
            let prefix = format!("{}{radix}", sign(value.is_sign_negative()));
            (prefix, float(value.abs(), letter, precision, flag(b'#')).into(), value.is_finite())
        }
        _ => return None,
    };
    if letter.is_ascii_uppercase() {
        prefix.make_ascii_uppercase();
        body.make_ascii_uppercase();
    }
    let room = (width.unsigned_abs() as usize).min(LONGEST_FIELD);
    let padding = |byte| vec![byte; room.saturating_sub(prefix.len() + body.len())];
    let (prefix, body) = (prefix.as_bytes(), &body[..]);
    Some(match zeros && flag(b'0') {
        _ if flag(b'-') || width < 0 => [prefix, body, &padding(b' ')].concat(),
        true => [prefix, &padding(b'0'), body].concat(),
        false => [&padding(b' '), prefix, body].concat(),
    })
}

/// A number that is not negative. `alternate` keeps the point and the zeros after it.
fn float(value: f64, letter: u8, precision: Option<usize>, alternate: bool) -> String {
    if !value.is_finite() {
        return if value.is_nan() { "nan" } else { "inf" }.into();
    }
    let scientific = |places: usize| {
        let text = format!("{value:.places$e}");
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, ""));
        (digits.to_owned(), exponent.parse::<i32>().unwrap_or(0))
    };
    let with_exponent = |(digits, exponent)| (digits, format!("e{exponent:+03}"));
    let places = precision.unwrap_or(6);
    let (mut digits, suffix) = match letter {
        b'f' => (format!("{value:.places$}"), String::new()),
        b'e' => with_exponent(scientific(places)),
        b'g' => match scientific(places.max(1) - 1) {
            (_, exponent) if (-4..places.max(1) as i32).contains(&exponent) => {
                let places = (places.max(1) as i32 - 1 - exponent) as usize;
                (format!("{value:.places$}"), String::new())
            }
            parts => with_exponent(parts),
        },
        _ => hexadecimal(value, precision),
    };
    let trims = letter == b'g' && !alternate || letter == b'a' && precision.is_none();
    if trims && digits.contains('.') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
    let point = if alternate && !digits.contains('.') { "." } else { "" };
    format!("{digits}{point}{suffix}")
}

/// The digits and the exponent of `%a`.
fn hexadecimal(value: f64, precision: Option<usize>) -> (String, String) {
    let field = value.to_bits() >> 52;
    let exponent = if value == 0.0 { 0 } else { field.max(1) as i32 - 1023 };
    let significand = value.to_bits() & low_bits(52) | field.min(1) << 52;
    let places = precision.unwrap_or(13);
    let (kept, dropped) = (places.min(13), 52 - 4 * places.min(13));
    let rounded = (significand as f64 / (1u64 << dropped) as f64).round_ties_even() as u64;
    let mut digits = format!("{rounded:0width$x}{}", "0".repeat(places - kept), width = kept + 1);
    if places > 0 {
        digits.insert(1, '.');
    }
    (digits, format!("p{exponent:+}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one(format: &str, bits: u64) -> String {
        let string = |address| (address == 1).then(|| b"text".to_vec());
        format_printf(format.as_bytes(), &bits.to_le_bytes(), 64, string)
    }

    #[test]
    fn integers_and_strings_are_written_as_c_writes_them() {
        let cases = [
            ("%+05d", 42, "+0042"),
            ("%-6i|", -7i64 as u64, "-7    |"),
            ("%hhd", 0x1ff, "-1"),
            ("%#06X", 0xab, "0X00AB"),
            ("%#o", 8, "010"),
            ("%08.3u", 5, "     005"),
            ("[%.0d]", 0, "[]"),
            ("%lu", u64::MAX, "18446744073709551615"),
            ("%*d", 7 << 32 | 3, "  7"),
            ("%5.2s", 1, "   te"),
            ("%s", 0, "(null)"),
            ("%p", 0x1f0, "0x1f0"),
            ("%lld %d %y 100%% %", 1, "1 %d %y 100% %"),
        ];
        for (format, bits, want) in cases {
            assert_eq!(one(format, bits), want, "{format}");
        }
    }

    #[test]
    fn floats_are_written_as_c_writes_them() {
        let cases = [
            ("%f", -0.0, "-0.000000"),
            ("%.0f", 2.5, "2"),
            ("%#.0f", 3.0, "3."),
            ("%010.2e", -1234.5, "-01.23e+03"),
            ("%g", 100_000.0, "100000"),
            ("%g", 999_999.5, "1e+06"),
            ("%G", 0.000_012_5, "1.25E-05"),
            ("%#g", 1.0, "1.00000"),
            ("%05F", f64::INFINITY, "  INF"),
            ("%a", 10.0, "0x1.4p+3"),
            ("%.1a", 1.999, "0x2.0p+0"),
        ];
        for (format, value, want) in cases {
            assert_eq!(one(format, f64::to_bits(value)), want, "{format}");
        }
    }
}
