//! Whether a kernel would do the same on buffers that lay elsewhere.
//!
//! It would if it reaches buffers only through its arguments, and makes nothing of their addresses
//! but offsets, distances within one buffer, alignments and tests for equality.

use ptxplay_ptx::{Allocation, AllocationId, Space};

use super::Provenance;
use crate::ir::{Binary, Function, Op, RegionId, RegionKind, Unary, Value};
use crate::{Request, Resource, Shader};

/// These bits of every buffer's address are zero.
const LOW_BITS: u64 = 0xfff;

/// `f` is in SSA form, and no pass has yet used the value of a region's address.
pub fn is_relocatable(f: &Function, request: &Request) -> bool {
    let provenance = Provenance::new(f);
    let is_buffer = |&region: &RegionId| match f[region].kind {
        RegionKind::Allocation(id) => {
            matches!(request.launch.addresses.allocations()[id.0 as usize], Allocation::Buffer(_))
        }
        _ => false,
    };
    let is_address = |value: Value| !provenance.regions(value).is_empty();
    let is_in_buffer = |value: Value| provenance.regions(value).iter().any(is_buffer);
    let share_region = |a: Value, b: Value| {
        provenance.regions(a).len() == 1 && provenance.regions(a) == provenance.regions(b)
    };

    let is_invariant = |value: Value| {
        let (op, args) = (f[value].op, &f[value].args);
        if let Some(access) = op.access() {
            let may_be_global = matches!(access.space, None | Some(Space::Global));
            return (is_address(args[0]) || !may_be_global)
                && !args[1..].iter().copied().any(is_in_buffer);
        }
        if !args.iter().copied().any(is_in_buffer) {
            return true;
        }
        let constant = || f.constant_of(args[1]);
        match op {
            Op::Check | Op::WarpAccess | Op::Word(0) => true,
            // The low word of a 64-bit address is its offset, and no address when it is widened.
            Op::Unary(Unary::ZeroExtend) => request.module.address_bits == 32,
            Op::Select => is_address(value),
            Op::Binary(Binary::Add) => {
                is_address(value) && is_address(args[0]) != is_address(args[1])
            }
            Op::Binary(Binary::Sub) => {
                share_region(args[0], args[1]) || (is_address(value) && !is_address(args[1]))
            }
            Op::Binary(Binary::Or) => constant().is_some_and(|bits| bits <= LOW_BITS),
            Op::Binary(Binary::And) => constant()
                .is_some_and(|mask| mask <= LOW_BITS || mask | LOW_BITS == f.ty(value).ones()),
            Op::Binary(Binary::Eq | Binary::Ne) => {
                constant() == Some(0) || (is_address(args[0]) && is_address(args[1]))
            }
            Op::Binary(Binary::LtU | Binary::LeU | Binary::MinU | Binary::MaxU) => {
                share_region(args[0], args[1])
            }
            // With 32 bits, some buffers' addresses are negative.
            Op::Binary(Binary::LtS | Binary::LeS | Binary::MinS | Binary::MaxS) => {
                share_region(args[0], args[1]) && f.ty(args[0]).bits() == 64
            }
            _ => false,
        }
    };
    let mut moves = f.blocks.iter().flat_map(|block| block.end.moves());
    !f.far_offsets
        && f.placed().all(is_invariant)
        && moves.all(|(phi, source)| is_address(phi) || !is_in_buffer(source))
}

/// Whether each buffer that `shader` binds is an argument's or a texture's. A heap with a table
/// holds all the others too.
pub fn binds_only_named_buffers(shader: &Shader, request: &Request) -> bool {
    let launch = request.launch;
    let may_bind = |id: &AllocationId| {
        !matches!(launch.addresses.allocations()[id.0 as usize], Allocation::Buffer(_))
            || launch.pointers.iter().any(|pointer| pointer.allocation == *id)
            || launch.textures.iter().any(|texture| texture.allocation == *id)
    };
    shader.bindings.iter().all(|binding| match &binding.resource {
        Resource::Allocation(id) => may_bind(id),
        Resource::Heap(ids) => ids.iter().all(may_bind),
        Resource::Uniforms | Resource::Report { .. } | Resource::Spill { .. } => true,
    })
}
