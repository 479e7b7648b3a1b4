//! Runs code at compile time, for `constexpr` and for the initial values of variables.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use crate::ir::{
    Code, Data, FunctionId, GlobalId, Inst, Label, Op, Operand, Reg, SlotId, Symbol, Ty, fold,
};
use crate::limits;

pub enum Stop {
    NotConstant,
    TooLong,
    TooLarge,
}

/// What running code may reach outside itself.
pub trait Environment {
    fn code(&mut self, function: FunctionId) -> Option<Rc<Code>>;
    /// The size and contents of a variable that never changes.
    fn constant(&self, global: GlobalId) -> Option<(u64, &Data)>;
}

struct Frame {
    code: Rc<Code>,
    places: IndexVec<Label, usize>,
    next: usize,
    registers: IndexVec<Reg, Option<Operand>>,
    arguments: Vec<Operand>,
    /// Its first slot's number among the objects.
    base: usize,
}

struct Machine<'a> {
    environment: &'a mut dyn Environment,
    /// The size and contents of every live slot.
    objects: IndexVec<SlotId, (u64, Data)>,
    steps: &'a mut usize,
}

/// Runs `code`, and gives what it leaves in its first slot. `steps` counts across all runs.
pub fn run(environment: &mut dyn Environment, code: Code, steps: &mut usize) -> Result<Data, Stop> {
    let mut machine = Machine { environment, objects: IndexVec::new(), steps };
    let mut frames = vec![machine.enter(Rc::new(code), Vec::new())?];
    loop {
        let depth = frames.len();
        let frame = frames.last_mut().ok_or(Stop::NotConstant)?;
        let code = frame.code.clone();
        let Some(inst) = code.insts.get(frame.next) else { break };
        machine.spend(1)?;
        frame.next += 1;
        let args = inst.args.iter().map(|&arg| match arg {
            Operand::Reg(reg) => frame.registers[reg],
            Operand::Address(Symbol::Slot(slot), at) => {
                Some(Operand::Address(Symbol::Slot(slot + frame.base), at))
            }
            _ => Some(arg),
        });
        let args: Vec<_> = args.collect::<Option<_>>().ok_or(Stop::NotConstant)?;
        match (&inst.op, &args[..]) {
            (Op::Call(_), [Operand::Address(Symbol::Function(id), 0), arguments @ ..]) => {
                let callee = machine.environment.code(*id).ok_or(Stop::NotConstant)?;
                if depth > limits::CONSTANT_CALL_DEPTH {
                    return Err(Stop::TooLong);
                }
                frames.push(machine.enter(callee, arguments.to_vec())?);
            }
            (Op::Return, _) => {
                machine.objects.truncate(frame.base);
                frames.pop();
                let caller = frames.last_mut().ok_or(Stop::NotConstant)?;
                for &out in &caller.code.insts[caller.next - 1].outs {
                    caller.registers[out] = args.first().copied();
                }
            }
            _ => machine.step(frame, inst, &args)?,
        }
    }
    let (_, data) = machine.objects.swap_remove(SlotId::new(0));
    let dangles = data.addresses.values().any(|(symbol, _)| matches!(symbol, Symbol::Slot(_)));
    if dangles { Err(Stop::NotConstant) } else { Ok(data) }
}

impl Machine<'_> {
    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        *self.steps += steps;
        if *self.steps > limits::CONSTANT_STEPS { Err(Stop::TooLong) } else { Ok(()) }
    }

    fn enter(&mut self, code: Rc<Code>, arguments: Vec<Operand>) -> Result<Frame, Stop> {
        self.spend(code.insts.len() / 4)?;
        let base = self.objects.len();
        self.objects.extend(code.slots.iter().map(|slot| (slot.size, Data::default())));
        let registers = index_vec![None; code.registers.len()];
        Ok(Frame { places: code.places(), code, next: 0, registers, arguments, base })
    }

    fn step(&mut self, frame: &mut Frame, inst: &Inst, args: &[Operand]) -> Result<(), Stop> {
        let at = |address: Operand, offset: i64, n: usize| match address {
            Operand::Address(symbol, at) => {
                let byte = at.wrapping_add(offset).wrapping_add(n as i64 * inst.ty.size() as i64);
                u32::try_from(byte).map(|byte| (symbol, byte.into())).map_err(|_| Stop::NotConstant)
            }
            _ => Err(Stop::NotConstant),
        };
        match (&inst.op, args) {
            (Op::Label(_) | Op::Marker(_), _) => {}
            (Op::Jump(label), _) => frame.next = frame.places[*label],
            (Op::Branch(label, when), [Operand::Const(test)]) => {
                if (*test != 0) == *when {
                    frame.next = frame.places[*label];
                }
            }
            (Op::Parameter(index, _), _) => {
                frame.registers[inst.outs[0]] = frame.arguments.get(*index).copied();
            }
            (Op::Load(access), &[address]) => {
                for (n, &out) in inst.outs.iter().enumerate() {
                    frame.registers[out] = self.load(at(address, access.offset, n)?, inst.ty);
                }
            }
            (Op::Store(access), [address, values @ ..]) => {
                for (n, &value) in values.iter().enumerate() {
                    self.store(at(*address, access.offset, n)?, inst.ty, value)?;
                }
            }
            (op, _) => {
                let value = fold::instruction(op, inst.ty, args).ok_or(Stop::NotConstant)?;
                frame.registers[inst.outs[0]] = Some(value);
            }
        }
        Ok(())
    }

    fn load(&self, (symbol, at): (Symbol, u64), ty: Ty) -> Option<Operand> {
        let (size, data) = match symbol {
            Symbol::Slot(object) => self.objects.get(object).map(|(size, data)| (*size, data))?,
            Symbol::Global(id) => self.environment.constant(id)?,
            _ => return None,
        };
        match data.addresses.range(at.saturating_sub(7)..at + ty.size()).next() {
            Some((&start, &(symbol, offset))) => {
                (start == at && ty.size() == 8).then_some(Operand::Address(symbol, offset))
            }
            None => (at + ty.size() <= size).then(|| Operand::Const(data.read(at, ty.size()))),
        }
    }

    fn store(&mut self, (symbol, at): (Symbol, u64), ty: Ty, value: Operand) -> Result<(), Stop> {
        let Symbol::Slot(object) = symbol else { return Err(Stop::NotConstant) };
        let end = at + ty.size();
        let object = self.objects.get_mut(object).filter(|(size, _)| end <= *size);
        let (_, data) = object.ok_or(Stop::NotConstant)?;
        if end > limits::INITIALISED_BYTES {
            return Err(Stop::TooLarge);
        }
        while let Some((&start, _)) = data.addresses.range(at.saturating_sub(7)..end).next() {
            data.addresses.remove(&start);
        }
        let bits = match value {
            Operand::Const(bits) => bits,
            Operand::Address(symbol, offset) if at % 8 == 0 => {
                data.addresses.insert(at, (symbol, offset));
                0
            }
            _ => return Err(Stop::NotConstant),
        };
        let grown = (end as usize).saturating_sub(data.bytes.len());
        data.bytes.resize(data.bytes.len() + grown, 0);
        data.bytes[at as usize..end as usize]
            .copy_from_slice(&bits.to_le_bytes()[..ty.size() as usize]);
        self.spend(grown / 16)
    }
}
