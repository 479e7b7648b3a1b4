//! Which lines of CUDA, PTX and WGSL belong together. Lines count from 1, and 0 is none.

use std::collections::BTreeSet;

use super::highlight::Language;

/// A line of one of the three texts.
pub type Place = (Language, u32);

#[derive(Clone, Debug, Default)]
pub struct Links {
    /// For each PTX line from the first, its CUDA line.
    pub cuda_of_ptx: Vec<u32>,
    /// For each WGSL line from the first, its PTX line.
    pub ptx_of_wgsl: Vec<u32>,
}

fn look_up(table: &[u32], line: u32) -> u32 {
    line.checked_sub(1).and_then(|index| table.get(index as usize)).copied().unwrap_or(0)
}

fn lines_where(table: &[u32], wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = u32> {
    (1..).zip(table).filter(move |&(_, &to)| to != 0 && wanted(to)).map(|(line, _)| line)
}

impl Links {
    /// The CUDA line that a line came from.
    pub fn source(&self, (language, line): Place) -> u32 {
        match language {
            Language::Cuda => line,
            Language::Ptx => look_up(&self.cuda_of_ptx, line),
            Language::Wgsl => look_up(&self.cuda_of_ptx, look_up(&self.ptx_of_wgsl, line)),
        }
    }

    /// The CUDA lines that became PTX.
    pub fn compiled(&self) -> impl Iterator<Item = u32> {
        self.cuda_of_ptx.iter().copied().filter(|&line| line != 0)
    }

    /// `place` and its counterparts in the other texts; empty if it has none.
    pub fn related(&self, place: Place) -> BTreeSet<Place> {
        let (language, line) = place;
        let source = self.source(place);
        let ptx: BTreeSet<u32> = match language {
            Language::Cuda => lines_where(&self.cuda_of_ptx, |to| to == line).collect(),
            Language::Ptx => [line].into(),
            Language::Wgsl => [look_up(&self.ptx_of_wgsl, line)].into(),
        };
        let mut wgsl: Vec<u32> = lines_where(&self.ptx_of_wgsl, |to| ptx.contains(&to)).collect();
        if wgsl.is_empty() && source != 0 {
            // The instruction was folded into an expression of the same statement.
            let same = |to| look_up(&self.cuda_of_ptx, to) == source;
            wgsl = lines_where(&self.ptx_of_wgsl, same).collect();
        }
        let all = std::iter::once((Language::Cuda, source))
            .chain(ptx.into_iter().map(|line| (Language::Ptx, line)))
            .chain(wgsl.into_iter().map(|line| (Language::Wgsl, line)));
        let found: BTreeSet<Place> = all.filter(|&(_, line)| line != 0).collect();
        if found.len() > 1 { found } else { BTreeSet::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::Language::{Cuda, Ptx, Wgsl};
    use super::*;

    #[test]
    fn lines_are_related_from_any_side() {
        let links = Links { cuda_of_ptx: vec![0, 7, 7, 8], ptx_of_wgsl: vec![0, 3, 4] };
        let related = |place| Vec::from_iter(links.related(place));
        assert_eq!(related((Cuda, 7)), [(Cuda, 7), (Ptx, 2), (Ptx, 3), (Wgsl, 2)]);
        assert_eq!(related((Ptx, 2)), [(Cuda, 7), (Ptx, 2), (Wgsl, 2)]);
        assert_eq!(related((Wgsl, 3)), [(Cuda, 8), (Ptx, 4), (Wgsl, 3)]);
        assert_eq!(related((Ptx, 1)), []);
        assert_eq!(related((Wgsl, 99)), []);
    }
}
