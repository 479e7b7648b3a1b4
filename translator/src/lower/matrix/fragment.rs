//! Which tile of a matrix each register holds, and `wmma.load` and `wmma.store`.
//!
//! The layouts of `mma` are the PTX manual's. Those of `wmma` are opaque, and are the simulator's.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Operand, Type};

use crate::ir::{Access, Value};
use crate::lower::{Lowered, Lowerer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    A,
    /// Held transposed, so that `k` counts the columns of both factors.
    B,
    Accumulator,
}

pub struct Fragment {
    /// How many neighbouring elements of a tile's row a lane holds.
    pub run: u32,
    /// How many tiles lie in a column, and in a row.
    pub down: u32,
    pub across: u32,
    /// How many tiles of a column come before the next column's.
    stacked: u32,
    /// Whether this is a wide accumulator, which is held as the transpose of a tall one.
    pub transposed: bool,
}

impl Fragment {
    pub fn new(role: Role, [m, n, k]: [u32; 3], ty: Type) -> Self {
        let transposed = role == Role::Accumulator && n == 32;
        let (height, width, run) = match role {
            Role::A => (m, k, per_register(ty)),
            Role::B => (n, k, per_register(ty)),
            Role::Accumulator if transposed => (n, m, 2),
            Role::Accumulator => (m, n, 2),
        };
        let (down, across) = (height / 8, width / (4 * run));
        let stacked = if role == Role::B && n < 32 { 1 } else { down.min(2) };
        Self { run, down, across, stacked, transposed }
    }

    pub fn tiles(&self) -> u32 {
        self.down * self.across
    }

    /// The row and column, in tiles, of a lane's run number `run`.
    pub fn tile(&self, run: u32) -> [u32; 2] {
        let Self { stacked, across, .. } = *self;
        [run % stacked + run / (stacked * across) * stacked, run / stacked % across]
    }

    /// The inverse of [`Self::tile`].
    pub fn run_of(&self, [row, column]: [u32; 2]) -> u32 {
        let Self { stacked, across, .. } = *self;
        (row / stacked * across + column) * stacked + row % stacked
    }
}

pub fn per_register(ty: Type) -> u32 {
    (32 / ty.bits()).max(1)
}

pub fn register_type(ty: Type) -> Type {
    if ty.bits() == 64 { Type::B64 } else { Type::B32 }
}

impl Lowerer<'_> {
    /// A lane's pieces of `bits` each, out of these registers of a matrix of `ty`.
    pub(super) fn read_pieces(&mut self, registers: &Operand, ty: Type, bits: u32) -> Vec<Value> {
        let mut pieces = Vec::new();
        for register in registers.elements() {
            let value = self.read(register, register_type(ty));
            pieces.extend((0..(32 / bits).max(1)).map(|at| self.f.part(value, at, bits, false)));
        }
        pieces
    }

    /// The inverse of [`Self::read_pieces`]. Where registers are left over, the pieces repeat.
    pub(super) fn write_pieces(
        &mut self,
        registers: &Operand,
        ty: Type,
        bits: u32,
        pieces: &[Value],
    ) {
        let chunks = pieces.chunks((32 / bits).max(1) as usize).cycle();
        for (register, chunk) in registers.elements().iter().zip(chunks) {
            let value = self.f.join(chunk, bits);
            self.write(register, register_type(ty), value);
        }
    }

    /// One access for each element or, where they are neighbours in memory, for each register.
    pub(super) fn move_fragment(&mut self, inst: &Instruction) -> Lowered {
        let (ty, shape @ [m, n, k]) = (inst.types[0], self.matrix_shape(inst)?);
        let (role, sizes) = match () {
            () if inst.has(Modifier::A) => (Role::A, [m, k]),
            () if inst.has(Modifier::B) => (Role::B, [n, k]),
            () => (Role::Accumulator, [m, n]),
        };
        let fragment = Fragment::new(role, shape, ty);
        let by_rows = inst.has(Modifier::Row) != (role == Role::B);
        let runs_lie_together = by_rows != fragment.transposed;
        let together = if runs_lie_together { per_register(ty) } else { 1 };
        let bits = together * ty.bits();

        let loads = inst.opcode == Opcode::WmmaLoad;
        let base = self.address(&inst.operands[usize::from(loads)]);
        let stride = match inst.operands.get(2) {
            Some(stride) => self.read(stride, Type::U32),
            None => self.f.u32(sizes[usize::from(by_rows)]),
        };
        let [group, place] = self.group_and_place();
        let elements = (0..fragment.tiles() * fragment.run).step_by(together as usize);
        let addresses = elements.map(|element| {
            let [down, across] = fragment.tile(element / fragment.run);
            let row = self.f.add(group, 8 * down);
            let column = self.position(
                place,
                fragment.run,
                4 * fragment.run * across + element % fragment.run,
            );
            let (major, minor) = if runs_lie_together { (row, column) } else { (column, row) };
            let start = self.f.mul(major, stride);
            let index = self.f.add(start, minor);
            let index = self.f.resize(index, self.f.ty(base), true);
            let offset = self.f.mul(index, ty.bytes());
            self.f.add(base, offset)
        });
        let addresses: Vec<_> = addresses.collect();

        let access = Access::new(inst.space(), bits / 8);
        if loads {
            let pieces: Vec<_> =
                addresses.iter().map(|&address| self.f.load(access, address)).collect();
            self.write_pieces(&inst.operands[0], ty, bits, &pieces);
        } else {
            let pieces = self.read_pieces(&inst.operands[1], ty, bits);
            for (address, piece) in addresses.into_iter().zip(pieces) {
                self.f.store(access, address, piece);
            }
        }
        Ok(())
    }
}
