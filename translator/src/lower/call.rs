//! Calls. A callee is inlined at each call. Functions that are recursive together are inlined as
//! one: a call among them saves the caller's registers on a stack and jumps.

use std::cell::RefCell;
use std::rc::Rc;

use ptxplay_ptx::{
    AddressMap, Call, Callee, FaultKind, FunctionId, Instruction, Operand, Parameter, RegisterId,
    Space, Type, limits,
};

use super::operand::ty_of;
use super::{Lowered, Lowerer};
use crate::ir::{Access, Arg, Block, Edge, RegionId, SiteKind, Ty, Value, Var};

/// An inlined copy of a function.
#[derive(Clone)]
pub struct Frame {
    pub function: FunctionId,
    /// The variable of its first register; the others follow.
    registers: Var,
    entry: Block,
    /// Where `ret` goes.
    pub returns: Block,
    recursion: Option<Rc<Recursion>>,
    /// The recursion that it was called from, if it is part of none.
    outer: Option<Rc<Recursion>>,
}

/// An inlined copy of functions that are recursive together.
struct Recursion {
    depth: Var,
    /// For each depth, which of `continuations` the call there returns to.
    callers: RegionId,
    continuations: RefCell<Vec<Block>>,
    /// Each function's frame, and the stack for each of its registers. Registers that a caller
    /// does not need after a call are never loaded, so their stacks are dropped later.
    members: Vec<(Frame, Vec<RegionId>)>,
}

pub enum Job {
    Body(Frame),
    /// Ends the block to which a recursion's functions return, once their calls are all known.
    Returns(Frame),
}

impl Default for Frame {
    fn default() -> Self {
        let (entry, returns) = (Block::ENTRY, Block::ENTRY);
        Self {
            function: FunctionId(0),
            registers: Var(0),
            entry,
            returns,
            recursion: None,
            outer: None,
        }
    }
}

impl Frame {
    pub fn register(&self, register: RegisterId) -> Var {
        Var(self.registers.0 + register.0)
    }

    pub fn entry(&self) -> Block {
        self.entry
    }

    pub fn depth(&self) -> Option<Var> {
        self.recursion.as_ref().map(|recursion| recursion.depth)
    }

    fn innermost_recursion(&self) -> Option<&Rc<Recursion>> {
        self.recursion.as_ref().or(self.outer.as_ref())
    }

    /// The depth of the recursion that is under way, and its functions.
    pub fn open_recursion(&self) -> Option<(Var, Vec<FunctionId>)> {
        let Recursion { depth, members, .. } = &**self.innermost_recursion()?;
        Some((*depth, members.iter().map(|(frame, _)| frame.function).collect()))
    }
}

impl Recursion {
    fn member(self: &Rc<Self>, function: FunctionId) -> Option<(Frame, &[RegionId])> {
        let (frame, stacks) = self.members.iter().find(|(frame, _)| frame.function == function)?;
        Some((Frame { recursion: Some(self.clone()), ..frame.clone() }, stacks))
    }
}

const LOCAL: Option<Space> = Some(Space::Local);

