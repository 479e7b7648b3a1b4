//! The intermediate representation: one function of basic blocks, in SSA form.
//!
//! Every instruction defines one [`Value`]. Constants and other [leaves](Op::is_leaf) lie in no
//! block and may be used anywhere. A phi is assigned by the moves on the edges into its block, all
//! at once. [`verify`] lists the invariants.

mod build;
mod compact;
mod evaluate;
mod fold;
mod intrinsic;
mod lists;
mod memory;
mod op;
mod operands;
mod rewrite;
mod text;
mod verify;

use std::ops::{Index, IndexMut};

use ptxplay_source::Span;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use build::Arg;
pub use intrinsic::{Builtin, Intrinsic};
pub use lists::Lists;
pub use memory::{
    Access, AtomicOp, Cell, Frames, Home, Region, RegionId, RegionKind, Site, SiteKind, Store,
    StoreId,
};
pub use op::{Binary, Float, Ieee, Input, Op, Sync, Ty, Unary};
pub use operands::Operands;
pub use rewrite::{Aliases, Edit};
pub use verify::verify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(pub u32);

/// A mutable variable, such as a PTX register. The first pass turns them all into values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

pub type Args = SmallVec<[Value; 4]>;
pub type Moves = SmallVec<[(Value, Value); 2]>;

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub insts: Vec<Inst>,
    /// The PTX that each value comes from.
    spans: Vec<Span>,
    /// The variable to name each value after.
    names: Vec<Option<Var>>,
    /// The first is the entry, which no edge enters.
    pub blocks: Vec<BlockData>,
    pub vars: Vec<VarData>,
    pub regions: Vec<Region>,
    pub stores: Vec<Store>,
    pub sites: Vec<Site>,
    /// Set once control flow has been rearranged so that definitions need not dominate their
    /// uses. Each value then is a variable that holds what was last assigned to it.
    pub loose: bool,
    /// Whether a load must stay though its result is unused, because it may fault.
    pub checks_loads: bool,
    /// Whether an address plus a number may lie in any other region.
    pub far_offsets: bool,
    /// The block that new instructions are appended to.
    pub cursor: Block,
    /// The PTX that new instructions come from.
    pub span: Span,
    constants: FxHashMap<(u64, Ty), Value>,
    /// The other leaves.
    leaves: FxHashMap<(Op, Ty), Value>,
}

/// Passes sweep over these hundreds of times, so their size decides how long a kernel may be
/// before it outgrows the cache. What few passes need is in tables beside them.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub args: Operands,
    pub ty: Ty,
}

const _: () = assert!(size_of::<Inst>() <= 48);

#[derive(Clone, Debug)]
pub struct VarData {
    pub name: String,
    pub ty: Ty,
}

/// Short lists are inline: with blocks scattered over the heap, each would cost a cache miss.
#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub phis: Args,
    pub insts: SmallVec<[Value; 12]>,
    pub end: End,
    /// The PTX of `end`.
    pub span: Span,
    /// If a loop that starts here is known to end soon, and so needs no budget: its iterations.
    pub bound: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub enum End {
    #[default]
    Exit,
    Jump(Edge),
    /// The first edge is taken if the value is true.
    Branch(Value, [Edge; 2]),
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: Block,
    /// Each phi, with its new value.
    pub moves: Moves,
}

impl Block {
    pub const ENTRY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for Block {
    fn default() -> Self {
        Self::ENTRY
    }
}

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Block> for Edge {
    fn from(to: Block) -> Self {
        Self { to, moves: Moves::new() }
    }
}

impl End {
    pub fn edges(&self) -> &[Edge] {
        match self {
            End::Exit => &[],
            End::Jump(edge) => std::slice::from_ref(edge),
            End::Branch(_, edges) => edges,
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            End::Exit => &mut [],
            End::Jump(edge) => std::slice::from_mut(edge),
            End::Branch(_, edges) => edges,
        }
    }

    pub fn condition(&self) -> Option<Value> {
        match self {
            End::Branch(condition, _) => Some(*condition),
            End::Exit | End::Jump(_) => None,
        }
    }

    pub fn moves(&self) -> impl Iterator<Item = (Value, Value)> {
        self.edges().iter().flat_map(|edge| edge.moves.iter().copied())
    }

    /// The condition and the sources of the moves.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.condition().into_iter().chain(self.moves().map(|(_, source)| source))
    }
}

impl Function {
    pub fn new() -> Self {
        Self { blocks: vec![BlockData::default()], ..Self::default() }
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = Block> + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    /// The instructions that are in a block, phis aside.
    pub fn placed(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.insts.iter().copied())
    }

    /// The inputs and bases that have been made, in no order.
    pub fn leaves(&self) -> impl Iterator<Item = Value> {
        self.leaves.values().copied()
    }

    /// For each phi, the values that are moved into it.
    pub fn phi_sources(&self) -> Lists {
        let moves = self.blocks.iter().flat_map(|block| block.end.moves());
        Lists::new(self.insts.len(), moves.collect())
    }

    /// How many times each value is used.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.insts.len()];
        for block in &self.blocks {
            let args = block.insts.iter().flat_map(|&value| self[value].args.iter().copied());
            args.chain(block.end.uses()).for_each(|used| counts[used.index()] += 1);
        }
        counts
    }

    /// Whether an instruction must stay even if its result is unused.
    pub fn is_observable(&self, value: Value) -> bool {
        match self[value].op {
            Op::Load(access) => self.checks_loads && !access.quiet,
            op => op.has_effect(),
        }
    }

    pub fn span_of(&self, value: Value) -> Span {
        self.spans[value.index()]
    }

    pub fn name_of(&self, value: Value) -> Option<Var> {
        self.names[value.index()]
    }

    /// Gives `value` this name, unless it has one.
    pub fn offer_name(&mut self, value: Value, name: Option<Var>) {
        self.names[value.index()] = self.name_of(value).or(name);
    }

    pub fn ty(&self, value: Value) -> Ty {
        self[value].ty
    }

    /// The bits of `value`, if it is a constant.
    pub fn constant_of(&self, value: Value) -> Option<u64> {
        match self[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// The operands of `value`, if it is the operation `op`.
    pub fn binary_of(&self, value: Value, op: Binary) -> Option<(Value, Value)> {
        let inst = &self[value];
        (inst.op == Op::Binary(op)).then(|| (inst.args[0], inst.args[1]))
    }

    /// The operand of `value`, if it is the operation `op`.
    pub fn unary_of(&self, value: Value, op: Unary) -> Option<Value> {
        let inst = &self[value];
        (inst.op == Op::Unary(op)).then(|| inst.args[0])
    }

    /// The operands of `value`, if it is the operation `op` with a constant on the right.
    pub fn with_constant(&self, value: Value, op: Binary) -> Option<(Value, u64)> {
        let (a, b) = self.binary_of(value, op)?;
        Some((a, self.constant_of(b)?))
    }
}

macro_rules! index_by {
    ($($id:ty => $field:ident: $item:ty),*) => {$(
        impl Index<$id> for Function {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Function {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }
    )*};
}

index_by!(
    Value => insts: Inst,
    Block => blocks: BlockData,
    Var => vars: VarData,
    RegionId => regions: Region,
    StoreId => stores: Store
);
