//! The labels and jumps of one function. None may enter the scope of a variable that needs a clean-up.

use std::collections::BTreeMap;
use std::ops::Range;

use index_vec::IndexVec;
use ptxplay_source::Span;
use rustc_hash::FxHashMap;

use crate::error::{Result, advise, fail};
use crate::ir::Ty;
use crate::lex::Name;
use crate::tree::{LabelDeclaration, LabelId, LocalId, Unit};

#[derive(Default)]
pub struct Jumps {
    labels: IndexVec<LabelId, LabelDeclaration>,
    /// Each named label, and whether it is defined yet.
    by_name: FxHashMap<Name, (LabelId, bool)>,
    gotos: Vec<(LabelId, Span)>,
    /// The variables in scope that need a clean-up.
    live: Vec<LocalId>,
    /// For each such variable, the `gotos` that stand in its scope.
    covered: FxHashMap<LocalId, Range<usize>>,
    /// The open switches, the innermost last.
    switches: Vec<Cases>,
    /// How many loops are open.
    pub loops: usize,
}

struct Cases {
    ty: Ty,
    live: Option<LocalId>,
    cases: BTreeMap<u64, LabelId>,
    default: Option<LabelId>,
}

impl Jumps {
    /// Adds a variable that needs a clean-up.
    pub fn declare(&mut self, variable: LocalId) {
        self.live.push(variable);
        self.covered.insert(variable, self.gotos.len()..usize::MAX);
    }

    /// Gives what [`Self::close_scope`] takes.
    pub fn open_scope(&self) -> usize {
        self.live.len()
    }

    pub fn close_scope(&mut self, opened: usize) {
        for variable in self.live.drain(opened..) {
            self.covered.entry(variable).and_modify(|gotos| gotos.end = self.gotos.len());
        }
    }

    pub fn can_break(&self) -> bool {
        self.loops > 0 || !self.switches.is_empty()
    }

    fn named(&mut self, name: &Name) -> &mut (LabelId, bool) {
        let new = || (self.labels.push(LabelDeclaration { name: name.clone(), live: None }), false);
        self.by_name.entry(name.clone()).or_insert_with(new)
    }

    pub fn label(&mut self, name: &Name, span: Span) -> Result<LabelId> {
        let (id, defined) = self.named(name);
        if std::mem::replace(defined, true) {
            return fail(span, format!("there are two labels `{name}`"));
        }
        let id = *id;
        self.labels[id].live = self.live.last().copied();
        Ok(id)
    }

    pub fn goto(&mut self, name: &Name, span: Span) -> LabelId {
        let id = self.named(name).0;
        self.gotos.push((id, span));
        id
    }

    pub fn open_switch(&mut self, ty: Ty) {
        let live = self.live.last().copied();
        self.switches.push(Cases { ty, live, cases: BTreeMap::new(), default: None });
    }

    /// `case value:`, or else `default:`.
    pub fn case(&mut self, unit: &Unit, value: Option<i128>, span: Span) -> Result<LabelId> {
        let Some(switch) = self.switches.last_mut() else {
            return fail(span, "this label is not in a `switch`");
        };
        let live = self.live.last().copied();
        if let Some(variable) = live.filter(|_| live != switch.live) {
            return jumps_past(unit, variable, span);
        }
        let name = value
            .map_or("default".to_owned(), |value| format!("case_{value}").replace('-', "minus_"));
        let label = self.labels.push(LabelDeclaration { name: name.into(), live });
        let earlier = match value {
            Some(value) => switch.cases.insert(switch.ty.wrap(value as u64), label),
            None => switch.default.replace(label),
        };
        if earlier.is_some() {
            return fail(span, "this `switch` already has this case");
        }
        Ok(label)
    }

    /// Gives its cases and its default.
    pub fn close_switch(&mut self) -> (BTreeMap<u64, LabelId>, Option<LabelId>) {
        self.switches.pop().map(|switch| (switch.cases, switch.default)).unwrap_or_default()
    }

    /// Checks every `goto`.
    pub fn finish(self, unit: &Unit) -> Result<IndexVec<LabelId, LabelDeclaration>> {
        for (index, &(id, span)) in self.gotos.iter().enumerate() {
            let LabelDeclaration { name, live } = &self.labels[id];
            if !self.by_name[name].1 {
                return fail(span, format!("there is no label `{name}`"));
            }
            if let Some(variable) = live.filter(|live| !self.covered[live].contains(&index)) {
                return jumps_past(unit, variable, span);
            }
        }
        Ok(self.labels)
    }
}

fn jumps_past<T>(unit: &Unit, variable: LocalId, span: Span) -> Result<T> {
    let name = unit.locals[variable]
        .name
        .as_deref()
        .map_or("an object".to_owned(), |name| format!("`{name}`"));
    let message = format!("this jumps past the declaration of {name}, which has a destructor");
    advise(span, message, "put braces round the declaration and its uses")
}
