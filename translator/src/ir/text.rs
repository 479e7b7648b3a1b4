//! The IR's text form, for tests and debugging.

use std::fmt::{self, Display, Formatter};

use super::{Edge, End, Function, Ieee, Input, Op, Ty, Value};
use crate::Uniform;

impl Function {
    fn show(&self, value: Value) -> String {
        match self[value].op {
            Op::Const(bits) if self.ty(value) == Ty::Bool => (bits == 1).to_string(),
            Op::Const(bits @ ..4096) => bits.to_string(),
            Op::Const(bits) => format!("{bits:#x}"),
            Op::Input(Input::Uniform(Uniform::Argument { parameter, word })) => {
                format!("arg{parameter}.{word}")
            }
            Op::Input(Input::Uniform(uniform)) => format!("{uniform:?}"),
            Op::Input(input) => format!("{input:?}"),
            Op::Base(region) => format!("&{}", self[region].name),
            _ => format!("v{}", value.0),
        }
    }

    fn show_edge(&self, edge: &Edge) -> String {
        let moves = edge.moves.iter().map(|&(to, from)| format!("v{} = {}", to.0, self.show(from)));
        format!("b{}({})", edge.to.0, moves.collect::<Vec<_>>().join(", "))
    }

    fn show_op(&self, op: Op) -> String {
        match op {
            Op::Unary(op) => format!("{op:?}"),
            Op::Binary(op) => format!("{op:?}"),
            Op::Float(op) => format!("Float{op:?}"),
            Op::Ieee(Ieee::Float(op)) => format!("Ieee{op:?}"),
            Op::Ieee(op) => format!("Ieee{op:?}"),
            Op::Call(name) | Op::Effect(name) | Op::Collective(name) => name.name().to_owned(),
            Op::Builtin(name) => name.name().to_owned(),
            Op::Get(var) => format!("Get {}", self[var].name),
            Op::Set(var) => format!("Set {}", self[var].name),
            Op::Load(access) => format!("Load{}", access.bytes),
            Op::Store(access) => format!("Store{}", access.bytes),
            Op::Atomic(access, op) => format!("Atomic{} {op:?}", access.bytes),
            Op::Update(cell, op) => {
                format!("Update{} {op:?} {}", cell.bytes, self[cell.store].name)
            }
            Op::Sync(sync) => format!("Sync {sync:?}"),
            Op::Read(cell) => format!("Read{} {}", cell.bytes, self[cell.store].name),
            Op::Write(cell) => format!("Write{} {}", cell.bytes, self[cell.store].name),
            _ => format!("{op:?}"),
        }
    }
}

impl Display for Function {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for (index, block) in self.blocks.iter().enumerate() {
            let phis = block.phis.iter().map(|&phi| format!("v{}: {:?}", phi.0, self.ty(phi)));
            let note = if block.bound.is_some() { " bounded" } else { "" };
            writeln!(out, "b{index}({}):{note}", phis.collect::<Vec<_>>().join(", "))?;
            for &value in &block.insts {
                let inst = &self[value];
                let args: Vec<_> = inst.args.iter().map(|&arg| self.show(arg)).collect();
                let call = format!("{}({})", self.show_op(inst.op), args.join(", "));
                match inst.ty {
                    Ty::Unit => writeln!(out, "    {call}")?,
                    ty => writeln!(out, "    v{}: {ty:?} = {call}", value.0)?,
                }
            }
            match &block.end {
                End::Exit => writeln!(out, "    exit")?,
                End::Jump(edge) => writeln!(out, "    jump {}", self.show_edge(edge))?,
                End::Branch(condition, edges) => {
                    let [yes, no] = edges.each_ref().map(|edge| self.show_edge(edge));
                    writeln!(out, "    if {} {yes} else {no}", self.show(*condition))?;
                }
            }
        }
        Ok(())
    }
}