impl Lowerer<'_> {
    pub(super) fn enter_kernel(&mut self) -> Lowered {
        self.frame = self.new_frame(self.request.kernel, self.exit);
        self.jobs.push(Job::Body(self.frame.clone()));
        self.f.jump(self.frame.entry);
        self.fill_parameters()
    }

    fn new_frame(&mut self, function: FunctionId, returns: Block) -> Frame {
        let registers = Var(self.f.vars.len() as u32);
        for register in &self.module[function].registers {
            self.f.var(&register.name, ty_of(register.ty));
        }
        Frame { function, registers, entry: self.f.block(), returns, recursion: None, outer: None }
    }

    pub(super) fn call(&mut self, inst: &Instruction) -> Lowered {
        let Some(call) = inst.call() else { return Err(self.refuse(inst, "it calls nothing")) };
        let register = match call.callee {
            Callee::Direct(callee) => return self.call_function(inst, call, callee),
            Callee::Indirect(register) => register,
        };
        let address = self.read(&Operand::Register(register), Type::U64);
        // No value may be used after a call: a recursive one returns from another depth.
        let done = self.f.block();
        for callee in self.module.callees(self.frame.function, call) {
            let chosen = self.f.eq(address, Arg::Number(AddressMap::function_address(callee)));
            let (inside, next) = (self.f.block(), self.f.block());
            self.f.branch(chosen, inside, next);
            self.f.cursor = inside;
            self.call_function(inst, call, callee)?;
            self.f.jump(done);
            self.f.cursor = next;
        }
        let never = self.f.bool(false);
        self.f.check(never, SiteKind::Plain(FaultKind::BadTarget), 0);
        self.f.jump(done);
        self.f.cursor = done;
        Ok(())
    }

    fn call_function(&mut self, inst: &Instruction, call: &Call, callee: FunctionId) -> Lowered {
        if let Some(builtin) = self.module[callee].builtin {
            return self.call_builtin(builtin, call, callee);
        }
        if self.module[callee].is_kernel {
            return Err(self.refuse(inst, "a kernel cannot be called"));
        }
        if let Some(recursion) = self.frame.recursion.clone()
            && let Some((frame, _)) = recursion.member(callee)
        {
            self.call_recursively(call, &recursion, &frame);
            return Ok(());
        }
        let after = self.f.block();
        let (frame, depth) = match self.graph.cycle(callee).map(<[_]>::to_vec) {
            Some(members) => (self.enter_recursion(&members, callee, after), Some(self.f.u32(0))),
            None => {
                let outer = self.frame.innermost_recursion().cloned();
                let frame = Frame { outer, ..self.new_frame(callee, after) };
                self.jobs.push(Job::Body(frame.clone()));
                (frame, None)
            }
        };
        let arguments = self.take_arguments(call, callee);
        self.give(&frame, &self.module[callee].parameters, depth, arguments);
        self.f.jump(frame.entry);
        self.f.cursor = after;
        let results = self.take_results(&frame, depth);
        self.give_results(call, results);
        Ok(())
    }

    fn enter_recursion(
        &mut self,
        members: &[FunctionId],
        first: FunctionId,
        after: Block,
    ) -> Frame {
        let stack = |this: &mut Self, name: &str, ty: Type| {
            let bytes = ty.bytes().max(4) * limits::GPU_CALL_DEPTH;
            this.new_region(&format!("{name}_stack"), Space::Local, bytes.into())
        };
        let returns = self.f.block();
        let recursion = Rc::new(Recursion {
            depth: self.f.var("depth", Ty::U32),
            callers: stack(self, "caller", Type::U32),
            continuations: RefCell::new(vec![after]),
            members: (members.iter())
                .map(|&member| {
                    let registers = self.module[member].registers.iter();
                    let stacks = registers.map(|r| stack(self, &r.name, r.ty)).collect();
                    (self.new_frame(member, returns), stacks)
                })
                .collect(),
        });
        let zero = self.f.u32(0);
        self.f.set(recursion.depth, zero);
        self.push(recursion.callers, zero, zero);

        let frames = members.iter().filter_map(|&member| Some(recursion.member(member)?.0));
        let frames: Vec<_> = frames.collect();
        self.jobs.push(Job::Returns(frames[0].clone()));
        self.jobs.extend(frames.iter().cloned().map(Job::Body));
        frames.into_iter().find(|frame| frame.function == first).unwrap_or_default()
    }

    fn call_recursively(&mut self, call: &Call, recursion: &Rc<Recursion>, callee: &Frame) {
        let Some((caller, stacks)) = recursion.member(self.frame.function) else { return };
        let vars = (0..).map(|index| caller.register(RegisterId(index)));
        let depth = self.f.get(recursion.depth);
        let deeper = self.f.add(depth, 1);
        let fits = self.f.lt(deeper, limits::GPU_CALL_DEPTH);
        self.f.check(fits, SiteKind::Plain(FaultKind::StackOverflow), 0);
        self.when(fits, |this| {
            let arguments = this.take_arguments(call, callee.function);
            for (var, &stack) in vars.clone().zip(stacks) {
                let value = this.f.get(var);
                this.push(stack, depth, value);
            }
            let after = this.f.block();
            let number = this.f.u32(recursion.continuations.borrow().len() as u32);
            recursion.continuations.borrow_mut().push(after);
            this.push(recursion.callers, deeper, number);
            this.f.set(recursion.depth, deeper);
            this.give(callee, &this.module[callee.function].parameters, Some(deeper), arguments);
            this.f.jump(callee.entry);

            this.f.cursor = after;
            let deeper = this.f.get(recursion.depth);
            let results = this.take_results(callee, Some(deeper));
            let depth = this.f.sub(deeper, 1);
            this.f.set(recursion.depth, depth);
            for (var, &stack) in vars.zip(stacks) {
                let value = this.pop(stack, depth, this.f[var].ty);
                this.f.set(var, value);
            }
            this.give_results(call, results);
        });
    }

    pub(super) fn end_returns(&mut self, frame: &Frame) {
        let Some(recursion) = &frame.recursion else { return };
        self.f.cursor = frame.returns;
        let depth = self.f.get(recursion.depth);
        let caller = self.pop(recursion.callers, depth, Ty::U32);
        self.f.switch(caller, recursion.continuations.take().into_iter().map(Edge::from).collect());
    }

    fn push(&mut self, stack: RegionId, depth: Value, value: Value) {
        let value = if self.f.ty(value) == Ty::Bool { self.f.select(value, 1, 0) } else { value };
        let bytes = self.f.ty(value).bits() / 8;
        let address = self.element_address(stack, depth, bytes);
        self.f.store(Access { quiet: true, ..Access::new(LOCAL, bytes) }, address, value);
    }

    fn pop(&mut self, stack: RegionId, depth: Value, ty: Ty) -> Value {
        let bytes = ty.bits().max(32) / 8;
        let address = self.element_address(stack, depth, bytes);
        let value = self.f.load(Access { quiet: true, ..Access::new(LOCAL, bytes) }, address);
        if ty == Ty::Bool { self.f.ne(value, 0) } else { value }
    }
}

