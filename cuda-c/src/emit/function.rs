//! A function's heading, declarations and line information.

use index_vec::{IndexVec, index_vec};

use ptxplay_source::Span;

use super::instruction::Printer;
use super::legalise::legalise;
use super::names::{CLASSES, Names, class, suffix};
use super::variable::storage;
use super::{Listing, Writer};
use crate::error::Result;
use crate::ir::{Code, FunctionId, Marker, Op, Reg, Symbol, Ty};

impl Writer<'_> {
    /// The heading, and the names of the parameters.
    pub(super) fn heading(&self, id: FunctionId, names: &mut Names) -> (String, Vec<String>) {
        let (function, symbol) =
            (&self.module.functions[&id], &self.symbols[&Symbol::Function(id)]);
        let kernel = function.is_kernel;
        let (mut own, mut list) = (Vec::new(), Vec::new());
        for parameter in &function.parameters {
            let name = parameter.name.as_deref().map_or("unnamed", |name| {
                match name.trim_start_matches('_') {
                    plain if plain.starts_with(char::is_alphabetic) => plain,
                    _ => name,
                }
            });
            let name = names.fresh(name);
            let declared = match parameter.shape.scalar() {
                None if kernel => storage(&name, &parameter.shape, parameter.align),
                Some(ty) if kernel && ty.is_float() => format!(".{} {name}", suffix(ty)),
                Some(ty) if kernel => format!(".u{} {name}", 8 * ty.size()),
                ty => format!(".b{} {name}", 8 * ty.unwrap_or(Ty::U64).passed().size()),
            };
            list.push(format!(".param {declared}"));
            own.push(name);
        }
        let heading = match function.result {
            _ if kernel && list.is_empty() => format!(".visible .entry {symbol}()"),
            _ if kernel => format!(".visible .entry {symbol}(\n    {}\n)", list.join(",\n    ")),
            Some(ty) => {
                format!(
                    ".func (.param .b{} $value) {symbol}({})",
                    8 * ty.passed().size(),
                    list.join(", ")
                )
            }
            None => format!(".func {symbol}({})", list.join(", ")),
        };
        (heading, own)
    }

    pub(super) fn function(&self, id: FunctionId, mut code: Code, out: &mut Listing) -> Result<()> {
        let function = &self.module.functions[&id];
        let spaces = legalise(self.module, function, &mut code);
        let mut names = Names::within(&self.names);
        reserve_asm_names(&code, &mut names);
        let (heading, parameters) = self.heading(id, &mut names);
        out.line(function.span, &format!("\n{heading}"));
        if let Some(threads) = function.most_threads.filter(|_| function.is_kernel) {
            out.line(function.span, &format!(".maxntid {threads}, 1, 1"));
        }
        out.line(function.span, "{");

        let (registers, declarations) = name_registers(&code, &mut names);
        declarations.iter().for_each(|line| out.line(function.span, line));
        let mut slots = index_vec![String::new(); code.slots.len()];
        for symbol in code.symbols() {
            if let Symbol::Slot(id) = symbol
                && slots[id].is_empty()
            {
                let slot = &code.slots[id];
                slots[id] = names.fresh(slot.name.as_deref().unwrap_or("$temporary"));
                let storage = storage(&slots[id], &slot.shape, slot.align);
                out.line(function.span, &format!("    .local {storage};"));
            }
        }
        let mut labels = index_vec![String::new(); code.labels.len()];
        for inst in &code.insts {
            if let Op::Label(label) = inst.op {
                labels[label] = names.fresh(&format!("${}", code.labels[label]));
            }
        }

        let printer = Printer {
            symbols: &self.symbols,
            code: &code,
            spaces,
            registers,
            slots,
            labels,
            parameters,
        };
        let mut shown = None;
        for inst in &code.insts {
            if let Op::Label(label) = inst.op {
                out.line(inst.span, &format!("\n{}:", printer.labels[label]));
                shown = None;
                continue;
            }
            let Span { file, line, .. } = inst.span;
            let is_placed =
                matches!(inst.marker(), None | Some(Marker::Index { .. } | Marker::Dangling(_)));
            if shown != Some((file, line)) && line != 0 && is_placed {
                let gap = if out.text.ends_with(":\n") { "" } else { "\n" };
                shown = Some((file, line));
                let start =
                    self.lines[file.0 as usize].get(line as usize - 1).copied().unwrap_or(0);
                let column = inst.span.start.saturating_sub(start) + 1;
                out.line(inst.span, &format!("{gap}    .loc {} {line} {column}", file.0 + 1));
            }
            let blamed = if inst.span.line == 0 { function.first_use } else { inst.span };
            printer.print(inst, blamed)?.iter().for_each(|text| out.line(blamed, text));
        }
        out.line(function.span, "}");
        Ok(())
    }
}

/// Inline PTX may declare names of its own, which must not capture our operands.
fn reserve_asm_names(code: &Code, names: &mut Names) {
    for inst in &code.insts {
        if let Op::Asm(asm) = &inst.op
            && (asm.text.contains(['{', ':']) || asm.text.contains(".reg"))
        {
            for word in
                asm.text.split(|c: char| !(c.is_ascii_alphanumeric() || matches!(c, '_' | '$')))
            {
                names.reserve(word);
                names.reserve(&format!("%{word}"));
            }
        }
    }
}

/// Each register's name, and the lines that declare them.
fn name_registers(code: &Code, names: &mut Names) -> (IndexVec<Reg, String>, Vec<String>) {
    let mut registers = index_vec![String::new(); code.registers.len()];
    let (mut counts, mut named) = ([0; CLASSES.len()], CLASSES.map(|_| Vec::new()));
    for reg in code.insts.iter().flat_map(|inst| inst.reads().chain(inst.outs.iter().copied())) {
        if !registers[reg].is_empty() {
            continue;
        }
        let class = class(code.registers[reg].ty);
        if let Some(name) = code.registers[reg].name.as_ref().filter(|name| !name.starts_with('$'))
        {
            registers[reg] =
                names.fresh(&format!("%{name}").replace(['.', '['], "_").replace(']', ""));
            named[class].push(registers[reg].clone());
        }
        while registers[reg].is_empty() {
            counts[class] += 1;
            let name = format!("%{}{}", CLASSES[class].0, counts[class]);
            if !names.is_taken(&name) {
                registers[reg] = name;
            }
        }
    }
    let mut lines = Vec::new();
    for (((prefix, ty), count), named) in CLASSES.iter().zip(counts).zip(named) {
        lines.extend((count > 0).then(|| format!("    .reg .{ty} %{prefix}<{}>;", count + 1)));
        lines.extend(named.chunks(8).map(|row| format!("    .reg .{ty} {};", row.join(", "))));
    }
    (registers, lines)
}
