//! Splits 64-bit integer operations into 32-bit ones, so that a half that nothing uses dies. What
//! is left of `U64` is a pair of words on its way to or from memory or the library.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Aliases, Args, Binary, Function, Intrinsic, Op, Ty, Unary, Value};

/// With `native`, sums and products of which both halves are used are left to the library.
pub fn split_wide(f: &mut Function, native: bool) {
    let whole = if native { used_whole(f) } else { FxHashSet::default() };
    split_phis(f);
    f.rewrite(|f, value| {
        let args = f[value].args;
        let is_wide = args.iter().any(|&arg| f.ty(arg) == Ty::U64);
        match f[value].op {
            Op::Binary(Binary::Add) if whole.contains(&value) => {
                Some(f.call(Intrinsic::Add64, &args))
            }
            Op::Binary(Binary::Sub) if whole.contains(&value) => {
                Some(f.call(Intrinsic::Sub64, &args))
            }
            Op::Binary(Binary::Mul) if is_wide => {
                Some(product(f, args[0], args[1], whole.contains(&value)))
            }
            Op::Binary(op) if is_wide => Some(wide(f, op, args[0], args[1])),
            Op::Binary(op) => lacking(f, op, args[0], args[1]),
            Op::Unary(Unary::Not) if is_wide => Some(by_words(f, |f, at| {
                let word = f.word(args[0], at);
                f.not(word)
            })),
            Op::Select if is_wide => Some(choose(f, args[0], args[1], args[2])),
            _ => None,
        }
        .into()
    });
    // Extensions are kept until here so that products can see them.
    f.rewrite(|f, value| {
        let extends = matches!(f[value].op, Op::Unary(Unary::ZeroExtend | Unary::SignExtend));
        extends.then(|| by_words(f, |f, at| f.word(value, at))).into()
    });
}

/// The 64-bit values whose high word is used.
fn used_whole(f: &Function) -> FxHashSet<Value> {
    use Binary::*;
    // The low word of these depends on the operands' low words alone.
    let is_upward = |op: Op| {
        matches!(op, Op::Binary(Add | Sub | Mul | And | Or | Xor | Shl))
            || matches!(op, Op::Unary(Unary::Not) | Op::Select | Op::Word(0))
    };
    let sources = f.phi_sources();
    let users = f.placed().filter(|&value| !is_upward(f[value].op));
    let mut pending: Vec<_> = users.flat_map(|value| &f[value].args).copied().collect();
    let mut whole = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if f.ty(value) == Ty::U64 && whole.insert(value) {
            pending.extend(f[value].args.iter().chain(sources.of(value)));
        }
    }
    whole
}

fn split_phis(f: &mut Function) {
    let mut halves = FxHashMap::<Value, Args>::default();
    let mut aliases = Aliases::default();
    for block in f.block_ids() {
        let mut packs = Vec::new();
        for phi in std::mem::take(&mut f[block].phis) {
            if f.ty(phi) != Ty::U64 {
                f[block].phis.push(phi);
                continue;
            }
            f.span = f.span_of(phi);
            let words: Args = (0..2).map(|_| f.create(Op::Phi, Ty::U32, &[])).collect();
            words.iter().for_each(|&word| f.offer_name(word, f.name_of(phi)));
            f[block].phis.extend_from_slice(&words);
            packs.push(f.create(Op::Pack, Ty::U64, &words));
            aliases.insert(phi, packs[packs.len() - 1]);
            halves.insert(phi, words);
        }
        f[block].insts.insert_from_slice(0, &packs);
    }
    f.apply(&aliases);
    f.convert_moves(|phi| halves.get(&phi).cloned(), Function::words);
}

fn by_words(f: &mut Function, mut word: impl FnMut(&mut Function, u32) -> Value) -> Value {
    let words = [word(f, 0), word(f, 1)];
    f.pack(&words)
}

fn choose(f: &mut Function, condition: Value, yes: Value, no: Value) -> Value {
    by_words(f, |f, at| {
        let (yes, no) = (f.word(yes, at), f.word(no, at));
        f.select(condition, yes, no)
    })
}

/// The 32-bit operations that WGSL lacks, or that some drivers get wrong for negative operands.
fn lacking(f: &mut Function, op: Binary, a: Value, b: Value) -> Option<Value> {
    let name = match op {
        Binary::MulHiU => Intrinsic::MulWide,
        Binary::MulHiS => Intrinsic::MulWideSigned,
        Binary::RemS => return Some(f.call(Intrinsic::RemainderSigned, &[a, b])),
        _ => return None,
    };
    let product = f.call(name, &[a, b]);
    Some(f.high(product))
}

