//! WGSL identifiers, made from names that may hold any text.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::library;

/// WGSL's keywords, reserved words and built-in names, and the emitter's own.
static RESERVED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let own = "args Args report main thread turn invocation workgroup_number group groups \
        block_x block_y block_z lane_count lane_number BLOCK_THREADS BLOCK_WARPS \
        HEAP_FIRST HEAP_GRAINS HEAP_REST_SHIFT HEAP_TAKEN";
    include_str!("reserved.txt").split_whitespace().chain(own.split_whitespace()).collect()
});

const LONGEST: usize = 32;

/// The identifiers of one scope.
#[derive(Default)]
pub struct Names {
    /// Each one taken, with the last number that was put after it.
    taken: FxHashMap<String, u32>,
}

impl Names {
    /// An unused identifier that resembles `hint`.
    pub fn fresh(&mut self, hint: &str) -> String {
        let stem = stem(hint);
        let mut name = stem.clone();
        let mut number = self.taken.get(&stem).copied().unwrap_or(0);
        while self.taken.contains_key(&name) || RESERVED.contains(&*name) || library::defines(&name)
        {
            number += 1;
            name = format!("{stem}_{number}");
        }
        self.taken.insert(name.clone(), 0);
        self.taken.insert(stem, number);
        name
    }
}

fn stem(hint: &str) -> String {
    let parts = unmangled(hint).split(|c: char| !c.is_ascii_alphanumeric());
    let mut stem = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.insert(0, 'v');
    }
    stem.truncate(LONGEST);
    stem
}

/// What the source called a compiler's `_Z4kAddPfS_i_param_2` or `_ZZ6reducePfE4tile`.
fn unmangled(name: &str) -> &str {
    if let Some(at) = name.rfind("_param_") {
        return &name[at + 1..];
    }
    let last_part = name.char_indices().filter(|_| name.starts_with("_Z")).find_map(|(at, _)| {
        let rest = name[at..].trim_start_matches(|c: char| c.is_ascii_digit());
        let length: usize = name[at..name.len() - rest.len()].parse().ok()?;
        let rest = if rest.len() == length + 1 { rest.strip_suffix('E')? } else { rest };
        (rest.len() == length).then_some(rest)
    });
    last_part.unwrap_or(name)
}
