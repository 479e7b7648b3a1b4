//! Gives f32 operations IEEE 754's subnormal numbers, on a device that flushes them to zero.
//!
//! An [`Op::Ieee`] becomes the device's own operation where its operands' [`bounds`] show that no
//! subnormal can matter. For the others there are two ways, and the cheaper is taken:
//!
//! - A careful shader calls library functions, which test their operands and mend the result. Whole
//!   [`stretches`] of them are first tried the device's way.
//! - A watching shader uses the device's operations all the same, and [`watch`]es enough values to
//!   know the bounds. If one is tiny, the host runs the launch again with the careful shader.

mod bounds;
mod rerun;
mod rules;
mod stretches;
mod watch;

use rustc_hash::FxHashSet;

use crate::analysis::{Cfg, Loops};
use crate::ir::{AtomicOp, Edit, Float, Function, Home, Ieee, Intrinsic, Op, Unary, Value};
use crate::{Math, Request, Resource, Subnormals};
use bounds::Known;
use rules::Rule;
use watch::Watches;

/// Costs are rough counts of a GPU's operations.
const WATCH_COST: u64 = 2;
/// For each word that a kernel writes, where undoing a launch takes a copy.
const COPY_COST: u64 = 40;
/// How many times a loop is taken to run.
const TRIPS: u64 = 16;

const F32_FORMAT: u32 = 823;

pub fn keep_subnormals(f: &mut Function, request: &Request) -> Subnormals {
    mend_shared_atomics(f, request);
    let operations = Vec::from_iter(f.placed().filter(|&value| matches!(f[value].op, Op::Ieee(_))));
    if operations.is_empty() {
        return Subnormals::Kept;
    }
    let fused = request.target.floats.fused_fma;
    let cfg = Cfg::new(f);
    let mut known = Known::new(f, &cfg, |_| false);
    let is_safe =
        |value: Value, known: &Known| Rule::of(f, value, fused).holds(known.operands(f, value));
    // With no fused `fma`, an overflow needs care too.
    let needs_care = |&value: &Value| {
        !is_safe(value, &known) || (!fused && f[value].op == Op::Ieee(Ieee::Float(Float::Fma)))
    };
    let mut careful: FxHashSet<_> = operations.iter().copied().filter(needs_care).collect();
    // Beside an `fma` that is built from parts, the tests cost little.
    let stretches = if fused { stretches::find(f, &mut known, &careful) } else { Vec::new() };

    let may_watch = request.options.may_rerun && !careful.is_empty();
    if let Some(watches) = may_watch.then(|| Watches::choose(f, &cfg, fused)).flatten() {
        let weights = weights(f, &cfg);
        let care = |values: &FxHashSet<Value>| -> u64 {
            values.iter().map(|&value| care_cost(f[value].op, fused) * weights[value.index()]).sum()
        };
        let needs_undo = !rerun::overwrites_own_results(f);
        let words = |value: Value| match f[value].op {
            Op::Write(cell) | Op::Update(cell, _) if is_buffer(&f[cell.store].home) => {
                u64::from(cell.bytes).div_ceil(4) * weights[value.index()]
            }
            _ => 0,
        };
        let copying = if needs_undo { COPY_COST * f.placed().map(words).sum::<u64>() } else { 0 };
        let watching: u64 = watches.values().map(|value| WATCH_COST * weights[value.index()]).sum();
        let saving: u64 = stretches.iter().map(|it| it.saving * weights[it.first().index()]).sum();
        if watching + copying + care(&watches.careful) < care(&careful) - saving {
            watches.insert(f);
            replace(f, &watches.careful, fused);
            return Subnormals::Watched { needs_undo };
        }
    }
    stretches::insert(f, &stretches, &mut careful);
    replace(f, &careful, fused);
    Subnormals::Kept
}

fn is_buffer(home: &Home) -> bool {
    matches!(home, Home::Binding(Resource::Allocation(_) | Resource::Heap(_)))
}