fn wide(f: &mut Function, op: Binary, a: Value, b: Value) -> Value {
    use Binary::*;
    if op.shifts() {
        return shift(f, op, a, b);
    }
    let [al, ah, bl, bh] = [f.low(a), f.high(a), f.low(b), f.high(b)];
    match op {
        And | Or | Xor => by_words(f, |f, at| {
            let (a, b) = (f.word(a, at), f.word(b, at));
            f.binary(op, a, b)
        }),
        Add | Sub => {
            let (low, high) = (f.binary(op, al, bl), f.binary(op, ah, bh));
            let carried = if op == Add { f.lt(low, bl) } else { f.lt(al, bl) };
            let carry = f.select(carried, 1, 0);
            let high = f.binary(op, high, carry);
            f.pack(&[low, high])
        }
        Mul => product(f, a, b, false),
        MulHiU => f.call(Intrinsic::MulHigh64, &[a, b]),
        MulHiS => f.call(Intrinsic::MulHigh64Signed, &[a, b]),
        DivU | DivS | RemU | RemS => {
            let name = if matches!(op, DivU | RemU) {
                Intrinsic::LongDivide64
            } else {
                Intrinsic::LongDivide64Signed
            };
            let both = f.call(name, &[a, b]);
            by_words(f, |f, at| f.word(both, at + if matches!(op, DivU | DivS) { 0 } else { 2 }))
        }
        MinU | MinS | MaxU | MaxS => {
            let less = wide(f, if matches!(op, MinU | MaxU) { LtU } else { LtS }, a, b);
            if matches!(op, MinU | MinS) { choose(f, less, a, b) } else { choose(f, less, b, a) }
        }
        Eq | Ne => {
            let (low, high) = (f.binary(op, al, bl), f.binary(op, ah, bh));
            f.binary(if op == Eq { And } else { Or }, low, high)
        }
        LtU | LeU | LtS | LeS => {
            let low = f.binary(if matches!(op, LtU | LtS) { LtU } else { LeU }, al, bl);
            let high = f.binary(if matches!(op, LtU | LeU) { LtU } else { LtS }, ah, bh);
            let tied = f.eq(ah, bh);
            f.select(tied, low, high)
        }
        Shl | ShrU | ShrS => shift(f, op, a, b),
    }
}

fn product(f: &mut Function, a: Value, b: Value, is_used_whole: bool) -> Value {
    if let Some(power) = f.constant_of(b).filter(|factor| factor.is_power_of_two()) {
        let count = f.u32(power.ilog2());
        return shift(f, Binary::Shl, a, count);
    }
    let is_short = |f: &Function, value: Value| {
        f.unary_of(value, Unary::SignExtend).is_some()
            || f.constant_of(value).is_some_and(|bits| i32::try_from(bits as i64).is_ok())
    };
    let [al, ah, bl, bh] = [f.low(a), f.high(a), f.low(b), f.high(b)];
    let whole = if [ah, bh].iter().all(|&high| f.constant_of(high) == Some(0)) {
        f.call(Intrinsic::MulWide, &[al, bl])
    } else if is_short(f, a) && is_short(f, b) {
        f.call(Intrinsic::MulWideSigned, &[al, bl])
    } else {
        f.call(Intrinsic::Mul64, &[a, b])
    };
    if is_used_whole {
        return whole;
    }
    // The low word is computed apart, so that the call dies with the high one.
    let words = [f.mul(al, bl), f.high(whole)];
    f.pack(&words)
}

fn shift(f: &mut Function, op: Binary, a: Value, count: Value) -> Value {
    let Some(count) = f.constant_of(count).map(|count| count as u32 % 64) else {
        let name = match op {
            Binary::Shl => Intrinsic::Shl64,
            Binary::ShrU => Intrinsic::Shr64,
            _ => Intrinsic::Shr64Signed,
        };
        return f.call(name, &[a, count]);
    };
    let (low, high) = (f.low(a), f.high(a));
    // `kept` loses bits at the end that it is shifted to, and takes in those of `given`.
    let (given, kept) = if op == Binary::Shl { (low, high) } else { (high, low) };
    let (along, against) =
        if op == Binary::Shl { (Binary::Shl, Binary::ShrU) } else { (Binary::ShrU, Binary::Shl) };
    let (given, kept) = match count {
        0 => (given, kept),
        1..32 => {
            let (moved, taken) =
                (f.binary(along, kept, count), f.binary(against, given, 32 - count));
            (f.binary(op, given, count), f.or(moved, taken))
        }
        _ => {
            let fill = if op == Binary::ShrS { f.sar(given, 31) } else { f.u32(0) };
            (fill, f.binary(op, given, count - 32))
        }
    };
    f.pack(&if op == Binary::Shl { [given, kept] } else { [kept, given] })
}
