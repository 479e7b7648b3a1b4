//! Addresses of shared and local memory, which mean something only to their block or thread, and
//! only in the right form. The simulator gives every thread the same ones, so a wrong one may work.

use std::ops::Range;

use ptxplay_ptx::{Space, window};

use super::ValueCheck;
use super::shade::{Owner, Shade};
use crate::checker::{Detail, IssueKind, Usage};
use crate::facts::Address;
use crate::lanes::{LANES, Row, lanes, low_bits};
use crate::observe::Accessed;

fn space_of(address: u64) -> Option<Space> {
    const WINDOWS: [(Range<u64>, Space); 3] = [
        (window::CONST, Space::Const),
        (window::SHARED, Space::Shared),
        (window::LOCAL, Space::Local),
    ];
    WINDOWS.into_iter().find(|(window, _)| window.contains(&address)).map(|(_, space)| space)
}

impl ValueCheck<'_> {
    #[inline]
    pub(super) fn check_address(&mut self, &Address { base, space, .. }: &Address, active: u32) {
        let shades = &self.warp.file[base];
        let misused = match space {
            None => shades.relative,
            Some(Space::Shared | Space::Local | Space::Const) => shades.generic,
            Some(Space::Global | Space::Param | Space::Texture) => 0,
        };
        for lane in lanes(active & (misused | shades.unusual())) {
            let now = self.now(lane);
            match (
                self.shade(base, lane),
                space_of(self.at.file[base][lane] & self.width_mask(base)),
            ) {
                (Shade::Unset(unset), _) => self.report(unset, lane, Usage::Address),
                (Shade::Relative, Some(space)) => {
                    self.issues.report(
                        IssueKind::AddressSpace,
                        now,
                        None,
                        Detail::NotGeneric(space),
                    );
                }
                (Shade::Generic, Some(space)) => {
                    self.issues.report(IssueKind::AddressSpace, now, None, Detail::Generic(space));
                }
                (Shade::Owned(owner), Some(space)) => match self.misuse(&owner, lane) {
                    Some(kind @ IssueKind::ForeignPointer) => {
                        self.issues.report(kind, now, Some(owner.moment), Detail::Space(space));
                    }
                    Some(kind) => {
                        self.issues.report(kind, now, None, Detail::Variable(String::new()))
                    }
                    None => {}
                },
                _ => {}
            }
        }
    }

    /// Reports an access to a local variable whose scope has ended, in a function that has not.
    pub(super) fn check_scope(&mut self, access: &Accessed) {
        for lane in lanes(access.lanes) {
            if self.stack(lane).ended.contains(&access.extent.address) {
                let name =
                    access.extent.variable.map(|placed| placed.name.clone()).unwrap_or_default();
                self.issues.report(
                    IssueKind::DanglingPointer,
                    self.now(lane),
                    None,
                    Detail::Variable(name),
                );
            }
        }
    }

    /// What is wrong if `lane` uses an address of `owner`'s.
    fn misuse(&self, &Owner { moment, address }: &Owner, lane: usize) -> Option<IssueKind> {
        let is_local = window::LOCAL.contains(&address);
        let is_own_block = moment.block == self.at.block && moment.time >= self.issues.launch_time;
        if !is_own_block || is_local && usize::from(moment.thread) != self.at.warp * LANES + lane {
            return Some(IssueKind::ForeignPointer);
        }
        let slot = self.code.layout.local_slots.nearest(address).filter(|_| is_local)?;
        let kernel_slots = self.code.routines[0].frame.slots.len() as u32;
        let mut calls = self.warp.stacks.get(lane).into_iter().flat_map(|stack| &stack.calls);
        let exists = slot < kernel_slots
            || calls.any(|call| call.slots.contains(&slot) && call.time <= moment.time);
        (!exists).then_some(IssueKind::DanglingPointer)
    }

    /// The shade with which a lane's value goes to memory, to another lane, or out of its function.
    pub(super) fn sent(&self, row: Row, lane: usize, shade: Shade) -> Shade {
        let Shade::Generic = shade else { return shade };
        let address = self.at.file[row][lane] & low_bits(32);
        match space_of(address) {
            Some(Space::Shared | Space::Local) => {
                Shade::Owned(Owner { moment: self.now(lane), address })
            }
            _ => Shade::Set,
        }
    }

    /// The shade with which such a value arrives.
    pub(super) fn received(&self, shade: Shade, lane: usize) -> Shade {
        match shade {
            Shade::Owned(owner) if self.misuse(&owner, lane).is_none() => Shade::Generic,
            other => other,
        }
    }
}
