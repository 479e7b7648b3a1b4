//! Calls and returns.
//!
//! A function's registers have fixed rows, so only a call that enters a function again saves them.

use crate::limits;
use ptxplay_ptx::{AddressMap, FaultKind};

use super::execute::{Executed, Executor};
use super::warp::{Frame, Warp};
use crate::code::{CallSite, Cell, Flow};
use crate::lanes::{first, from_bytes, lanes, low_bits};
use crate::observe::Event;

impl Executor<'_, '_, '_> {
    pub fn call(&mut self, site: &CallSite) -> Executed {
        let Some(pointer) = site.pointer else { return self.enter(site, site.callees[0]) };
        let code = self.context.code;
        self.scatter(pointer, low_bits(code.address_bits), |executor, address, lane| {
            let address_of = |n: u32| AddressMap::function_address(code.routines[n as usize].id);
            match site.callees.iter().find(|&&callee| address_of(callee) == address) {
                Some(&callee) => executor.enter(site, callee),
                None => Err(executor.fault(FaultKind::BadTarget, lane)),
            }
        })
    }

    fn enter(&mut self, site: &CallSite, routine: u32) -> Executed {
        let (code, path) = (self.context.code, &self.warp.paths[self.path]);
        let (caller, callee, active) = (path.frame(), &code.routines[routine as usize], path.lanes);
        let below = &code.routines[caller.routine as usize].frame;
        let frame = Frame {
            site: path.pc,
            routine,
            start: caller.start + below.bytes,
            first_slot: caller.first_slot + below.slots.len() as u32,
            recursive: path.frames.iter().rev().any(|frame| frame.routine == routine),
        };
        let (end, slots) = (frame.start + callee.frame.bytes, code.layout.local_slots);
        // A saved register is counted as the four bytes that most would take on a GPU.
        let stack_bytes = end + 4 * self.warp.saved[first(active)].len();
        if path.frames.len() >= limits::SIMULATOR_CALL_DEPTH as usize
            || stack_bytes as u64 > ptxplay_ptx::limits::LOCAL_BYTES
            || frame.first_slot + callee.frame.slots.len() as u32 > slots.count
        {
            return Err(self.fault(FaultKind::StackOverflow, first(active)));
        }
        if frame.recursive {
            self.spend_iteration(active)?;
        }
        self.tell(&Event::Enters { site, frame });
        let (warp, mut passed) = (&mut *self.warp, Vec::new());
        for lane in lanes(active) {
            collect(warp, lane, &site.arguments, caller.start, &mut passed);
            warp.private[lane].resize(end, 0);
            if frame.recursive {
                warp.saved[lane].extend(callee.rows.clone().map(|row| warp.file[row][lane]));
            }
            warp.file[callee.frame_row()][lane] = slots.address(frame.first_slot);
            deliver(warp, lane, [&site.arguments, &callee.parameters], frame.start, &passed);
        }
        self.current().frames.push(frame);
        self.current().pc = callee.entry;
        Ok(())
    }

    pub fn leave(&mut self) {
        let code = self.context.code;
        let Some(&frame) = self.current().frames.last() else { return };
        let (op, callee) = (&code.ops[frame.site as usize], &code.routines[frame.routine as usize]);
        let Flow::Call(site) = &op.flow else { return };
        self.tell(&Event::Leaves(site));
        let path = self.current();
        path.frames.pop();
        path.pc = op.next;
        let (caller, active) = (path.frame(), path.lanes);
        let (warp, mut passed) = (&mut *self.warp, Vec::new());
        for lane in lanes(active) {
            collect(warp, lane, &callee.results, frame.start, &mut passed);
            warp.private[lane].truncate(frame.start);
            if frame.recursive {
                let kept = warp.saved[lane].len() - callee.rows.len();
                for (row, value) in callee.rows.clone().zip(warp.saved[lane].drain(kept..)) {
                    warp.file[row][lane] = value;
                }
            }
            deliver(warp, lane, [&callee.results, &site.results], caller.start, &passed);
        }
    }
}

/// Copies a lane's cells, of the frame at `start`, one after another into `passed`.
fn collect(warp: &Warp, lane: usize, cells: &[Cell], start: usize, passed: &mut Vec<u8>) {
    passed.clear();
    for cell in cells {
        match cell {
            Cell::Row(row) => passed.extend(warp.file[*row][lane].to_le_bytes()),
            Cell::Frame(range) => passed.extend(&warp.private[lane][start..][range.clone()]),
        }
    }
}

/// Copies what was collected `from` some cells `to` others, of the frame at `start`.
fn deliver(
    warp: &mut Warp,
    lane: usize,
    [from, to]: [&[Cell]; 2],
    start: usize,
    mut passed: &[u8],
) {
    let size = |cell: &Cell| match cell {
        Cell::Row(_) => size_of::<u64>(),
        Cell::Frame(range) => range.len(),
    };
    for (from, to) in from.iter().zip(to) {
        let value = &passed[..size(from).min(size(to))];
        passed = &passed[size(from)..];
        match to {
            Cell::Row(row) => warp.file[*row][lane] = from_bytes(value),
            Cell::Frame(range) => {
                warp.private[lane][start + range.start..][..value.len()].copy_from_slice(value);
            }
        }
    }
}
