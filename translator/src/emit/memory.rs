//! Writes reads, writes and atomic updates of stores.

use super::Emitter;
use crate::ir::{AtomicOp, Cell, Home, Intrinsic, Ty, Value};

const COMPARE_SWAP: &str = include_str!("../../wgsl/templates/compare_swap.wgsl");
const COMBINE: &str = include_str!("../../wgsl/templates/combine.wgsl");
const COMBINE_HALF: &str = include_str!("../../wgsl/templates/combine_half.wgsl");
const COMPARE_SWAP_WIDE: &str = include_str!("../../wgsl/templates/compare_swap_wide.wgsl");
const COMBINE_WIDE: &str = include_str!("../../wgsl/templates/combine_wide.wgsl");
const FREE: &str = include_str!("../../wgsl/templates/free.wgsl");
const MALLOC: &str = include_str!("../../wgsl/templates/malloc.wgsl");
const WRITE_PART_MERGED: &str = include_str!("../../wgsl/templates/write_part_merged.wgsl");
const WRITE_PART: &str = include_str!("../../wgsl/templates/write_part.wgsl");

pub fn templates_mention(name: &str) -> bool {
    let templates = [
        COMPARE_SWAP,
        COMBINE,
        COMBINE_HALF,
        COMPARE_SWAP_WIDE,
        COMBINE_WIDE,
        WRITE_PART_MERGED,
        WRITE_PART,
    ];
    templates.into_iter().flat_map(crate::library::words).any(|word| word == name)
}

