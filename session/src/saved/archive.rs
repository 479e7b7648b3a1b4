//! All of a user's works as one file.

use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
/// The first key, by which the file is known under any name.
const MARK: &str = "\"ptxplay_works\"";

#[derive(Serialize, Deserialize)]
struct Archive {
    ptxplay_works: u32,
    works: Vec<ArchivedWork>,
}

#[derive(Serialize, Deserialize)]
pub struct ArchivedWork {
    /// Of its last edit, in milliseconds since 1970.
    pub time: u64,
    /// As the store holds it, so that a work that this release cannot read is carried too.
    pub record: String,
}

pub fn write(works: Vec<ArchivedWork>) -> String {
    serde_json::to_string_pretty(&Archive { ptxplay_works: VERSION, works })
        .expect("it holds only strings and integers")
}

pub fn is_archive(text: &str) -> bool {
    let keys = text.trim_start_matches('\u{feff}').trim_start().strip_prefix('{');
    keys.is_some_and(|keys| keys.trim_start().starts_with(MARK))
}

/// # Errors
/// A sentence on why it cannot be read.
pub fn read(text: &str) -> Result<Vec<ArchivedWork>, String> {
    #[derive(Deserialize)]
    struct Head {
        ptxplay_works: u32,
    }
    let bytes = text.trim_start_matches('\u{feff}').as_bytes();
    let damaged = |error| format!("This file of works is damaged, perhaps cut short ({error}).");
    if serde_json::from_slice::<Head>(bytes).map_err(damaged)?.ptxplay_works > VERSION {
        return Err("This file of works was saved by a newer ptxplay.".to_owned());
    }
    Ok(serde_json::from_slice::<Archive>(bytes).map_err(damaged)?.works)
}
