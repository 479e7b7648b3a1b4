//! Steers round faults in drivers' compilers.

use crate::Uniform;
use crate::ir::{Binary, Edit, Function, Op, Value};

/// NVIDIA's Vulkan compiler (580) moves a negation through a right shift when it fuses the shift
/// with a sum, so `(-x >> 30) + y` comes out wrong. The negation is made one that it cannot see.
pub fn hide_negations(f: &mut Function) {
    let negated = |f: &Function, value: Value| match f.binary_of(value, Binary::Sub) {
        Some((zero, x)) => (f.constant_of(zero) == Some(0)).then_some(x),
        None => {
            f.with_constant(value, Binary::Mul).filter(|&(_, c)| c as i32 == -1).map(|(x, _)| x)
        }
    };
    f.rewrite(|f, value| {
        if let Op::Binary(Binary::ShrU | Binary::ShrS) = f[value].op
            && let Some(x) = negated(f, f[value].args[0])
        {
            let zero = f.uniform(Uniform::Zero);
            f[value].args[0] = f.sub(zero, x);
        }
        Edit::Keep
    });
}
