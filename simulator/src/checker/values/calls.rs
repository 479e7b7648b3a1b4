//! Each lane's frames, and the shades that calls pass.

use std::ops::Range;
use std::sync::Arc;

use super::ValueCheck;
use super::bytes::ShadedBytes;
use super::shade::{Origin, SavedRows, Shade, Unset};
use crate::code::{CallSite, Cell};
use crate::lanes::{LANES, Row, lanes, low_bits};
use crate::machine::Frame;

pub(super) struct Stack {
    pub bytes: ShadedBytes,
    /// Outermost first, without the kernel's own.
    pub calls: Vec<Call>,
    /// The addresses of the variables whose scopes have ended.
    pub ended: Vec<u64>,
}

pub(super) struct Call {
    pub time: u64,
    pub slots: Range<u32>,
    saved: Option<Arc<SavedRows>>,
}

/// An argument or a result on its way.
enum Passed {
    Value(Shade),
    Bytes(ShadedBytes, usize),
}

impl ValueCheck<'_> {
    pub(super) fn stack(&mut self, lane: usize) -> &mut Stack {
        let new = || Stack { bytes: ShadedBytes::UNSET, calls: Vec::new(), ended: Vec::new() };
        self.warp.stacks.resize_with(LANES, new);
        &mut self.warp.stacks[lane]
    }

    fn frame(&self) -> Frame {
        self.at.frames.last().copied().unwrap_or_default()
    }

    /// A variable of the running function begins or ends.
    pub(super) fn scope(&mut self, slot: u32, is_alive: bool, unset: &Range<usize>) {
        let Frame { start, first_slot, .. } = self.frame();
        let address = self.code.layout.local_slots.address(first_slot + slot);
        for lane in lanes(self.at.present) {
            let Stack { bytes, ended, .. } = self.stack(lane);
            ended.retain(|&other| other != address);
            ended.extend((!is_alive).then_some(address));
            bytes.fill(start + unset.start..start + unset.end, u8::MAX);
        }
    }

    /// A load or store of a call's parameter or result.
    pub(super) fn frame_access(
        &mut self,
        write: bool,
        bytes: Range<usize>,
        signed: bool,
        row: Row,
        active: u32,
    ) {
        let bytes = self.frame().start + bytes.start..self.frame().start + bytes.end;
        for lane in lanes(active) {
            if write {
                let shade = self.sent(row, lane, self.shade(row, lane));
                self.stack(lane).bytes.write(bytes.clone(), cut(shade, bytes.len()), true);
            } else {
                let shade = self.read_frame(lane, bytes.clone(), row);
                self.assign(row, lane, super::memory::extended(shade, bytes.len(), signed));
            }
        }
    }

    /// Bytes that nothing stored take the name of the register that they are loaded into.
    fn read_frame(&mut self, lane: usize, bytes: Range<usize>, row: Row) -> Shade {
        let origin = Origin::Register { stage: self.now(lane).stage, row };
        let shade = super::memory::read(&self.stack(lane).bytes, bytes, || origin);
        self.received(shade, lane)
    }

    pub fn enter(&mut self, active: u32, site: &CallSite, frame: Frame) {
        let (callee, caller) = (&self.code.routines[frame.routine as usize], self.frame());
        let saved_rows = if frame.recursive { self.at.frames.len() * callee.rows.len() } else { 0 };
        let wanted = super::room_for_frames(frame.start + callee.frame.bytes, saved_rows);
        self.budget.take(wanted.saturating_sub(self.warp.bytes));
        self.warp.bytes = self.warp.bytes.max(wanted);
        let passed = Vec::from_iter(
            lanes(active).map(|lane| self.collect(lane, &site.arguments, caller.start)),
        );
        let saved =
            frame.recursive.then(|| Arc::new(SavedRows::new(&self.warp.file, callee.rows.clone())));
        self.warp.file[callee.rows.clone()].iter_mut().for_each(|row| row.unset(active));
        let (time, slots) =
            (self.at.time, frame.first_slot..frame.first_slot + callee.frame.slots.len() as u32);
        for (lane, passed) in lanes(active).zip(passed) {
            let stack = self.stack(lane);
            stack.bytes.truncate(frame.start);
            stack.calls.push(Call { time, slots: slots.clone(), saved: saved.clone() });
            self.deliver(lane, passed, &callee.parameters, frame.start);
        }
    }

    /// The lanes are about to leave their function, which `site` called.
    pub fn leave(&mut self, site: &CallSite) {
        let (frame, frames) = (self.frame(), self.at.frames);
        let caller = frames.iter().rev().nth(1).copied().unwrap_or_default();
        let callee = &self.code.routines[frame.routine as usize];
        let first_address = self.code.layout.local_slots.address(frame.first_slot);
        for lane in lanes(self.at.present) {
            let passed = self.collect(lane, &callee.results, frame.start);
            let stack = self.stack(lane);
            stack.bytes.truncate(frame.start);
            stack.ended.retain(|&address| address < first_address);
            if let Some(saved) = stack.calls.pop().and_then(|call| call.saved) {
                saved.restore(&mut self.warp.file, 1 << lane);
            }
            self.deliver(lane, passed, &site.results, caller.start);
        }
    }

    fn collect(&mut self, lane: usize, cells: &[Cell], start: usize) -> Vec<Passed> {
        let collect = |cell: &Cell| match *cell {
            Cell::Row(row) => Passed::Value(self.sent(row, lane, self.shade(row, lane))),
            Cell::Frame(ref bytes) => Passed::Bytes(
                self.stack(lane).bytes.part(start + bytes.start..start + bytes.end),
                bytes.len(),
            ),
        };
        cells.iter().map(collect).collect()
    }

    fn deliver(&mut self, lane: usize, passed: Vec<Passed>, cells: &[Cell], start: usize) {
        for (passed, cell) in passed.into_iter().zip(cells) {
            match (passed, cell) {
                (Passed::Value(shade), &Cell::Row(row)) => {
                    self.assign(row, lane, self.received(shade, lane))
                }
                (Passed::Bytes(bytes, size), &Cell::Row(row)) => {
                    let origin = Origin::Register { stage: self.now(lane).stage, row };
                    let shade = super::memory::read(&bytes, 0..size.min(8), || origin);
                    self.assign(row, lane, self.received(shade, lane));
                }
                (Passed::Value(shade), Cell::Frame(to)) => {
                    let (start, size) = (start + to.start, to.len().min(8));
                    self.stack(lane).bytes.write(start..start + size, cut(shade, size), true);
                }
                (Passed::Bytes(bytes, size), Cell::Frame(to)) => {
                    let start = start + to.start;
                    self.stack(lane).bytes.paste(start..start + size.min(to.len()), &bytes);
                }
            }
        }
    }
}

/// The shade of a value's low `bytes`.
pub(super) fn cut(shade: Shade, bytes: usize) -> Shade {
    match shade {
        Shade::Unset(unset @ Unset { bits, .. }) => {
            unset.with_bits(bits & low_bits(8 * bytes as u32))
        }
        _ if bytes < 4 => Shade::Set,
        address => address,
    }
}
