//! Makes a block's many calls of one soft-float routine share a single call, in a loop.
//!
//! Drivers inline every call, and take minutes over a few hundred copies of a soft `fma`. Each
//! iteration of the loop makes the call, then runs the code that followed it, which sets the next one's
//! operands. Leaves the function loose if it changes anything.

use smallvec::smallvec;

use crate::ir::{Args, Block, Edge, Function, Intrinsic, Moves, Op, Operands, Ty, Value};

/// The routines worth sharing, and roughly how many operations each is.
const SIZES: [(Intrinsic, usize); 16] = [
    (Intrinsic::F64Fma, 400),
    (Intrinsic::F64Mul, 250),
    (Intrinsic::F64Add, 150),
    (Intrinsic::F64Div, 350),
    (Intrinsic::F64Sqrt, 250),
    (Intrinsic::FloatFma, 180),
    (Intrinsic::FloatMul, 100),
    (Intrinsic::FloatAdd, 70),
    (Intrinsic::FloatDiv, 100),
    (Intrinsic::FloatSqrt, 80),
    (Intrinsic::IeeeFmaUnfused, 240),
    (Intrinsic::IeeeMulUnfused, 110),
    (Intrinsic::IeeeFma, 80),
    (Intrinsic::FmaWatched, 50),
    (Intrinsic::Divide, 120),
    (Intrinsic::DeviceDivide, 110),
];

/// Kernels with fewer operations than this in such calls compile soon, and run faster as they are.
const AFFORDABLE: usize = 6000;

/// Software drivers pay for every step of a loop on each of its iterations.
const MOST_STEPS: usize = 40;

/// The library's number for rounding downward.
const DOWNWARD: u64 = 2;

pub fn share_calls(f: &mut Function) {
    if f.placed().map(|value| size(f[value].op)).sum::<usize>() < AFFORDABLE {
        return;
    }
    for routine in [
        Intrinsic::F64Fma,
        Intrinsic::F64Div,
        Intrinsic::F64Sqrt,
        Intrinsic::FloatFma,
        Intrinsic::FloatDiv,
        Intrinsic::FloatSqrt,
        Intrinsic::IeeeFmaUnfused,
        Intrinsic::IeeeMulUnfused,
        Intrinsic::IeeeFma,
        Intrinsic::FmaWatched,
        Intrinsic::Divide,
        Intrinsic::DeviceDivide,
    ] {
        for mut block in f.block_ids() {
            while let Some(calls) = first_run(f, block, routine) {
                block = share(f, block, routine, &calls);
            }
        }
    }
}

pub fn is_large(op: Op) -> bool {
    size(op) > 0
}

fn size(op: Op) -> usize {
    SIZES.iter().find(|&&(name, _)| op == Op::Call(name)).map_or(0, |&(_, size)| size)
}

fn can_stand_for(routine: Intrinsic, op: Op) -> bool {
    op == Op::Call(routine)
        || matches!(
            (routine, op),
            (Intrinsic::F64Fma, Op::Call(Intrinsic::F64Add | Intrinsic::F64Mul))
                | (Intrinsic::FloatFma, Op::Call(Intrinsic::FloatAdd | Intrinsic::FloatMul))
        )
}

/// The first calls in `block` that are worth replacing with one of `routine`.
fn first_run(f: &Function, block: Block, routine: Intrinsic) -> Option<Vec<Value>> {
    // What all invocations must do together stays out of the loop.
    let divides = |&value: &Value| match f[value].op {
        Op::Effect(Intrinsic::WatchTerm | Intrinsic::WatchFactor | Intrinsic::NoteZeroDivisor) => {
            false
        }
        op => matches!(op, Op::Collective(_) | Op::Effect(_)),
    };
    f[block].insts.split(divides).find_map(|insts| {
        let calls = insts.iter().copied().filter(|&value| can_stand_for(routine, f[value].op));
        let calls: Vec<_> = calls.take(MOST_STEPS).collect();
        let total: usize = calls.iter().map(|&call| size(f[call].op)).sum();
        (2 * total >= 3 * size(Op::Call(routine))).then_some(calls)
    })
}

/// The operands with which the shared routine gives what `call` does: a sum is `a * 1 + b`, and a
/// product `a * b + 0`, with the zero that changes no sign.
fn operands(f: &mut Function, call: Value) -> Args {
    let (mut args, ty) = (Args::from_slice(&f[call].args), f.ty(call));
    let constant = |at: usize| args.get(at).and_then(|&arg| f.constant_of(arg)).unwrap_or(0);
    let (exponent_bits, fraction_bits) =
        if ty == Ty::U64 { (11, 52) } else { (constant(2) / 100, constant(2) % 100) };
    let rounds_down = constant(args.len() - 1) == DOWNWARD;
    match f[call].op {
        Op::Call(Intrinsic::F64Add | Intrinsic::FloatAdd) => {
            args.insert(1, f.constant(ty, ((1 << (exponent_bits - 1)) - 1) << fraction_bits));
        }
        Op::Call(Intrinsic::F64Mul | Intrinsic::FloatMul) => {
            let sign = u64::from(!rounds_down) << (exponent_bits + fraction_bits);
            args.insert(2, f.constant(ty, sign));
        }
        _ => {}
    }
    args
}

/// Gives the block that holds what came after the last of `calls`.
fn share(f: &mut Function, block: Block, routine: Intrinsic, calls: &[Value]) -> Block {
    f.loose = true;
    f.span = f.span_of(calls[0]);
    let lists: Vec<Args> = calls.iter().map(|&call| operands(f, call)).collect();
    // A format or mode that all the calls have stays a constant, for the driver to fold.
    let shared = lists[0].iter().enumerate().map(|(at, &first)| {
        let is_fixed = f[first].op.is_leaf() && lists.iter().all(|list| list[at] == first);
        if is_fixed { first } else { f.variable("operand", f.ty(first)) }
    });
    let shared: Args = shared.collect();
    let (head, step) = (f.block(), f.variable("step", Ty::U32));
    f[head].bound = Some(calls.len().min(32) as u32);
    f.cursor = head;
    let result = f.call(routine, &shared);

    let insts = std::mem::take(&mut f[block].insts);
    let (end, end_span) = (std::mem::take(&mut f[block].end), f[block].span);
    let mut resumes = Vec::new();
    f.cursor = block;
    for value in insts {
        let number = resumes.len();
        if calls.get(number) != Some(&value) {
            f.blocks[f.cursor.index()].insts.push(value);
            continue;
        }
        f.span = f.span_of(value);
        let pairs = shared.iter().copied().zip(lists[number].iter().copied());
        let mut moves: Moves = pairs.filter(|(variable, operand)| variable != operand).collect();
        moves.push((step, f.u32(number as u32)));
        f.jump(Edge { to: head, moves });
        f.cursor = f.block();
        (f[value].op, f[value].args) = (Op::Phi, Operands::NONE);
        resumes.push(Edge { to: f.cursor, moves: smallvec![(value, result)] });
    }
    let rest = f.cursor;
    (f[rest].end, f[rest].span) = (end, end_span);
    f.cursor = head;
    f.switch(step, resumes);
    rest
}
