//! Builds statements from a reducible graph.
//!
//! Each block belongs to a list: the function's body, a loop's body, or an arm of an `if`. A block
//! that only one branch leads to starts an arm. Any other joins the list of its immediate
//! dominator, or the list around that which is outside the loops it has left. A list runs its blocks
//! in reverse postorder.
//!
//! To go forward to a block, control sets that block's flag and falls through: each block on the
//! way runs only if its own flag is set. Where control can be heading for nothing else, the test is
//! left out, and a flag that is never tested is never set.

use std::collections::BTreeSet;

use ptxplay_source::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::{If, Stmt, Structured};
use crate::analysis::{Cfg, LoopId, Loops};
use crate::ir::{Block, Edge, End, Function, Ty, Value};

/// Past this depth, branches start no more arms. It leaves room for loops under `MOST_DEPTH`.
const ARM_DEPTH: u32 = 24;
/// Tint takes 62 levels, and a few are added after this pass.
const MOST_DEPTH: u32 = 56;

struct List {
    blocks: Vec<Block>,
    parent: usize,
    inside: Option<LoopId>,
    depth: u32,
}

/// The blocks that control may be heading for.
type Targets = BTreeSet<Block>;

struct Builder<'a> {
    f: &'a mut Function,
    loops: Loops,
    lists: Vec<List>,
    /// The list that each block starts as an arm, and as a loop's body.
    arms: FxHashMap<Block, usize>,
    bodies: FxHashMap<Block, usize>,
    /// For a block, and whether it is headed for from inside the loop that it heads.
    flags: FxHashMap<(Block, bool), Value>,
    tested: FxHashSet<Value>,
    /// For each loop being built, where its `break`s go.
    exits: Vec<(LoopId, Targets)>,
}

/// With `flat`, no branch starts an arm.
///
/// # Errors
/// If loops nest deeper than WGSL compilers allow.
pub fn structure(f: &mut Function, flat: bool) -> Result<Structured, Diagnostic> {
    let cfg = Cfg::new(f);
    let mut builder = Builder {
        loops: Loops::new(f, &cfg),
        f,
        lists: vec![List { blocks: Vec::new(), parent: 0, inside: None, depth: 0 }],
        arms: FxHashMap::default(),
        bodies: FxHashMap::default(),
        flags: FxHashMap::default(),
        tested: FxHashSet::default(),
        exits: Vec::new(),
    };
    builder.assign_lists(&cfg, if flat { 0 } else { ARM_DEPTH });
    let too_deep =
        |span| Diagnostic::error(span, "loops nest too deeply here for the GPU's compiler");
    let deepest =
        builder.lists.iter().max_by_key(|list| list.depth).map(|l| (l.depth, l.blocks[0]));
    let (estimate, span) = deepest.map(|(depth, b)| (depth, builder.f[b].span)).unwrap_or_default();
    if estimate > 4 * MOST_DEPTH {
        return Err(too_deep(span));
    }
    let mut body = Vec::new();
    builder.list(0, &mut body);
    let unused = builder.flags.values().filter(|flag| !builder.tested.contains(flag));
    clean(&mut body, &unused.copied().collect());
    if super::depth(&body) > MOST_DEPTH {
        return Err(too_deep(span));
    }
    Ok(Structured { body, flags: builder.tested })
}

