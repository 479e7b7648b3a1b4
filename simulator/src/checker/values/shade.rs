//! What is known of a value besides its bits, and the registers' share of that.

use std::ops::Range;

use crate::checker::report::Moment;
use crate::lanes::{LANES, Row, lanes};

/// What is known of one lane's value.
#[derive(Clone, Copy, Default)]
pub(super) enum Shade {
    #[default]
    Set,
    /// An address within the shared, local or constant space.
    Relative,
    /// A generic address of something there, which this thread has made or may use.
    Generic,
    /// A generic address that has left its thread, its block or its function.
    Owned(Owner),
    Unset(Unset),
}

/// Who last held an address as their own.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub moment: Moment,
    pub address: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Unset {
    /// The bits that have no value.
    pub bits: u64,
    pub origin: Origin,
    pub handling: Handling,
    /// Whether it was all unset at its origin, and has been joined with nothing since.
    pub is_whole: bool,
    /// Where it was first more than moved.
    pub used: Option<Moment>,
}

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Register {
        stage: u32,
        row: Row,
    },
    /// `region` is an index into [`super::LastingValues::regions`].
    Memory {
        read: Moment,
        region: u32,
        offset: u64,
        element_bytes: u32,
    },
    /// A shuffle from a lane that took no part.
    Lane {
        shuffle: Moment,
        lane: u8,
    },
}

/// The most that has been done to an unset value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Handling {
    Moved,
    /// Masked, shifted, widened or made a truth value. Compilers do that to copy a struct too.
    Reshaped,
    Computed,
}

impl Unset {
    pub fn new(bits: u64, origin: Origin, is_whole: bool) -> Self {
        Self { bits, origin, handling: Handling::Moved, is_whole, used: None }
    }

    /// The shade of a value that has only these of its bits unset.
    pub fn with_bits(self, bits: u64) -> Shade {
        if bits == 0 { Shade::Set } else { Shade::Unset(Self { bits, ..self }) }
    }
}

/// One register across a warp. Each lane is in at most one mask, and is set if it is in none.
#[derive(Clone, Default)]
pub(super) struct RowShades {
    /// Not written yet.
    pub fresh: u32,
    pub relative: u32,
    pub generic: u32,
    /// Those whose shades are in `details`.
    pub detailed: u32,
    details: Option<Box<[Shade; LANES]>>,
}

impl RowShades {
    /// The lanes that are unset, or have an owner.
    #[inline]
    pub fn unusual(&self) -> u32 {
        self.fresh | self.detailed
    }

    #[inline]
    pub fn clear(&mut self, mask: u32) {
        for lanes in [&mut self.fresh, &mut self.relative, &mut self.generic, &mut self.detailed] {
            *lanes &= !mask;
        }
    }

    pub fn unset(&mut self, mask: u32) {
        self.clear(mask);
        self.fresh |= mask;
    }

    /// `fresh` is the shade of a lane that has not been written.
    #[inline]
    pub fn get(&self, lane: usize, fresh: impl FnOnce() -> Shade) -> Shade {
        let has = |mask: u32| mask >> lane & 1 == 1;
        match &self.details {
            Some(details) if has(self.detailed) => details[lane],
            _ if has(self.fresh) => fresh(),
            _ if has(self.relative) => Shade::Relative,
            _ if has(self.generic) => Shade::Generic,
            _ => Shade::Set,
        }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, shade: Shade) {
        self.clear(1 << lane);
        match shade {
            Shade::Set => {}
            Shade::Relative => self.relative |= 1 << lane,
            Shade::Generic => self.generic |= 1 << lane,
            Shade::Owned(_) | Shade::Unset(_) => {
                self.details.get_or_insert_default()[lane] = shade;
                self.detailed |= 1 << lane;
            }
        }
    }

    /// A copy without the details that no lane has.
    fn saved(&self) -> Self {
        Self { details: self.details.as_ref().filter(|_| self.detailed != 0).cloned(), ..*self }
    }

    fn restore(&mut self, saved: &Self, mask: u32) {
        self.unset(mask & saved.fresh);
        lanes(mask & !saved.fresh).for_each(|lane| self.set(lane, saved.get(lane, Shade::default)));
    }
}

/// The shades of a function's registers, while recursion has entered it again.
pub(super) struct SavedRows(Range<Row>, Vec<RowShades>);

impl SavedRows {
    pub fn new(file: &[RowShades], rows: Range<Row>) -> Self {
        Self(rows.clone(), file[rows].iter().map(RowShades::saved).collect())
    }

    pub fn restore(&self, file: &mut [RowShades], mask: u32) {
        file[self.0.clone()]
            .iter_mut()
            .zip(&self.1)
            .for_each(|(row, saved)| row.restore(saved, mask));
    }
}
