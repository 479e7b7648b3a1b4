//! Writes statements.

use ptxplay_source::Span;

use super::expression::type_name;
use super::plan::Form;
use super::{Code, Emitter};
use crate::ir::{Op, Value};
use crate::structure::Stmt;

impl Emitter<'_> {
    pub(super) fn body(&mut self, body: &[Stmt]) {
        for stmt in body {
            self.position += 1;
            self.declare(stmt);
            match stmt {
                Stmt::Inst(value) => self.instruction(*value),
                Stmt::Moves(moves, span) => self.moves(moves, *span),
                Stmt::If(branch) => {
                    let condition = self.condition(branch.condition, branch.negated);
                    self.nested(format!("if {condition} {{"), branch.span, &branch.yes);
                    if !branch.no.is_empty() {
                        self.nested("} else {".into(), branch.span, &branch.no);
                    }
                    self.code.line("}", Span::default());
                }
                Stmt::Loop(inner, head) => {
                    self.nested("loop {".into(), self.f[*head].span, inner);
                    self.code.line("}", Span::default());
                }
                Stmt::Turns(inner) => self.turns(inner),
                Stmt::Break => self.code.line("break;", Span::default()),
                Stmt::Continue => self.code.line("continue;", Span::default()),
            }
        }
    }

    /// A short kernel's turns are written out, so that drivers keep its arrays in registers.
    fn turns(&mut self, body: &[Stmt]) {
        const MOST_UNROLLED: usize = 4000;
        let (turns, depth) = (self.layout.turns, self.code.depth);
        let outer = std::mem::replace(&mut self.code, Code { depth: depth + 1, ..Code::default() });
        self.in_turns = true;
        self.body(body);
        self.in_turns = false;
        let inner = std::mem::replace(&mut self.code, outer);
        let openings = match self.size * turns as usize {
            ..=MOST_UNROLLED => {
                (0..turns).map(|turn| format!("{{\n    var turn = {turn}u;")).collect()
            }
            _ => vec![format!("for (var turn = 0u; turn < {turns}u; turn++) {{")],
        };
        for opening in openings {
            self.code.plain(&opening);
            self.code.append(inner.clone());
            self.code.plain("}");
        }
    }

    fn nested(&mut self, opening: String, span: Span, body: &[Stmt]) {
        self.code.line(&opening, span);
        self.code.depth += 1;
        self.body(body);
        self.code.depth -= 1;
    }

    /// Declares the variables that `stmt` is the first to mention, but for those that it assigns
    /// at once.
    fn declare(&mut self, stmt: &Stmt) {
        while let Some((_, value)) = self.plan.declarations.pop_if(|next| next.0 == self.position) {
            let (ty, span) = (type_name(self.f.ty(value)), self.f.span_of(value));
            let name = self.name(value);
            let is_assigned =
                matches!(stmt, Stmt::Moves(moves, _) if moves.iter().any(|&(phi, _)| phi == value));
            let line = match self.plan.forms[value.index()] {
                Form::PerThread => format!("var {name} = array<{ty}, {}>();", self.layout.turns),
                _ if is_assigned && !self.f.loose => {
                    self.undeclared.push(value);
                    continue;
                }
                _ if ty == "bool" => format!("var {name} = false;"),
                _ => format!("var {name}: {ty};"),
            };
            self.code.line(&line, span);
        }
    }

    fn name(&mut self, value: Value) -> String {
        let hint = self.f.name_of(value).map_or("t", |var| &self.f[var].name);
        self.value_names[value.index()]
            .get_or_insert_with(|| self.names.fresh(hint).into())
            .to_string()
    }

    /// How to read or assign a value that has a name. Outside the turns only uniform values are
    /// read, so the first thread's will do.
    pub(super) fn variable(&mut self, value: Value) -> String {
        let name = self.name(value);
        match self.plan.forms[value.index()] {
            Form::PerThread if self.in_turns => format!("{name}[turn]"),
            Form::PerThread => format!("{name}[0]"),
            _ => name,
        }
    }

    fn instruction(&mut self, value: Value) {
        let (inst, form) = (&self.f[value], self.plan.forms[value.index()]);
        if form == Form::Folded || (form == Form::Unused && !inst.op.has_effect()) {
            return;
        }
        let guard = match inst.op {
            Op::Write(_) | Op::Update(..) => Some(inst.args[1]),
            _ => None,
        };
        let line = match (inst.op, form) {
            (Op::Write(cell), _) => self.write(cell, inst.args[0], inst.args[2]),
            (_, Form::Let) => format!("let {} = {};", self.name(value), self.definition(value)),
            (_, Form::Unused) => match self.definition(value) {
                cast if cast.starts_with("bitcast") => format!("_ = {cast};"),
                call => format!("{call};"),
            },
            _ => format!("{} = {};", self.variable(value), self.definition(value)),
        };
        match guard.filter(|&guard| self.f.constant_of(guard) != Some(1)) {
            Some(guard) => {
                let line = format!("if {} {{ {line} }}", self.value(guard));
                self.code.line(&line, self.f.span_of(value));
            }
            None => self.code.line(&line, self.f.span_of(value)),
        }
    }

    /// Assigns a phi only once no other move still reads it. Moves that read each other's phis in a
    /// ring go through temporaries.
    fn moves(&mut self, moves: &[(Value, Value)], span: Span) {
        let mut pending: Vec<_> = (moves.iter())
            .filter(|&&(phi, _)| self.plan.forms[phi.index()] != Form::Unused)
            .map(|&(phi, source)| (phi, source, self.phis_read(source)))
            .collect();
        let mut readers = rustc_hash::FxHashMap::<Value, u32>::default();
        for (phi, _, read) in &mut pending {
            read.retain(|other| other != phi);
            read.iter().for_each(|&other| *readers.entry(other).or_default() += 1);
        }
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, pending.len()) > pending.len() {
            pending.retain(|(phi, source, read)| {
                if readers.get(phi).is_some_and(|&count| count > 0) {
                    return true;
                }
                read.iter().for_each(|&other| *readers.entry(other).or_default() -= 1);
                let is_folded = self.plan.forms[source.index()] == Form::Folded;
                let text = self.value(*source);
                self.assign(*phi, &text, if is_folded { self.f.span_of(*source) } else { span });
                false
            });
        }
        let mut copies = Vec::new();
        for (phi, source, _) in pending {
            let (copy, text) = (self.names.fresh("next"), self.value(source));
            self.code.line(&format!("let {copy} = {text};"), span);
            copies.push((phi, copy));
        }
        copies.into_iter().for_each(|(phi, copy)| self.assign(phi, &copy, span));
    }

    fn assign(&mut self, phi: Value, text: &str, span: Span) {
        let at = self.undeclared.iter().position(|&other| other == phi);
        let keyword = at.map(|at| self.undeclared.swap_remove(at)).map_or("", |_| "var ");
        let line = format!("{keyword}{} = {text};", self.variable(phi));
        self.code.line(&line, span);
    }

    fn phis_read(&self, value: Value) -> Vec<Value> {
        match self.plan.forms[value.index()] {
            Form::Folded => {
                self.f[value].args.iter().flat_map(|&arg| self.phis_read(arg)).collect()
            }
            _ => Vec::from_iter((self.f[value].op == Op::Phi).then_some(value)),
        }
    }
}
