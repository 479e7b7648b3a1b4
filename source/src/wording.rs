//! Pieces of messages.

/// "1 byte", "2 bytes".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A number of bytes in the largest binary unit that it fills.
pub fn size(bytes: u64) -> String {
    const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match bytes.max(1).ilog2() / 10 {
        0 => count(bytes, "byte"),
        power => {
            // Rounded up, so that a size just past a limit does not read as the limit.
            let tenths = (bytes as f64 / (1u64 << (10 * power)) as f64 * 10.0).ceil();
            format!("{} {}", tenths / 10.0, UNITS[power as usize - 1])
        }
    }
}
