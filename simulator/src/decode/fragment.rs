//! Which element of a matrix each lane holds in each part of its registers.
//!
//! The layouts of `mma` are the PTX manual's. Those of `wmma` are opaque; they are built from the
//! same tiles, as on sm_80 and later.

use ptxplay_ptx::Type;

use crate::lanes::{LANES, Row, Values, low_bits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    A,
    B,
    Accumulator,
}

/// A matrix spread over a warp's registers.
pub(super) struct Fragment {
    pub rows: Vec<Row>,
    pub bits: u32,
    pub per_register: usize,
    /// For each element of a lane, each lane's row and column. B is transposed, so that `k` is
    /// the column of both factors.
    pub places: Vec<[(usize, usize); LANES]>,
}

impl Fragment {
    fn with(rows: Vec<Row>, ty: Type, place: impl Fn(usize, usize) -> (usize, usize)) -> Self {
        let per_register = (32 / ty.bits()).max(1) as usize;
        let places = (0..rows.len() * per_register)
            .map(|element| std::array::from_fn(|lane| place(lane, element)))
            .collect();
        Self { rows, bits: ty.bits(), per_register, places }
    }

    /// `None` if the registers are too few. If they are too many, the layout repeats.
    pub fn new(role: Role, [m, n, k]: [usize; 3], ty: Type, rows: Vec<Row>) -> Option<Self> {
        let per_register = (32 / ty.bits()).max(1) as usize;
        // The hardware computes a wide product as the transpose of a tall one.
        let transposed = role == Role::Accumulator && n == 32;
        // A tile is eight rows of four lanes, each with a run of elements.
        let (height, width, run) = match role {
            Role::A => (m, k, per_register),
            Role::B => (n, k, per_register),
            Role::Accumulator if transposed => (n, m, 2),
            Role::Accumulator => (m, n, 2),
        };
        let (down, across) = (height / 8, width / (4 * run));
        let stacked = if role == Role::B && n < 32 { 1 } else { down.min(2) };
        if down * across == 0 || rows.len() * per_register < down * across * run {
            return None;
        }
        Some(Self::with(rows, ty, |lane, element| {
            let tile = element / run % (down * across);
            let row = 8 * (tile % stacked + tile / (stacked * across) * stacked) + lane / 4;
            let column = run * (4 * (tile / stacked % across) + lane % 4) + element % run;
            if transposed { (column, row) } else { (row, column) }
        }))
    }

    /// For `mma.m8n8k4` on f16, where each pair of quads has a product of its own. The four are
    /// stacked. `along_k` says whether a lane's elements of a factor run along `k`.
    pub fn of_quads(role: Role, along_k: bool, ty: Type, rows: Vec<Row>) -> Option<Self> {
        let elements = if role == Role::Accumulator { 8 } else { 4 };
        (rows.len() as u32 * 32 == elements * ty.bits()).then(|| {
            Self::with(rows, ty, |lane, n| {
                let (row, column) = match role {
                    Role::Accumulator if ty == Type::F32 => (lane & 1 | n & 2, n & 5 | lane & 2),
                    Role::A | Role::B if !along_k => (n, lane % 4),
                    _ => (lane % 4, n),
                };
                (lane / 4 % 4 * 8 + lane / 16 * 4 + row, column)
            })
        })
    }

    /// The register and the bit at which a lane's `element` starts.
    pub fn position(&self, element: usize) -> (Row, u32) {
        (self.rows[element / self.per_register], (element % self.per_register) as u32 * self.bits)
    }

    /// The matrix, by rows of `width`.
    pub fn gather<T: Copy + Default>(
        &self,
        file: &[Values],
        width: usize,
        read: impl Fn(u64) -> T,
    ) -> Vec<T> {
        let mut matrix = vec![T::default(); self.places.len() * LANES];
        // Of two copies of an element, the first counts.
        for (element, places) in self.places.iter().enumerate().rev() {
            let (register, shift) = self.position(element);
            for (value, (row, column)) in file[register].iter().zip(places) {
                matrix[row * width + column] = read(value >> shift & low_bits(self.bits));
            }
        }
        matrix
    }

    /// Sets each element to what `value` gives for its row and column.
    pub fn scatter(&self, file: &mut [Values], value: impl Fn(usize, usize) -> u64) {
        for (element, places) in self.places.iter().enumerate() {
            let (register, shift) = self.position(element);
            for (held, &(row, column)) in file[register].iter_mut().zip(places) {
                *held = *held & low_bits(shift) | value(row, column) << shift;
            }
        }
    }
}
