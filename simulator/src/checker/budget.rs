//! Keeps count of the checker's memory, so that it stops with a message and does not abort.

use crate::memory::is_free;

/// Why the checker could keep no more records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    /// They reached their limit, of this many bytes.
    Limit(u64),
    /// They had taken this many bytes, and the machine or the browser has no more.
    Machine(u64),
}

/// The records may grow by this much between two looks at what is free.
const STEP: u64 = 16 << 20;

pub(super) struct Budget {
    pub shortage: Option<Shortage>,
    used: u64,
    /// Up to here there is known to be room.
    granted: u64,
    limit: u64,
    /// The bytes of the buffers, which the simulator copies when it first writes them.
    uncopied: u64,
}

impl Budget {
    pub fn new(limit: u64, uncopied: u64) -> Self {
        let granted = if uncopied > STEP { 0 } else { STEP.min(limit) };
        let mut budget = Self { shortage: None, used: 0, granted, limit, uncopied };
        budget.take(1);
        budget
    }

    /// Whether there is room for `bytes` more.
    #[inline]
    pub fn take(&mut self, bytes: usize) -> bool {
        self.used += bytes as u64;
        self.used <= self.granted || self.ask(bytes as u64)
    }

    pub fn give(&mut self, bytes: usize) {
        self.used = self.used.saturating_sub(bytes as u64);
    }

    /// The simulator is about to make its copy of a buffer.
    pub fn note_copy(&mut self, bytes: usize) {
        self.uncopied = self.uncopied.saturating_sub(bytes as u64);
    }

    /// Most of the records are small, and so are made in ways that cannot fail. Reserving far more
    /// than they will take, and freeing it again, shows that they will not.
    #[cold]
    fn ask(&mut self, bytes: u64) -> bool {
        self.shortage = self.shortage.or_else(|| match self.used > self.limit {
            true => Some(Shortage::Limit(self.limit)),
            false if is_free(4 * STEP + bytes + self.uncopied) => None,
            false => Some(Shortage::Machine(self.used - bytes)),
        });
        self.granted = if self.shortage.is_none() { (self.used + STEP).min(self.limit) } else { 0 };
        self.shortage.is_none()
    }
}
