//! Reads the record that a shader leaves of its first fault. `report.wgsl` writes it.

use ptxplay_ptx::{Access, Fault, FaultKind, limits};
use ptxplay_source::Span;

use crate::ir::{Function, RegionKind, Site, SiteKind};
use crate::layout::Layout;
use crate::{Request, Shader};

/// A recorded site's number has the invocation's turn above this bit.
pub const TURN_SHIFT: u32 = 22;

/// The bits of a record's first word.
const FAULTED: u32 = 1;
const LANES_MISSING: u32 = 2;
const LOOP_CUT: u32 = 4;
pub const BUDGET_SPENT: u32 = 8;
const TINY_FLOAT: u32 = 256;
pub const ZERO_DIVISOR: u32 = 512;

#[derive(Clone, Debug, PartialEq)]
pub struct FaultTable {
    kernel: Span,
    sites: Vec<Site>,
    /// The shared and local variables: name, address and length.
    variables: Vec<(String, u64, u64)>,
    block: [u32; 3],
    layout: Layout,
}

impl FaultTable {
    pub fn new(f: &Function, request: &Request, layout: Layout) -> Self {
        let variables = (f.regions.iter())
            .filter(|region| !matches!(region.kind, RegionKind::Allocation(_)))
            .flat_map(|region| {
                let (copies, bytes, shift) = match region.frames {
                    Some(frames) => (limits::GPU_CALL_DEPTH, frames.bytes, frames.shift),
                    None => (1, region.bytes.unwrap_or(0), 0),
                };
                let starts =
                    (0..copies.into()).map(move |copy: u64| region.address + (copy << shift));
                starts.map(move |start| (region.name.clone(), start, bytes.into()))
            })
            .collect();
        let (kernel, block) = (request.module[request.kernel].span, request.launch.block);
        Self { kernel, sites: f.sites.clone(), variables, block, layout }
    }

    pub fn has_site(&self, kind: &FaultKind) -> bool {
        self.sites.iter().any(|site| match &site.kind {
            SiteKind::Plain(plain) => plain == kind,
            SiteKind::Access { near, .. } => *kind == FaultKind::FarOffset && !near.is_empty(),
            SiteKind::Assert => false,
        })
    }

    pub fn read(&self, record: &[u32; Shader::FAULT_WORDS]) -> Option<Fault> {
        let [flags, site, low, high, invocation, block @ ..] = *record;
        // After any of these, whatever else was recorded may be only their consequence.
        for (flag, kind) in [
            (LANES_MISSING, FaultKind::LaneLayout),
            (TINY_FLOAT, FaultKind::TinyFloat),
            (LOOP_CUT, FaultKind::LoopCut),
        ] {
            if flags & flag != 0 {
                return Some(Fault::new(kind, self.kernel, [0; 3], [0; 3]));
            }
        }
        (flags & FAULTED != 0).then_some(())?;
        let turn = site >> TURN_SHIFT;
        let number = turn.wrapping_mul(self.layout.invocations).wrapping_add(invocation);
        let number = number % self.layout.threads;
        let [x, y, _] = self.block;
        let thread = [number % x, number / x % y, number / x / y];

        let unknown = Site { span: self.kernel, kind: SiteKind::Plain(FaultKind::Trap) };
        let index = (site % (1 << TURN_SHIFT)).wrapping_sub(1);
        let site = self.sites.get(index as usize).unwrap_or(&unknown);
        let detail = u64::from(high) << 32 | u64::from(low);
        let kind = match site.kind {
            SiteKind::Plain(ref kind) => kind.clone(),
            SiteKind::Assert => FaultKind::Assert { message: detail },
            SiteKind::Access { bytes, write, origin, ref near } => {
                let address = origin.map_or(detail, |(origin, signed)| {
                    let index = if signed { i64::from(low as i32) } else { i64::from(low) };
                    origin.wrapping_add_signed(index * i64::from(bytes))
                });
                let access = Access { address, bytes, write, variable: self.nearest(address) };
                let is_far = !near.is_empty() && !near.iter().any(|it| it.contains(&address));
                match address % u64::from(bytes) {
                    _ if is_far => FaultKind::FarOffset,
                    0 => FaultKind::OutOfBounds(access),
                    _ => FaultKind::Misaligned(access),
                }
            }
        };
        Some(Fault::new(kind, site.span, block, thread))
    }

    fn nearest(&self, address: u64) -> Option<(String, u64, u64)> {
        /// Further than this from every variable, an address was meant for something else.
        const NEAR: u64 = 1 << 20;
        let distance = |&&(_, start, bytes): &&(String, u64, u64)| {
            start.saturating_sub(address).max(address.saturating_sub(start + bytes))
        };
        self.variables.iter().min_by_key(distance).filter(|v| distance(v) < NEAR).cloned()
    }
}