/// A parameter's contents on their way between frames: one value if it is at most 8 bytes, and
/// otherwise one for each of its [`pieces`].
type Contents = Vec<Value>;

/// The offsets and sizes in which a parameter is copied.
fn pieces(bytes: u64) -> impl Iterator<Item = (u32, u32)> {
    let bytes = bytes as u32;
    let piece = move |at: u32| (at < bytes).then(|| (at, 1 << (bytes - at).min(8).ilog2()));
    std::iter::successors(piece(0), move |&(at, size)| piece(at + size))
}

impl Lowerer<'_> {
    fn load_contents(&mut self, base: Value, bytes: u64) -> Contents {
        let load = |(at, size)| {
            let address = self.f.add(base, at);
            self.f.load(Access { quiet: true, ..Access::new(LOCAL, size) }, address)
        };
        pieces(bytes).map(load).collect()
    }

    fn store_contents(&mut self, base: Value, bytes: u64, contents: Contents) {
        for ((at, size), value) in pieces(bytes).zip(contents) {
            let address = self.f.add(base, at);
            let value = self.convert(value, Ty::of_bytes(size));
            self.f.store(Access { quiet: true, ..Access::new(LOCAL, size) }, address, value);
        }
    }

    fn convert(&mut self, value: Value, ty: Ty) -> Value {
        match (self.f.ty(value), ty) {
            (Ty::Bool, Ty::Bool) => value,
            (Ty::Bool, _) => {
                let one = self.f.constant(ty, 1);
                self.f.select(value, one, 0)
            }
            (_, Ty::Bool) => self.f.ne(value, 0),
            _ => self.f.resize(value, ty, false),
        }
    }

    pub(super) fn take_arguments(&mut self, call: &Call, callee: FunctionId) -> Vec<Contents> {
        let formals = self.module[callee].parameters.iter();
        let take = |(actual, formal): (&Operand, &Parameter)| match (actual, *formal) {
            (&Operand::Variable { id, .. }, _) if self.module[id].space == Space::Param => {
                let base = self.variable_address(id);
                self.load_contents(base, self.module[id].bytes)
            }
            (&Operand::Register(id), _) => vec![self.read(actual, self.register_type(id))],
            (_, Parameter::Register(id)) => vec![self.read(actual, self.module[callee][id].ty)],
            (_, Parameter::Variable(_)) => vec![self.read(actual, Type::B64)],
        };
        call.arguments.iter().zip(formals).map(take).collect()
    }

    fn give(
        &mut self,
        to: &Frame,
        formals: &[Parameter],
        depth: Option<Value>,
        all: Vec<Contents>,
    ) {
        for (formal, contents) in formals.iter().zip(all) {
            match (*formal, contents.first()) {
                (Parameter::Register(id), Some(&value)) => {
                    let value = self.convert(value, self.f[to.register(id)].ty);
                    self.f.set(to.register(id), value);
                }
                (Parameter::Register(_), None) => {}
                (Parameter::Variable(id), _) => {
                    let base = self.variable_address_at(id, depth);
                    self.store_contents(base, self.module[id].bytes, contents);
                }
            }
        }
    }

    fn take_results(&mut self, from: &Frame, depth: Option<Value>) -> Vec<Contents> {
        let formals = self.module[from.function].results.iter();
        let take = |formal: &Parameter| match *formal {
            Parameter::Register(id) => vec![self.f.get(from.register(id))],
            Parameter::Variable(id) => {
                let base = self.variable_address_at(id, depth);
                self.load_contents(base, self.module[id].bytes)
            }
        };
        formals.map(take).collect()
    }

    pub(super) fn give_results(&mut self, call: &Call, results: Vec<Contents>) {
        let frame = self.frame.clone();
        for (actual, contents) in call.results.iter().zip(results) {
            let place = match *actual {
                Operand::Register(id) => Parameter::Register(id),
                Operand::Variable { id, .. } => Parameter::Variable(id),
                _ => continue,
            };
            let depth = frame.depth().map(|depth| self.f.get(depth));
            self.give(&frame, &[place], depth, vec![contents]);
        }
    }
}
