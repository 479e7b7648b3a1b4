//! Where an offset may lead from one region into another.
//!
//! [`Provenance`] takes an address plus a number to stay in its region. That is wrong if the number
//! is the distance to another. A kernel that works one out is translated without the assumption.
//! One that is given it finds out when an access fails, and the host then asks for that route.

use super::Provenance;
use crate::Uniform;
use crate::ir::{Binary, Function, Input, Op, Value};

/// Whether the kernel subtracts an address in one region from one in another.
pub fn measures_between_regions(f: &Function) -> bool {
    let provenance = Provenance::new(f);
    f.placed().filter_map(|value| f.binary_of(value, Binary::Sub)).any(|(a, b)| {
        let [a, b] = [a, b].map(|address| provenance.regions(address));
        !a.is_empty() && !b.is_empty() && !a.iter().any(|region| b.contains(region))
    })
}

/// For each value, whether it is a sum that holds a multiple of a number as wide as an address,
/// which came from memory or from an argument.
pub fn given_offsets(f: &Function, address_bits: u32) -> Vec<bool> {
    let is_argument =
        |value: Value| matches!(f[value].op, Op::Input(Input::Uniform(Uniform::Argument { .. })));
    let mut given = vec![false; f.insts.len()];
    f.leaves().for_each(|leaf| given[leaf.index()] = address_bits == 32 && is_argument(leaf));
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let mut mark = |given: &mut [bool], value: Value, is: bool| {
            changed |= is && !std::mem::replace(&mut given[value.index()], true);
        };
        for value in f.placed() {
            let (inst, is_wide) = (&f[value], f.ty(value).bits() >= address_bits);
            let inherits = inst.args.iter().any(|arg| given[arg.index()]);
            let is = match inst.op {
                Op::Load(_) | Op::Atomic(..) => is_wide,
                Op::Pack => f.constant_of(inst.args[1]).is_none(),
                Op::Binary(Binary::Mul) => inherits && f.constant_of(inst.args[1]).is_some(),
                _ => inherits && is_wide,
            };
            mark(&mut given, value, is);
        }
        for (phi, source) in f.blocks.iter().flat_map(|block| block.end.moves()) {
            let is = given[source.index()];
            mark(&mut given, phi, is);
        }
    }
    given
}
