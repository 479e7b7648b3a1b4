//! CUDA's device `printf`.

/// The text of one `vprintf` call.
pub fn format_printf(
    format: &[u8],
    _arguments: &[u8],
    _address_bits: u32,
    _string: impl FnMut(u64) -> Option<Vec<u8>>,
) -> String {
    String::from_utf8_lossy(format).into_owned()
}
