//! A block's asynchronous copies that have not been waited for.
//!
//! The simulator copies at once. On a GPU the bytes may arrive at any time until the wait.

use std::collections::VecDeque;
use std::ops::Range;

use crate::checker::report::Moment;

/// A copy's size and its address are multiples of this.
const WORD: usize = 4;

#[derive(Default)]
pub(super) struct Copies {
    /// For each word of shared memory, how many copies to it are under way. Empty until one is.
    under_way: Vec<u32>,
    threads: Vec<Queue>,
}

#[derive(Default)]
struct Queue {
    /// Oldest first.
    copies: VecDeque<AsyncCopy>,
    /// How many groups the thread has committed.
    groups: u64,
}

pub(super) struct AsyncCopy {
    pub started: Moment,
    pub bytes: Range<usize>,
    /// The address that its variable starts at.
    pub variable: u64,
    /// How many groups had been committed before it.
    group: u64,
}

fn words(bytes: &Range<usize>) -> Range<usize> {
    bytes.start / WORD..bytes.end.div_ceil(WORD)
}

impl Copies {
    fn queue(&mut self, thread: usize) -> &mut Queue {
        self.threads.resize_with(self.threads.len().max(thread + 1), Queue::default);
        &mut self.threads[thread]
    }

    pub fn start(&mut self, started: Moment, bytes: Range<usize>, variable: u64) {
        self.under_way.resize(self.under_way.len().max(words(&bytes).end), 0);
        self.under_way[words(&bytes)].iter_mut().for_each(|count| *count += 1);
        let Queue { copies, groups } = self.queue(started.thread.into());
        copies.push_back(AsyncCopy { started, bytes, variable, group: *groups });
    }

    pub fn commit(&mut self, thread: usize) {
        self.queue(thread).groups += 1;
    }

    /// The next copy that ends when `thread` waits for all groups but `left`, or for all copies.
    pub fn finish(&mut self, thread: usize, left: Option<u64>) -> Option<AsyncCopy> {
        let Queue { copies, groups } = self.queue(thread);
        let ended = left.map_or(u64::MAX, |left| groups.saturating_sub(left));
        let copy = copies.pop_front_if(|copy| copy.group < ended)?;
        self.under_way[words(&copy.bytes)].iter_mut().for_each(|count| *count -= 1);
        Some(copy)
    }

    #[inline]
    pub fn is_under_way(&self, bytes: &Range<usize>) -> bool {
        !self.under_way.is_empty()
            && words(bytes).any(|word| self.under_way.get(word).is_some_and(|&count| count != 0))
    }

    /// The start of a copy to some of these bytes.
    pub fn find(&self, bytes: &Range<usize>) -> Option<Moment> {
        let mut copies = self.threads.iter().flat_map(|queue| &queue.copies);
        let copy = copies.find(|it| it.bytes.start < bytes.end && bytes.start < it.bytes.end)?;
        Some(copy.started)
    }
}
