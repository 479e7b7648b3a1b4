//! What names mean, block by block.

use rustc_hash::FxHashMap;

use crate::{Function, FunctionId, Register, RegisterId, Type, VariableId};

#[derive(Clone, Copy, Debug)]
pub(super) enum Binding {
    /// `first` is set on first use, so a declared register costs nothing until then. A vector's
    /// components follow it.
    Register {
        ty: Type,
        lanes: u8,
        first: Option<RegisterId>,
    },
    Variable(VariableId),
    Function(FunctionId),
    /// Something declared that belongs to this unsupported feature.
    Unsupported(&'static str),
}

#[derive(Default)]
struct Block<'a> {
    names: FxHashMap<&'a str, Binding>,
    /// `%r<8>`, by its prefix.
    ranges: FxHashMap<&'a str, (u32, Binding)>,
}

/// The open blocks, the module's first.
pub(super) struct Scopes<'a>(Vec<Block<'a>>);

impl<'a> Scopes<'a> {
    pub fn new() -> Self {
        Self(vec![Block::default()])
    }

    /// 1 at module level.
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn open(&mut self) {
        self.0.push(Block::default());
    }

    pub fn close_to(&mut self, depth: usize) {
        self.0.truncate(depth.max(1));
    }

    fn innermost(&mut self) -> &mut Block<'a> {
        let last = self.0.len() - 1;
        &mut self.0[last]
    }

    /// What `name` was declared as in the innermost block.
    pub fn local(&mut self, name: &str) -> Option<Binding> {
        self.innermost().names.get(name).copied()
    }

    pub fn declare(&mut self, name: &'a str, binding: Binding) {
        self.innermost().names.insert(name, binding);
    }

    /// Returns whether the range is new to its block.
    pub fn declare_range(&mut self, prefix: &'a str, count: u32, binding: Binding) -> bool {
        self.innermost().ranges.insert(prefix, (count, binding)).is_none()
    }

    /// Looks `name` up, and adds it to `function` if it is a register not used before.
    pub fn resolve(&mut self, name: &'a str, function: &mut Function) -> Option<Binding> {
        self.0.iter_mut().rev().find_map(|block| {
            let mut binding = block.names.get(name).copied().or_else(|| block.in_range(name))?;
            if let Binding::Register { ty, lanes, first: first @ None } = &mut binding {
                *first = Some(RegisterId(function.registers.len() as u32));
                let parts: &[&str] = if *lanes == 1 { &[""] } else { &[".x", ".y", ".z", ".w"] };
                let parts = parts.iter().take(usize::from(*lanes));
                let registers = parts.map(|part| Register { name: [name, part].concat(), ty: *ty });
                function.registers.extend(registers);
                block.names.insert(name, binding);
            }
            Some(binding)
        })
    }

    /// The declaration, such as `%r<8>`, that `name` lies just outside of.
    pub fn overrun_range(&self, name: &str) -> Option<(&'a str, u32)> {
        let prefix = name.trim_end_matches(|last: char| last.is_ascii_digit());
        let found = self.0.iter().rev().find_map(|block| block.ranges.get_key_value(prefix));
        found.map(|(&prefix, &(count, _))| (prefix, count))
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().rev().flat_map(|block| block.names.keys().copied())
    }
}

impl Block<'_> {
    fn in_range(&self, name: &str) -> Option<Binding> {
        let digits = name.bytes().rev().take(10).take_while(u8::is_ascii_digit).count();
        (name.len() - digits..name.len()).find_map(|at| {
            let (prefix, number) = name.split_at(at);
            let &(count, binding) = self.ranges.get(prefix)?;
            let canonical = number == "0" || !number.starts_with('0');
            (canonical && number.parse::<u32>().ok()? < count).then_some(binding)
        })
    }
}
