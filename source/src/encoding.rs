//! Bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The text in a file's bytes: UTF-8, or UTF-16 as PowerShell writes it. A byte order mark is
/// dropped, and bytes that mean nothing become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    unmarked_utf16(bytes).unwrap_or(UTF_8).decode(bytes).0
}

/// Code and numbers are mostly ASCII, which UTF-16 pads with the zero bytes that UTF-8 never has.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    const SAMPLE: usize = 2048;
    let pairs = bytes.as_chunks::<2>().0;
    let pairs = &pairs[..pairs.len().min(SAMPLE)];
    let is_text = |unit: fn([u8; 2]) -> u16| {
        let units = || pairs.iter().map(|&pair| unit(pair));
        let ascii = units().filter(|&unit| unit < 0x80).count();
        3 * ascii > pairs.len() && units().all(|unit| matches!(unit, 9..=13 | 0x20..))
    };
    let orders = [(UTF_16LE, is_text(u16::from_le_bytes)), (UTF_16BE, is_text(u16::from_be_bytes))];
    orders.into_iter().find_map(|(encoding, is_text)| is_text.then_some(encoding))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_chooses_the_encoding_and_is_dropped() {
        assert_eq!(decode(b"\xef\xbb\xbfa\xc3\xa9"), "aé");
        assert_eq!(decode(b"\xff\xfea\0\xe9\0"), "aé");
        assert_eq!(decode(b"\xfe\xff\0a\0\xe9"), "aé");
        assert_eq!(decode(b"a\xe9"), "a\u{fffd}");
    }

    #[test]
    fn utf_16_needs_no_mark() {
        for text in ["7", "// 向量一加法\r\nint x;\r\n", "цена;вес\n1;2\n3;4"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(decode(&Vec::from_iter(text.encode_utf16().flat_map(order))), text);
            }
        }
    }

    #[test]
    fn other_zeros_are_not_utf_16() {
        for text in [".version 8.0 \0", "\x01\0\x02\0\x03\0", "1\0\0\x002\0\0\0", ""] {
            assert_eq!(decode(text.as_bytes()), text);
        }
    }
}
