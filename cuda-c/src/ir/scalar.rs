//! The types of registers.

/// Bytes live in 16-bit registers, whose upper halves mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Pred,
    S8,
    U8,
    S16,
    U16,
    S32,
    U32,
    S64,
    U64,
    F32,
    F64,
}

impl Ty {
    pub fn size(self) -> u64 {
        match self {
            Self::Pred | Self::S8 | Self::U8 => 1,
            Self::S16 | Self::U16 => 2,
            Self::S32 | Self::U32 | Self::F32 => 4,
            Self::S64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The unsigned type of `size` bytes, or the widest.
    pub fn unsigned(size: u64) -> Self {
        match size {
            1 => Self::U8,
            2 => Self::U16,
            4 => Self::U32,
            _ => Self::U64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::S8 | Self::S16 | Self::S32 | Self::S64)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Pred
    }

    /// Whether a register of this type can stand for one of `other`.
    pub fn like(self, other: Self) -> bool {
        self == other || (self.is_integer() && other.is_integer() && self.size() == other.size())
    }

    /// Constants keep only the bits of their type.
    pub fn wrap(self, bits: u64) -> u64 {
        if self == Self::Pred { bits & 1 } else { bits & (u64::MAX >> (64 - 8 * self.size())) }
    }

    /// The number that an integer constant stands for.
    pub fn value(self, bits: u64) -> i128 {
        let spare = 64 - 8 * self.size();
        if self.is_signed() { ((bits << spare) as i64 >> spare).into() } else { bits.into() }
    }

    /// The type in which it is passed to and from a function.
    pub fn passed(self) -> Self {
        match self {
            Self::S8 | Self::S16 => Self::S32,
            Self::Pred | Self::U8 | Self::U16 => Self::U32,
            _ => self,
        }
    }
}
