//! Pieces of messages.

/// "Did you mean …" for the closest of `known`, or else a list of them.
pub(crate) fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LISTED: usize = 16;
    const COMPARED_BYTES: usize = 200;
    let known: Vec<_> = known.into_iter().collect();
    let lower = wrong.to_lowercase();
    let closest = known
        .iter()
        .filter(|name| name.len().max(wrong.len()) <= COMPARED_BYTES)
        .map(|name| (strsim::jaro_winkler(&lower, &name.to_lowercase()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    if closest.0 >= 0.8 {
        return Some(format!("did you mean `{}`?", closest.1));
    }
    let listed: Vec<_> = known.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
    let more = if known.len() > LISTED { ", …" } else { "" };
    Some(format!("the choices are {}{more}", listed.join(", ")))
}

/// "1 byte", "2 bytes".
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A number of bytes in the largest binary unit that it fills.
pub(crate) fn size(bytes: u64) -> String {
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
