//! Reading and writing operands.
//!
//! A predicate is a `Bool`; anything else is its bits, in a `U64` or zero-extended in a `U32`.

use ptxplay_ptx::{AddressMap, Axis, Operand, RegisterId, Special, Type};

use super::Lowerer;
use crate::Uniform;
use crate::ir::{Arg, Binary, Input, Intrinsic, Ty, Value, Var};

/// The IR type that holds a PTX type.
pub fn ty_of(ty: Type) -> Ty {
    if ty == Type::Pred { Ty::Bool } else { Ty::of_bytes(ty.bytes()) }
}

impl Lowerer<'_> {
    /// The bits of a scalar operand as a `ty`. A wider register is cut, and a selector ignored.
    pub(super) fn read(&mut self, operand: &Operand, ty: Type) -> Value {
        let (value, bits) = match *operand {
            Operand::Register(register) | Operand::Selected { register, .. } => {
                let var = self.register(register);
                (self.f.get(var), self.register_type(register).bits())
            }
            Operand::Not(register) => return self.predicate(register, true),
            Operand::Immediate(bits) if ty == Type::Pred => return self.f.bool(bits != 0),
            Operand::Immediate(bits) => (self.f.u64(bits), 64),
            Operand::Special(special) => (self.special(special), 64),
            Operand::Variable { id, offset } => {
                let base = self.variable_address(id);
                (self.f.add(base, Arg::Number(offset as u64)), 64)
            }
            Operand::Function(id) => (self.f.u64(AddressMap::function_address(id)), 64),
            Operand::Address { .. } => (self.address(operand), 64),
            Operand::Sink
            | Operand::Vector(_)
            | Operand::Pair(_)
            | Operand::Label(_)
            | Operand::Labels(_)
            | Operand::Texture { .. }
            | Operand::Call(_) => return self.f.constant(ty_of(ty), 0),
        };
        let value = self.f.resize(value, ty_of(ty), false);
        if bits > ty.bits() { self.f.extend(value, ty.bits(), false) } else { value }
    }

    /// Writes a `ty` to a register or a sink. Bits of `value` beyond `ty` are ignored, and a wider
    /// register is filled with the sign if `ty` is signed.
    pub(super) fn write(&mut self, operand: &Operand, ty: Type, mut value: Value) {
        let (Operand::Register(register) | Operand::Selected { register, .. }) = *operand else {
            return;
        };
        let held = self.register_type(register);
        if held != Type::Pred {
            let signed = ty.is_signed() && held.bits() > ty.bits();
            value = self.f.extend(value, ty.bits().min(held.bits()), signed);
            value = self.f.resize(value, ty_of(held), signed);
            value = self.f.extend(value, held.bits(), false);
        }
        let var = self.register(register);
        self.assign(var, value);
    }

    /// Sets a variable, if the instruction's guard holds.
    pub(super) fn assign(&mut self, var: Var, mut value: Value) {
        if let Some(guard) = self.guard {
            let old = self.f.get(var);
            value = self.f.select(guard, value, old);
        }
        self.f.set(var, value);
    }

    pub(super) fn predicate(&mut self, register: RegisterId, negated: bool) -> Value {
        let var = self.register(register);
        let value = self.f.get(var);
        if negated { self.f.not(value) } else { value }
    }

    pub(super) fn register_type(&self, register: RegisterId) -> Type {
        self.module[self.frame.function][register].ty
    }

    pub(super) fn register(&self, register: RegisterId) -> Var {
        self.frame.register(register)
    }

    /// The address that `[base + offset]` names: a `U32` or a `U64`, as its base is.
    pub(super) fn address(&mut self, operand: &Operand) -> Value {
        match operand {
            Operand::Address { base, offset } => {
                let base = self.address(base);
                self.f.add(base, Arg::Number(*offset as u64))
            }
            Operand::Register(register) => self.read(operand, self.register_type(*register)),
            _ => self.read(operand, Type::U64),
        }
    }

    pub(super) fn thread(&mut self) -> Value {
        match self.request.threads() {
            1 => self.f.u32(0),
            _ => self.f.input(Input::Thread),
        }
    }

    pub(super) fn lane(&mut self) -> Value {
        let thread = self.thread();
        self.f.and(thread, 31)
    }

    fn special(&mut self, special: Special) -> Value {
        let block = self.request.launch.block;
        let index = |axis: Axis| axis as u32;
        match special {
            Special::Tid(axis) => {
                let size = block[axis as usize];
                let stride: u32 = block[..axis as usize].iter().product();
                let thread = self.thread();
                let row = self.f.binary(Binary::DivU, thread, stride);
                let is_last = size > 1 && stride * size == self.request.threads();
                if is_last { row } else { self.f.binary(Binary::RemU, row, size) }
            }
            Special::Ntid(axis) => self.f.u32(block[axis as usize]),
            Special::Ctaid(axis) => self.f.input(Input::Block(index(axis))),
            Special::Nctaid(axis) => self.f.uniform(Uniform::Grid(index(axis))),
            Special::Laneid => self.lane(),
            Special::Warpid => {
                let thread = self.thread();
                self.f.shr(thread, 5)
            }
            Special::Nwarpid => self.f.u32(64),
            Special::Smid => self.f.u32(0),
            Special::Nsmid | Special::Gridid => self.f.u32(1),
            Special::LanemaskEq => self.lane_mask(1, false),
            Special::LanemaskGe => self.lane_mask(!0, false),
            Special::LanemaskGt => self.lane_mask(!1, false),
            Special::LanemaskLt => self.lane_mask(!0, true),
            Special::LanemaskLe => self.lane_mask(!1, true),
            Special::Clock | Special::GlobaltimerLo => {
                let now = self.f.effect(Intrinsic::ClockTick, &[]);
                self.f.low(now)
            }
            Special::ClockHi | Special::GlobaltimerHi => {
                let now = self.f.effect(Intrinsic::ClockTick, &[]);
                self.f.high(now)
            }
            Special::Clock64 | Special::Globaltimer => self.f.effect(Intrinsic::ClockTick, &[]),
            Special::DynamicSmemSize => self.f.u32(self.request.launch.dynamic_shared_bytes),
            Special::TotalSmemSize => {
                let bytes = self.total_shared_bytes();
                self.f.u32(bytes)
            }
        }
    }

    fn lane_mask(&mut self, pattern: u32, inverted: bool) -> Value {
        let (pattern, lane) = (self.f.u32(pattern), self.lane());
        let mask = self.f.shl(pattern, lane);
        if inverted { self.f.not(mask) } else { mask }
    }
}
