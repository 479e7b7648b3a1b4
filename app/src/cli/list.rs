//! `ptxplay list`.

use super::{Verdict, output};

pub fn run() -> Verdict {
    let entries = ptxplay_kernels::entries().iter();
    let rows = entries.map(|entry| [entry.name, entry.title, entry.group].map(str::to_owned));
    output::table(&rows.collect::<Vec<_>>());
    Ok(true)
}