impl Builder<'_> {
    fn assign_lists(&mut self, cfg: &Cfg, arm_depth: u32) {
        let mut homes = vec![0; self.f.blocks.len()];
        for &block in &cfg.order {
            let parent = cfg.parent(block);
            let mut list = homes[parent.index()];
            while self.lists[list].inside.is_some_and(|id| !self.loops.contains(id, block)) {
                list = self.lists[list].parent;
            }
            let forward =
                cfg.predecessors(block).iter().filter(|&&from| !cfg.dominates(block, from));
            if forward.count() == 1
                && list == homes[parent.index()]
                && matches!(self.f[parent].end, End::Branch(..))
                && self.lists[list].depth < arm_depth
            {
                list = self.new_list(list, self.lists[list].inside);
                self.arms.insert(block, list);
            }
            self.lists[list].blocks.push(block);
            if let Some(id) = self.loops.entered_at(block) {
                list = self.new_list(list, Some(id));
                self.bodies.insert(block, list);
                self.lists[list].blocks.push(block);
            }
            homes[block.index()] = list;
        }
    }

    fn new_list(&mut self, parent: usize, inside: Option<LoopId>) -> usize {
        // Any block of a list but its first may be inside a test of its flag.
        let outer = &self.lists[parent];
        let depth = outer.depth + 1 + u32::from(outer.blocks.len() > 1);
        self.lists.push(List { blocks: Vec::new(), parent, inside, depth });
        self.lists.len() - 1
    }

    /// Appends a list's statements to `out`, and gives where control may head after them.
    fn list(&mut self, list: usize, out: &mut Vec<Stmt>) -> Targets {
        let mut heading = Targets::new();
        for block in std::mem::take(&mut self.lists[list].blocks) {
            heading.remove(&block);
            let mut guarded = Vec::new();
            let into = if heading.is_empty() { &mut *out } else { &mut guarded };
            let onward = match (self.bodies.remove(&block), self.loops.entered_at(block)) {
                (Some(body), Some(id)) => self.whole_loop(block, id, body, into),
                _ => self.block(block, into),
            };
            if !guarded.is_empty() {
                out.push(self.if_heading_for(block, guarded));
            }
            heading.extend(onward);
        }
        heading
    }

    fn whole_loop(&mut self, head: Block, id: LoopId, list: usize, out: &mut Vec<Stmt>) -> Targets {
        self.exits.push((id, Targets::new()));
        let mut body = Vec::new();
        self.list(list, &mut body);
        out.push(Stmt::Loop(body, head));
        let mut exits = self.exits.pop().unwrap_or((id, Targets::new())).1;
        for target in exits.clone() {
            if let Some(jump) = self.far_jump(target) {
                exits.remove(&target);
                out.push(if exits.is_empty() {
                    jump
                } else {
                    self.if_heading_for(target, vec![jump])
                });
            }
        }
        exits
    }

    fn block(&mut self, block: Block, out: &mut Vec<Stmt>) -> Targets {
        out.extend(self.f[block].insts.iter().copied().map(Stmt::Inst));
        let span = self.f[block].span;
        match self.f[block].end.clone() {
            End::Exit => Targets::new(),
            End::Jump(edge) => self.edge(edge, span, out),
            End::Branch(condition, [yes_edge, no_edge]) => {
                let (mut yes, mut no) = (Vec::new(), Vec::new());
                let mut heading = self.edge(yes_edge, span, &mut yes);
                heading.extend(self.edge(no_edge, span, &mut no));
                out.push(Stmt::If(Box::new(If { condition, negated: false, yes, no, span })));
                heading
            }
        }
    }

    fn edge(&mut self, edge: Edge, span: Span, out: &mut Vec<Stmt>) -> Targets {
        let Edge { to, mut moves } = edge;
        moves.retain(|(phi, source)| phi != source);
        out.push(Stmt::Moves(moves, span));
        if let Some(arm) = self.arms.remove(&to) {
            return self.list(arm, out);
        }
        let jump = self.far_jump(to);
        if !matches!(jump, Some(Stmt::Continue)) {
            let set = (self.flag(to), self.f.bool(true));
            out.push(Stmt::Moves(smallvec![set], span));
        }
        let heading = Targets::from_iter(jump.is_none().then_some(to));
        out.extend(jump);
        heading
    }

    /// The `continue` or `break` that leads towards `target`, unless falling through does.
    fn far_jump(&mut self, target: Block) -> Option<Stmt> {
        let (id, exits) = self.exits.last_mut()?;
        if self.loops.entered_at(target) == Some(*id) {
            return Some(Stmt::Continue);
        }
        (!self.loops.contains(*id, target)).then(|| {
            exits.insert(target);
            Stmt::Break
        })
    }

    fn flag(&mut self, target: Block) -> Value {
        let line =
            self.f[target].insts.first().map_or(self.f[target].span, |&v| self.f.span_of(v)).line;
        let name = format!("to_line_{line}");
        // The flag that enters a loop lives outside it and stays set, so going round has another.
        let again = self.exits.iter().any(|&(id, _)| self.loops.entered_at(target) == Some(id));
        *self.flags.entry((target, again)).or_insert_with(|| self.f.variable(&name, Ty::Bool))
    }

    fn if_heading_for(&mut self, target: Block, body: Vec<Stmt>) -> Stmt {
        let flag = self.flag(target);
        self.tested.insert(flag);
        Stmt::when(flag, body, self.f[target].span)
    }
}

/// Drops the moves into `unused` flags and what is then empty, and flattens an `else` that follows
/// a jump.
fn clean(body: &mut Vec<Stmt>, unused: &FxHashSet<Value>) {
    for mut stmt in std::mem::replace(body, Vec::with_capacity(body.len())) {
        stmt.bodies_mut().for_each(|inner| clean(inner, unused));
        match stmt {
            Stmt::Moves(ref mut moves, _) => {
                moves.retain(|(phi, _)| !unused.contains(phi));
                if !moves.is_empty() {
                    body.push(stmt);
                }
            }
            Stmt::If(branch) => flatten(branch, body),
            Stmt::Loop(mut inner, head) => {
                drop_last_continue(&mut inner);
                body.push(Stmt::Loop(inner, head));
            }
            _ => body.push(stmt),
        }
    }
}

fn flatten(mut branch: Box<If>, out: &mut Vec<Stmt>) {
    let jump_rank = |arm: &[Stmt]| match arm.last() {
        Some(Stmt::Break) => 2,
        Some(Stmt::Continue) => 1,
        _ => 0,
    };
    let (yes, no) = (jump_rank(&branch.yes), jump_rank(&branch.no));
    if no > yes || branch.yes.is_empty() {
        std::mem::swap(&mut branch.yes, &mut branch.no);
        branch.negated ^= true;
    }
    // Two arms that both go round again stay as they are: their `continue`s may both be dropped.
    let lifted = yes.max(no) > 0 && (yes, no) != (1, 1);
    let after = if lifted { std::mem::take(&mut branch.no) } else { Vec::new() };
    out.extend((!branch.yes.is_empty()).then_some(Stmt::If(branch)));
    out.extend(after);
}

fn drop_last_continue(body: &mut Vec<Stmt>) {
    match body.pop() {
        Some(Stmt::If(mut branch)) => {
            [&mut branch.yes, &mut branch.no].into_iter().for_each(drop_last_continue);
            if branch.yes.is_empty() {
                flatten(branch, body);
            } else {
                body.push(Stmt::If(branch));
            }
        }
        Some(Stmt::Continue) | None => {}
        Some(other) => body.push(other),
    }
}
