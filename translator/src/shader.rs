//! A translated kernel, and what a host must do to run it.

use ptxplay_ptx::{AllocationId, Fault, FaultKind};
use ptxplay_source::{Diagnostic, Span};

use crate::fault::{BUDGET_SPENT, FaultTable, ZERO_DIVISOR};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shader {
    /// Has one entry point.
    pub wgsl: String,
    /// Group 0, numbered from 0. The shader uses every one.
    pub bindings: Vec<Binding>,
    /// The 32-bit words of [`Resource::Uniforms`], in order. Pad them to a multiple of 16 bytes.
    pub uniforms: Vec<Uniform>,
    /// The words of arguments that [`LaunchFacts::fixed`](crate::LaunchFacts::fixed) may make
    /// constants with no change to any result.
    pub fixable: Vec<Uniform>,
    /// For each line of `wgsl`, the PTX line that it came from, or 0.
    pub ptx_lines: Vec<u32>,
    /// What was emulated or packed.
    pub notes: Vec<Diagnostic>,
    /// How many blocks that are neighbours in x share a workgroup.
    pub blocks_per_workgroup: u32,
    /// Whether each dispatch must be one workgroup.
    pub serial: bool,
    /// Whether a loop may wait for another block. WebGPU need not run that one meanwhile, so such
    /// a loop has a budget even if the shader is unchecked.
    pub may_wait: bool,
    pub(crate) timed_wait: Option<Span>,
    /// Whether it lets an offset lead from one variable or buffer to another. The distances between
    /// variables are then not the simulator's.
    pub has_far_offsets: bool,
    /// Whether it may find that the device's subgroups are not the warps that it needs.
    pub confirms_lanes: bool,
    /// Whether the addresses in its records of `printf` are the places of words in the report,
    /// where it has copied the strings.
    pub copies_strings: bool,
    pub work: Work,
    /// Whether every index and loop is checked or proved safe, so that the host's own checks
    /// add nothing.
    pub self_checked: bool,
    /// Whether it may run on other buffers than those that it was translated for, if the same
    /// arguments alias. It then binds no other buffer, and nothing that it computes depends on
    /// where they lie. Its arguments and faults still have the addresses of the translation.
    pub relocatable: bool,
    pub subnormals: Subnormals,
    pub(crate) faults: FaultTable,
}

/// About how many simple instructions a thread runs at most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Whatever its loops do.
    pub fixed: u64,
    /// For each unit of [`Uniform::LoopBudget`]. It is 0 if no loop can be long.
    pub per_turn: u64,
    /// Whether only the turns of the kernel's loops are charged to the budget, each as one.
    pub counts_turns: bool,
}

/// How a shader deals with f32 numbers so small that the device may flush them to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subnormals {
    /// It gives the right result by itself.
    Kept,
    /// If it meets one, it reports [`FaultKind::TinyFloat`]. The host must then run the launch
    /// again, with a shader translated without [`Options::may_rerun`](crate::Options::may_rerun).
    Watched {
        /// Whether the buffers must first be put back as they were.
        needs_undo: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    pub name: String,
    pub resource: Resource,
    pub writable: bool,
}

/// What to bind. All but `Uniforms` are storage buffers, bound whole and padded to a multiple
/// of 16 bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resource {
    Uniforms,
    Allocation(AllocationId),
    /// These allocations in one buffer, each at a multiple of 16 bytes that
    /// [`Uniform::HeapStart`] gives. Copy them in before the launch and, if it is writable, out
    /// after.
    Heap(Vec<AllocationId>),
    /// Zeroed before the launch. The first [`Shader::FAULT_WORDS`] words are for
    /// [`Shader::fault`]. If the kernel `prints`, the next word counts the words that `printf`
    /// asked for (more than there are, if it overflowed), and records follow: a count `n`, the
    /// format's address as two words, and `n` words of arguments.
    Report {
        prints: bool,
    },
    /// Scratch memory, this many bytes for each workgroup of a dispatch.
    Spill {
        workgroup_bytes: u64,
    },
}

/// What a word of the uniforms holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Uniform {
    /// Always 0: for hiding values from the driver's optimiser, or as padding.
    Zero,
    /// This word of this parameter's bytes, padded with zeros.
    Argument {
        parameter: u32,
        word: u32,
    },
    /// The grid's size along this axis.
    Grid(u32),
    /// [`Dispatch::first_block`] along this axis.
    FirstBlock(u32),
    /// In bytes.
    Length(AllocationId),
    /// In bytes.
    HeapStart(AllocationId),
    LoopBudget,
}

/// One dispatch of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispatch {
    pub first_block: [u32; 3],
    pub workgroups: [u32; 3],
}

impl Shader {
    pub const FAULT_WORDS: usize = 8;

    /// Cuts the start of what is left of `grid`, from the block `first`, into a dispatch of at
    /// most `max_workgroups`. Also gives the next dispatch's first block, if any is left.
    pub fn dispatch(
        &self,
        grid: [u32; 3],
        first: [u32; 3],
        max_workgroups: u32,
    ) -> (Dispatch, Option<[u32; 3]>) {
        const PER_DIMENSION: u32 = 65_535;
        let mut room = if self.serial { 1 } else { max_workgroups.max(1) };
        let mut workgroups = [1; 3];
        let mut next = first;
        let step = [self.blocks_per_workgroup, 1, 1];
        let mut axis = 0;
        // A dispatch is a box, so it spans several rows only if it takes each row whole.
        loop {
            let left = (grid[axis] - first[axis]).div_ceil(step[axis]);
            workgroups[axis] = left.min(room).min(PER_DIMENSION);
            room /= workgroups[axis];
            if axis == 2 || first[axis] != 0 || workgroups[axis] < left {
                break;
            }
            axis += 1;
        }
        next[axis] = next[axis].saturating_add(workgroups[axis] * step[axis]);
        while axis < 2 && next[axis] >= grid[axis] {
            next[axis] = 0;
            axis += 1;
            next[axis] += 1;
        }
        (Dispatch { first_block: first, workgroups }, (next[2] < grid[2]).then_some(next))
    }

    /// Whether it has a test for this fault. It knows only the kinds that carry no details.
    pub fn tests_for(&self, kind: &FaultKind) -> bool {
        self.faults.has_site(kind)
    }

    /// Why it must not run on `grid`, if so.
    pub fn refusal(&self, grid: [u32; 3]) -> Option<Diagnostic> {
        let text = "this loop may wait for another block and then give up, but WebGPU need not run \
                    two blocks at once";
        self.timed_wait.filter(|_| grid != [1; 3]).map(|span| Diagnostic::error(span, text))
    }

    /// Whether some thread used up its loop budget. It then left its loop early, which may have led
    /// to another's fault, and that may be the one in the record.
    pub fn has_spent_budget(record: &[u32; Self::FAULT_WORDS]) -> bool {
        record[0] & BUDGET_SPENT != 0
    }

    /// Whether some thread divided an integer by zero, which is no fault.
    pub fn has_divided_by_zero(record: &[u32; Self::FAULT_WORDS]) -> bool {
        record[0] & ZERO_DIVISOR != 0
    }

    /// The fault in a [`Resource::Report`], if there is one.
    pub fn fault(&self, record: &[u32; Self::FAULT_WORDS]) -> Option<Fault> {
        self.faults.read(record)
    }
}