/// NVIDIA's atomic sums flush in global memory alone, and a generic address tells only now.
fn mend_shared_atomics(f: &mut Function, request: &Request) {
    for value in Vec::from_iter(f.placed()) {
        let Op::Update(cell, AtomicOp::AddF32(sum) | AtomicOp::Combine(sum)) = f[value].op else {
            continue;
        };
        let keeping = match sum {
            _ if is_buffer(&f[cell.store].home) || request.options.math == Math::Fast => continue,
            Intrinsic::AtomicAddF32Flushing => Intrinsic::AtomicAddF32,
            Intrinsic::AtomicAddF32Native | Intrinsic::AtomicAddF32NativeFlushing => {
                Intrinsic::AtomicAddF32Ieee
            }
            _ => continue,
        };
        f[value].op = Op::Update(cell, AtomicOp::Combine(keeping));
    }
}

/// How often each value is made, in a guess from the depth of its loops.
fn weights(f: &Function, cfg: &Cfg) -> Vec<u64> {
    const DEEPEST: usize = 6;
    let loops = Loops::new(f, cfg);
    let mut weights = vec![1; f.insts.len()];
    for &block in &cfg.order {
        let weight = TRIPS.pow(loops.around(block).take(DEEPEST).count() as u32);
        f[block].insts.iter().for_each(|value| weights[value.index()] = weight);
    }
    weights
}

fn care_cost(op: Op, fused: bool) -> u64 {
    let Op::Ieee(op) = op else { return 0 };
    match op {
        Ieee::Float(Float::Neg) | Ieee::Abs => 0,
        Ieee::Float(Float::Add { .. } | Float::Sub { .. }) | Ieee::Floor | Ieee::Ceil => 3,
        Ieee::Float(Float::Fma) if fused => 12,
        Ieee::Float(Float::Fma) => 20,
        Ieee::Float(_) | Ieee::Min | Ieee::Max | Ieee::Log2 | Ieee::InverseSqrt => 6,
    }
}

fn replace(f: &mut Function, careful: &FxHashSet<Value>, fused: bool) {
    f.rewrite(|f, value| {
        let Op::Ieee(op) = f[value].op else { return Edit::Keep };
        let args = f[value].args;
        Edit::Replace(match op {
            _ if careful.contains(&value) => with_care(f, op, &args, fused),
            Ieee::Float(Float::Fma) if !fused => f.call(Intrinsic::FmaWatched, &args),
            _ => f.on_device(op, &args),
        })
    });
}

fn with_care(f: &mut Function, op: Ieee, args: &[Value], fused: bool) -> Value {
    let function = match op {
        Ieee::Float(Float::Add { .. }) => Intrinsic::IeeeAdd,
        Ieee::Float(Float::Sub { .. }) => Intrinsic::IeeeSub,
        Ieee::Float(Float::Mul { .. }) if fused => Intrinsic::IeeeMul,
        Ieee::Float(Float::Mul { .. }) => Intrinsic::IeeeMulUnfused,
        Ieee::Float(Float::Fma) if fused => Intrinsic::IeeeFma,
        Ieee::Float(Float::Fma) => Intrinsic::IeeeFmaUnfused,
        Ieee::Float(Float::Div) => Intrinsic::DeviceDivide,
        Ieee::Float(Float::Eq) => return compare(f, Intrinsic::FloatEqual, args),
        Ieee::Float(Float::Lt) => return compare(f, Intrinsic::FloatLess, args),
        Ieee::Float(Float::Le) => return compare(f, Intrinsic::FloatAtMost, args),
        Ieee::Float(Float::Neg) | Ieee::Abs => {
            let bits = f.unary(Unary::ToBits, args[0]);
            let bits = if op == Ieee::Abs { f.and(bits, !0 >> 1) } else { f.xor(bits, 1 << 31) };
            return f.unary(Unary::ToFloat, bits);
        }
        Ieee::Min => Intrinsic::Fmin,
        Ieee::Max => Intrinsic::Fmax,
        Ieee::Floor => Intrinsic::IeeeFloor,
        Ieee::Ceil => Intrinsic::IeeeCeil,
        Ieee::Log2 => Intrinsic::IeeeLog2,
        Ieee::InverseSqrt => Intrinsic::IeeeInverseSqrt,
    };
    f.call(function, args)
}

fn compare(f: &mut Function, function: Intrinsic, args: &[Value]) -> Value {
    // A driver that saw them as floats could compare them as such after all.
    let [a, b] = [args[0], args[1]].map(|arg| {
        let hidden =
            if f.constant_of(arg).is_some() { arg } else { f.call(Intrinsic::Keep, &[arg]) };
        f.unary(Unary::ToBits, hidden)
    });
    let format = f.u32(F32_FORMAT);
    f.call(function, &[a, b, format])
}
