//! Gathers neighbouring checks behind one test, so that recording a fault costs nothing until there
//! is one. Of indices that differ by constants, the test looks only at the least and the greatest.

use smallvec::SmallVec;

use super::{If, Stmt};
use crate::ir::{Binary, Function, Intrinsic, Op, Ty, Value};

/// Each check keeps its index in a register until the test.
const MOST_GATHERED: usize = 16;

pub fn gather_checks(f: &mut Function, body: &mut Vec<Stmt>) {
    let mut checks = Vec::new();
    for mut stmt in std::mem::replace(body, Vec::with_capacity(body.len())) {
        match stmt {
            Stmt::Inst(value) if f[value].op == Op::Check => checks.push(value),
            Stmt::Inst(value) if !matches!(f[value].op, Op::Effect(Intrinsic::Runaway)) => {
                body.push(stmt)
            }
            _ => {
                flush(f, &mut checks, body);
                stmt.bodies_mut().for_each(|inner| gather_checks(f, inner));
                body.push(stmt);
            }
        }
        if checks.len() == MOST_GATHERED {
            flush(f, &mut checks, body);
        }
    }
    flush(f, &mut checks, body);
}

/// For `index + offset < count`, the index and the count, and the offset if it is small.
fn bound(f: &Function, fine: Value) -> Option<((Value, Value), i16)> {
    let (index, count) = f.binary_of(fine, Binary::LtU)?;
    let (index, offset) = f.with_constant(index, Binary::Add).unwrap_or((index, 0));
    Some(((index, count), i16::try_from(offset as i32).ok()?))
}

fn flush(f: &mut Function, checks: &mut Vec<Value>, body: &mut Vec<Stmt>) {
    if checks.len() < 2 {
        return body.extend(checks.drain(..).map(Stmt::Inst));
    }
    let mut tests: SmallVec<[Value; 16]> = checks.iter().map(|&check| f[check].args[0]).collect();
    let bounds: Vec<_> = tests.iter().filter_map(|&fine| bound(f, fine)).collect();
    tests.retain(|fine| {
        bound(f, *fine).is_none_or(|(key, offset)| {
            let others = || bounds.iter().filter(|other| other.0 == key).map(|other| other.1);
            !(others().any(|other| other < offset) && others().any(|other| other > offset))
        })
    });
    f.span = f.span_of(checks[0]);
    let mut all = tests[0];
    for &fine in &tests[1..] {
        all = f.create(Op::Binary(Binary::And), Ty::Bool, &[all, fine]);
        body.push(Stmt::Inst(all));
    }
    // The comparisons are made again here, so that those which the test skips are made only here.
    let mut yes = Vec::new();
    for check in checks.drain(..) {
        let fine = f[f[check].args[0]];
        if fine.op == Op::Binary(Binary::LtU) {
            f[check].args[0] = f.create(fine.op, Ty::Bool, &fine.args);
            yes.push(Stmt::Inst(f[check].args[0]));
        }
        yes.push(Stmt::Inst(check));
    }
    body.push(Stmt::If(Box::new(If {
        condition: all,
        negated: true,
        yes,
        no: Vec::new(),
        span: f.span,
    })));
}
