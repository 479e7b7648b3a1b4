//! "Did you mean".

use crate::Diagnostic;

/// The candidate that `word` is most likely a slip for.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    if word.len() > 80 {
        return None;
    }
    let (word, allowed) = (word.to_lowercase(), word.len().div_ceil(4).min(3));
    candidates
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, candidate)| {
            (distance, candidate.get(..1) != word.get(..1), candidate.len().abs_diff(word.len()))
        })
        .map(|(_, candidate)| candidate)
}

impl Diagnostic {
    pub(crate) fn suggesting(self, prefix: &str, word: Option<&str>) -> Self {
        match word {
            Some(word) => self.with_help(format!("did you mean `{prefix}{word}`?")),
            None => self,
        }
    }
}
