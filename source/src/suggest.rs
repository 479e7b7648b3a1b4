//! "Did you mean".

use crate::Diagnostic;

/// Edit distance is quadratic, and nobody mistypes a longer name.
const LONGEST: usize = 80;

/// The candidate, other than `word` itself, that `word` is most likely a slip for. Ties go to the
/// same first letter, then the same length, then the alphabet, so the candidates' order is free.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST {
        return None;
    }
    // Any name of one letter is one edit from any other.
    let (lower, allowed) = (word.to_lowercase(), ((word.len() + 1) / 3).min(3));
    candidates
        .into_iter()
        .filter(|&candidate| candidate != word && candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, candidate)| {
            let other_initial = candidate.get(..1) != lower.get(..1);
            (distance, other_initial, candidate.len().abs_diff(word.len()), candidate)
        })
        .map(|(_, candidate)| candidate)
}

/// The question for the [`closest`] candidate.
pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(word, candidates).map(|meant| question("", meant))
}

/// [`did_you_mean`], or else a list of the choices, if there are any.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LISTED: usize = 16;
    let choices: Vec<_> = choices.into_iter().collect();
    did_you_mean(word, choices.iter().copied()).or_else(|| {
        let listed: Vec<_> = choices.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
        let more = if choices.len() > LISTED { ", …" } else { "" };
        (!listed.is_empty()).then(|| format!("the choices are {}{more}", listed.join(", ")))
    })
}

fn question(prefix: &str, meant: &str) -> String {
    format!("did you mean `{prefix}{meant}`?")
}

impl Diagnostic {
    /// Asks whether `word`, written after `prefix`, was meant.
    #[must_use]
    pub fn suggesting(self, prefix: &str, word: Option<&str>) -> Self {
        Self { help: word.map(|word| question(prefix, word)).or(self.help), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_found_and_other_words_are_not() {
        assert_eq!(closest("threadidx", ["blockIdx", "threadIdx"]), Some("threadIdx"));
        assert_eq!(closest("shpae", ["type", "shape"]), Some("shape"));
        assert_eq!(closest("N", ["m", "n"]), Some("n"));
        assert_eq!(closest("y", ["x"]), None);
        assert_eq!(suggest("z", ["a", "b"]).as_deref(), Some("the choices are `a`, `b`"));
    }
}
