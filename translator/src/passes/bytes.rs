//! Turns reads of bytes into reads of words, which are all that WGSL has. Bytes that a block reads
//! from within four of each other share two words, and are then picked out by constant shifts.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::access::{read_cell, read_part};
use crate::ir::{Binary, Cell, Function, Intrinsic, Op, StoreId, Unary, Value};

/// How many operations of an index are looked into.
const OPERATIONS: u32 = 24;

/// Values, each with its factor.
type Terms = SmallVec<[(Value, u32); 4]>;

/// Four neighbouring bytes, of which several are read.
struct Window {
    /// The place of the last that is read.
    last: u32,
    is_aligned: bool,
    word: Option<Value>,
}

/// The stores of these reads are never written, and reading past their ends is harmless.
pub fn read_bytes(f: &mut Function) {
    let mut groups = FxHashMap::<_, Vec<(i32, Value)>>::default();
    for block in f.block_ids() {
        for &value in &f[block].insts {
            let Some(store) = byte_store(f, value) else { continue };
            let (terms, constant) = linear(f, f[value].args[0]);
            groups.entry((block, store, terms)).or_default().push((constant as i32, value));
        }
    }
    if groups.is_empty() {
        return;
    }
    let (mut windows, mut places) = (Vec::new(), FxHashMap::default());
    for ((.., terms), mut reads) in groups {
        reads.sort_unstable();
        let mut rest = &reads[..];
        while let [(start, _), ..] = *rest {
            let near;
            (near, rest) = rest.split_at(rest.partition_point(|read| read.0.abs_diff(start) < 4));
            let last = near[near.len() - 1].0.abs_diff(start);
            if last > 0 {
                places.extend(
                    near.iter().map(|&(at, read)| (read, (windows.len(), at.abs_diff(start)))),
                );
                let is_aligned = start % 4 == 0 && terms.iter().all(|term| term.1 % 4 == 0);
                windows.push(Window { last, is_aligned, word: None });
            }
        }
    }
    f.rewrite(|f, value| {
        let read = byte_store(f, value).map(|store| {
            let index = f[value].args[0];
            let Some(&(window, place)) = places.get(&value) else {
                return read_part(f, store, 1, index);
            };
            let word = windows[window].word(f, store, index, place);
            let part = f.shr(word, 8 * place);
            f.and(part, 0xff)
        });
        read.into()
    });
}

impl Window {
    /// Reads it, unless that has been done. Its byte number `place` has this `index`.
    fn word(&mut self, f: &mut Function, store: StoreId, index: Value, place: u32) -> Value {
        *self.word.get_or_insert_with(|| {
            let word_of = |f: &mut Function, byte: Value| {
                let word = f.shr(byte, 2);
                read_cell(f, store, 4, word)
            };
            let first = f.sub(index, place);
            let low = word_of(f, first);
            if self.is_aligned {
                return low;
            }
            let last = f.add(first, self.last);
            let high = word_of(f, last);
            f.call(Intrinsic::FourBytes, &[low, high, first])
        })
    }
}

fn byte_store(f: &Function, value: Value) -> Option<StoreId> {
    match f[value].op {
        Op::Read(Cell { store, bytes: 1 }) => Some(store),
        _ => None,
    }
}

/// A `U32` as a wrapping sum of terms, in order, and a constant.
fn linear(f: &Function, value: Value) -> (Terms, u32) {
    let (mut terms, mut constant, mut budget) = (Terms::new(), 0u32, OPERATIONS);
    let mut pending = Terms::from_slice(&[(value, 1)]);
    while let Some((value, factor)) = pending.pop() {
        budget = budget.saturating_sub(1);
        let args = &f[value].args;
        let right = args.get(1).and_then(|&arg| f.constant_of(arg)).map(|bits| bits as u32);
        match (f[value].op, right, budget) {
            (Op::Const(bits), ..) => {
                constant = constant.wrapping_add(factor.wrapping_mul(bits as u32));
            }
            (Op::Binary(Binary::Add), _, 1..) => {
                pending.extend([(args[0], factor), (args[1], factor)])
            }
            (Op::Binary(Binary::Sub), _, 1..) => {
                pending.extend([(args[0], factor), (args[1], factor.wrapping_neg())]);
            }
            (Op::Binary(Binary::Mul), Some(by), 1..) => {
                pending.push((args[0], factor.wrapping_mul(by)))
            }
            (Op::Binary(Binary::Shl), Some(by), 1..) => {
                pending.push((args[0], factor.wrapping_shl(by)))
            }
            (Op::Unary(Unary::Not), _, 1..) => {
                constant = constant.wrapping_sub(factor);
                pending.push((args[0], factor.wrapping_neg()));
            }
            _ => match terms.iter_mut().find(|term| term.0 == value) {
                Some(term) => term.1 = term.1.wrapping_add(factor),
                None => terms.push((value, factor)),
            },
        }
    }
    terms.retain(|term| term.1 != 0);
    terms.sort_unstable();
    (terms, constant)
}