impl Emitter<'_> {
    fn element(&mut self, cell: Cell, index: Value) -> String {
        let (store, bytes) = (&self.f[cell.store], u32::from(cell.bytes));
        let name = self.store_name(cell.store);
        let words = store.element.bits() / 8 / bytes;
        if let Some(mut index) = self.f.constant_of(index).map(|index| index as u32) {
            // A constant index past an array's end does not compile, even where it is not reached.
            index = match store.home {
                Home::Workgroup { bytes: all } | Home::Private { bytes: all } => {
                    index % (all / bytes)
                }
                Home::Binding(_) => index % (1 << 31),
            };
            return match words {
                1 => format!("{name}[{index}]"),
                _ => format!("{name}[{}][{}]", index / words, index % words),
            };
        }
        if words == 1 {
            return format!("{name}[{}]", self.value(index));
        }
        let [whole, part] = ["/", "%"].map(|op| self.scaled(index, &format!("{op} {words}u")));
        format!("{name}[{whole}][{part}]")
    }

    /// Whether the store is of `atomic<f32>`, whose values the IR still holds as bits.
    fn is_float_atomic(&self, cell: Cell) -> bool {
        self.f[cell.store].atomic && self.f[cell.store].element == Ty::F32
    }

    pub(super) fn read(&mut self, cell: Cell, index: Value, ty: Ty) -> String {
        let element = self.element(cell, index);
        match self.f[cell.store].atomic {
            true if self.is_float_atomic(cell) && ty != Ty::F32 => {
                format!("bitcast<u32>(atomicLoad(&{element}))")
            }
            true if cell.bytes == 8 => format!("split64(atomicLoad(&{element}))"),
            true => format!("atomicLoad(&{element})"),
            false => element,
        }
    }

    fn stored(&mut self, cell: Cell, value: Value) -> String {
        if self.is_float_atomic(cell) && self.f.ty(value) != Ty::F32 {
            return match self.f.constant_of(value) {
                Some(bits) => format!("bitcast<f32>({bits:#x}u ^ opaque_zero())"),
                None => self.call("bitcast<f32>", &[value]),
            };
        }
        if self.f[cell.store].atomic && cell.bytes == 8 {
            return self.call(Intrinsic::Join64.name(), &[value]);
        }
        self.value(value)
    }

    /// Whether lanes merge their writes of this cell, which spares atomics on memory far away.
    pub(super) fn merges_writes(&self, cell: Cell) -> bool {
        let is_far = matches!(self.f[cell.store].home, Home::Binding(_));
        let has_lanes =
            self.request.target.warp_subgroups && !self.request.options.force.memory_warps;
        cell.bytes < 4 && is_far && has_lanes
    }

    /// The statement, less its guard.
    pub(super) fn write(&mut self, cell: Cell, index: Value, value: Value) -> String {
        if cell.bytes < 4 {
            let bits = 8 * cell.bytes;
            let template = WRITE_PART.replace("BITS", &format!("{bits}u"));
            let mut name = self.helper(cell, &format!("write_u{bits}"), &template);
            if self.merges_writes(cell) {
                let template = WRITE_PART_MERGED.replace("BITS", &format!("{bits}u"));
                let template = template.replace("COMBINE", &name);
                name = self.helper(cell, &format!("merge_u{bits}"), &template);
            }
            return format!("{};", self.call(&name, &[index, value]));
        }
        let (element, value) = (self.element(cell, index), self.stored(cell, value));
        if self.f[cell.store].atomic {
            format!("atomicStore(&{element}, {value});")
        } else {
            format!("{element} = {value};")
        }
    }

    /// The expression, less its guard.
    pub(super) fn update(&mut self, cell: Cell, op: AtomicOp, args: &[Value]) -> String {
        let operands = [&args[..1], &args[2..]].concat();
        let builtin = match op {
            AtomicOp::AddF32(_) if self.is_float_atomic(cell) => {
                let (element, value) = (self.element(cell, args[0]), self.stored(cell, args[2]));
                return format!("bitcast<u32>(atomicAdd(&{element}, {value}))");
            }
            AtomicOp::Combine(combine) | AtomicOp::AddF32(combine) => {
                let combine = combine.name();
                let template = match cell.bytes {
                    2 => COMBINE_HALF,
                    8 => COMBINE_WIDE,
                    _ => COMBINE,
                };
                let name = self.helper(cell, combine, &template.replace("COMBINE", combine));
                return self.call(&name, &operands);
            }
            AtomicOp::Cas => {
                let template = if cell.bytes == 8 { COMPARE_SWAP_WIDE } else { COMPARE_SWAP };
                let name = self.helper(cell, "compare_swap", template);
                return self.call(&name, &operands);
            }
            AtomicOp::Malloc => {
                let name = self.helper(cell, "allocate_in", MALLOC);
                return self.call(&name, &operands);
            }
            AtomicOp::Free => {
                let name = self.helper(cell, "free_in", FREE);
                return self.call(&name, &operands);
            }
            AtomicOp::Add => "atomicAdd",
            AtomicOp::And => "atomicAnd",
            AtomicOp::Or => "atomicOr",
            AtomicOp::Xor => "atomicXor",
            AtomicOp::MinU => "atomicMin",
            AtomicOp::MaxU => "atomicMax",
            AtomicOp::Exchange => "atomicExchange",
        };
        let (element, value) = (self.element(cell, args[0]), self.stored(cell, args[2]));
        let call = format!("{builtin}(&{element}, {value})");
        if cell.bytes == 8 { format!("split64({call})") } else { call }
    }

    /// The name of a function made from `template` for one store. WGSL cannot pass a pointer to a
    /// buffer, so each store needs its own.
    fn helper(&mut self, cell: Cell, purpose: &str, template: &str) -> String {
        let store = self.store_name(cell.store);
        let key = (cell, purpose.to_owned());
        if let Some((_, name, _)) = self.helpers.iter().find(|(known, ..)| *known == key) {
            return name.clone();
        }
        let name = self.names.fresh(&format!("{purpose}_{store}"));
        let pieces = template.trim_end().split("NAME").map(|piece| piece.replace("STORE", &store));
        self.helpers.push((key, name.clone(), pieces.collect::<Vec<_>>().join(&name)));
        name
    }
}
