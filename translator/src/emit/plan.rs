//! Decides how each value is written: folded into its one use, as a `let`, or as a `var` declared
//! in the innermost scope that holds all its mentions.

use rustc_hash::FxHashMap;

use crate::ir::{Function, Intrinsic, Op, Ty, Value};
use crate::structure::{Stmt, Structured};

/// The most operations that are folded into one expression.
const LONGEST: u32 = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Unused,
    Folded,
    Let,
    Var,
    /// An array with an element for each of the invocation's threads.
    PerThread,
}

pub struct Plan {
    pub forms: Vec<Form>,
    /// The variables to declare, last first, each with the statement that it precedes. Statements
    /// are numbered in preorder.
    pub declarations: Vec<(u32, Value)>,
}

/// A statement, and the list that it is in.
struct Position {
    /// The statement whose body the list is; 0 for the function's body.
    parent: u32,
    list: u32,
    depth: u32,
    in_turns: bool,
}

#[derive(Clone, Copy)]
struct Mentions {
    /// The statement in the innermost common list that holds the first mention.
    first: u32,
    defined_at: Option<u32>,
}

struct Planner<'a> {
    f: &'a Function,
    uses: Vec<u32>,
    forms: Vec<Form>,
    positions: Vec<Position>,
    mentions: Vec<Option<Mentions>>,
    lists: u32,
}

impl Plan {
    pub fn new(f: &Function, structured: &Structured, has_turns: bool) -> Self {
        let count = f.insts.len();
        let mut planner = Planner {
            f,
            uses: vec![0; count],
            forms: vec![Form::Unused; count],
            positions: vec![Position { parent: 0, list: 0, depth: 0, in_turns: false }],
            mentions: vec![None; count],
            lists: 0,
        };
        planner.count_uses(&structured.body);
        planner.fold(&structured.body);
        planner.locate(&structured.body, 0, false);

        let mut declarations = Vec::new();
        for (value, mentions) in (0..).map(Value).zip(&planner.mentions) {
            let Some(Mentions { first, defined_at }) = *mentions else { continue };
            let form = &mut planner.forms[value.index()];
            if *form == Form::Folded || planner.uses[value.index()] == 0 || f[value].op.is_leaf() {
                continue;
            }
            let is_guarded =
                matches!(f[value].op, Op::Update(..)) && f.constant_of(f[value].args[1]) != Some(1);
            if defined_at == Some(first) && !is_guarded {
                *form = Form::Let;
                continue;
            }
            let outlives =
                f.loose && !structured.flags.contains(&value) && defined_at != Some(first);
            let at = if outlives { 1 } else { first };
            let is_shared = matches!(f[value].op, Op::Collective(_));
            let per_thread = has_turns && !is_shared && !planner.positions[at as usize].in_turns;
            *form = if per_thread { Form::PerThread } else { Form::Var };
            declarations.push((at, value));
        }
        declarations.sort_unstable_by(|a, b| b.cmp(a));
        Self { forms: planner.forms, declarations }
    }
}

impl Planner<'_> {
    fn count_uses(&mut self, body: &[Stmt]) {
        for stmt in body {
            stmt.uses(self.f).iter().for_each(|used| self.uses[used.index()] += 1);
            stmt.bodies().for_each(|inner| self.count_uses(inner));
        }
    }

    /// A value is folded into a use in the same run of instructions. A read is not moved past a
    /// write.
    fn fold(&mut self, body: &[Stmt]) {
        // The values that may still be folded: their sizes, and the era of the reads in them.
        let mut open = FxHashMap::<Value, (u32, Option<u32>)>::default();
        let mut era = 0;
        for stmt in body {
            let (mut size, mut reads) = (1, false);
            // The emitter writes the index of a word in a vector twice.
            let repeats = matches!(stmt, Stmt::Inst(value) if self.f[*value].op.cell()
                .is_some_and(|cell| u32::from(cell.bytes) * 8 < self.f[cell.store].element.bits()
                    && matches!(self.f[*value].op, Op::Read(_))));
            for used in stmt.uses(self.f) {
                let Some((more, read_in)) = open.remove(&used).filter(|_| !repeats) else {
                    continue;
                };
                let is_own_move = matches!(stmt, Stmt::Moves(..));
                if read_in.is_none_or(|then| then == era) && (is_own_move || size + more <= LONGEST)
                {
                    self.forms[used.index()] = Form::Folded;
                    (size, reads) = (size + more, reads || read_in.is_some());
                }
            }
            let Stmt::Inst(value) = *stmt else {
                open.clear();
                stmt.bodies().for_each(|inner| self.fold(inner));
                continue;
            };
            let op = self.f[value].op;
            era += u32::from(op.has_effect() && op != Op::Check);
            let is_movable = !op.has_effect() || op == Op::Effect(Intrinsic::Runaway);
            if is_movable && self.uses[value.index()] == 1 && self.f.ty(value) != Ty::Unit {
                open.insert(value, (size, (reads || matches!(op, Op::Read(_))).then_some(era)));
            }
        }
    }

    fn locate(&mut self, body: &[Stmt], parent: u32, in_turns: bool) {
        self.lists += 1;
        let (list, depth) = (self.lists, self.positions[parent as usize].depth + 1);
        for stmt in body {
            let at = self.positions.len() as u32;
            self.positions.push(Position { parent, list, depth, in_turns });
            stmt.uses(self.f).into_iter().for_each(|used| _ = self.mention(used, at));
            match stmt {
                Stmt::Inst(value) => self.mention(*value, at).defined_at = Some(at),
                Stmt::Moves(moves, _) => {
                    moves.iter().for_each(|&(phi, _)| _ = self.mention(phi, at))
                }
                _ => {}
            }
            let in_turns = in_turns || matches!(stmt, Stmt::Turns(_));
            stmt.bodies().for_each(|inner| self.locate(inner, at, in_turns));
        }
    }

    fn mention(&mut self, value: Value, mut at: u32) -> &mut Mentions {
        let position = |at: u32| &self.positions[at as usize];
        let mentions =
            self.mentions[value.index()].get_or_insert(Mentions { first: at, defined_at: None });
        while position(mentions.first).list != position(at).list {
            let is_deeper = position(mentions.first).depth > position(at).depth;
            let deeper = if is_deeper { &mut mentions.first } else { &mut at };
            *deeper = position(*deeper).parent;
        }
        mentions
    }
}
