//! Operands as rows, and the steps that compute one row from others.

use ptxplay_ptx::{AddressMap, Instruction, Operand, RegisterId, Special, VariableId};

use super::{Decoded, Decoder, UNKNOWN_FORM};
use crate::code::{Preset, Step, reference_handle};
use crate::lanes::{ALL, LANES, Row, Values, lanes};
use crate::layout::Home;

impl Decoder<'_> {
    pub(super) fn register(&self, id: RegisterId) -> Row {
        self.routine.rows.start + id.0 as Row
    }

    pub(super) fn preset(&mut self, preset: Preset) -> Row {
        *self.presets.entry(preset).or_insert_with(|| {
            self.rows += 1;
            self.rows - 1
        })
    }

    pub(super) fn constant(&mut self, value: u64) -> Row {
        self.preset(Preset::Constant(value))
    }

    pub(super) fn temporary(&mut self) -> Row {
        if self.temporaries_used == self.temporaries.len() {
            self.temporaries.push(self.rows);
            self.rows += 1;
        }
        self.temporaries_used += 1;
        self.temporaries[self.temporaries_used - 1]
    }

    pub(super) fn source(&mut self, operand: &Operand) -> Decoded<Row> {
        Ok(match *operand {
            Operand::Register(id) | Operand::Selected { register: id, .. } => self.register(id),
            Operand::Not(id) => {
                let row = self.temporary();
                self.map(row, [self.register(id)], |[p]| !p);
                row
            }
            Operand::Immediate(value) => self.constant(value),
            Operand::Special(special) => self.special(special),
            Operand::Variable { id, offset } => self.variable(id, offset as u64)?,
            Operand::Function(id) => self.constant(AddressMap::function_address(id)),
            Operand::Sink => self.constant(0),
            Operand::Vector(ref elements) if elements.len() == 1 => self.source(&elements[0])?,
            _ => return Err(UNKNOWN_FORM),
        })
    }

    pub(super) fn destination(&self, operand: &Operand) -> Decoded<Row> {
        match *operand {
            Operand::Register(id) | Operand::Selected { register: id, .. } => Ok(self.register(id)),
            Operand::Sink => Ok(self.sink),
            Operand::Vector(ref elements) if elements.len() == 1 => self.destination(&elements[0]),
            _ => Err(UNKNOWN_FORM),
        }
    }

    /// The rows of `d|p`; the second is the sink if there is only `d`.
    pub(super) fn pair(&self, operand: &Operand) -> Decoded<[Row; 2]> {
        match operand {
            Operand::Pair(both) => Ok([self.destination(&both[0])?, self.destination(&both[1])?]),
            one => Ok([self.destination(one)?, self.sink]),
        }
    }

    /// The first `N` operands, with zero for those that are not there.
    pub(super) fn sources<const N: usize>(&mut self, operands: &[Operand]) -> Decoded<[Row; N]> {
        let mut rows = [self.constant(0); N];
        for (row, operand) in rows.iter_mut().zip(operands) {
            *row = self.source(operand)?;
        }
        Ok(rows)
    }

    /// The destination and sources of an instruction of the usual form.
    pub(super) fn operands<const N: usize>(&mut self, i: &Instruction) -> Decoded<(Row, [Row; N])> {
        Ok((self.destination(&i.operands[0])?, self.sources(&i.operands[1..])?))
    }

    pub(super) fn source_vector(&mut self, operand: &Operand) -> Decoded<Vec<Row>> {
        operand.elements().iter().map(|element| self.source(element)).collect()
    }

    pub(super) fn destination_vector(&self, operand: &Operand) -> Decoded<Vec<Row>> {
        operand.elements().iter().map(|element| self.destination(element)).collect()
    }

    fn special(&mut self, special: Special) -> Row {
        use Special::{Clock, Clock64, ClockHi, Globaltimer, GlobaltimerHi, GlobaltimerLo};
        let shift = match special {
            Clock | Clock64 | Globaltimer | GlobaltimerLo => 0,
            ClockHi | GlobaltimerHi => 32,
            fixed => return self.preset(Preset::Special(fixed)),
        };
        let row = self.temporary();
        self.steps.push(Step::Clock { row, shift });
        row
    }

    /// A row that holds the address of a variable, plus `offset`.
    pub(super) fn variable(&mut self, id: VariableId, offset: u64) -> Decoded<Row> {
        let address = match self.layout.homes.get(&id) {
            Some(&Home::Fixed(address)) => address,
            Some(&Home::Frame(_, slot)) => {
                let slot = u64::from(slot.ok_or(UNKNOWN_FORM)?);
                let offset = offset.wrapping_add(slot << self.layout.local_slots.shift);
                let row = self.temporary();
                self.map(row, [self.routine.frame_row()], move |[frame]| {
                    frame.wrapping_add(offset)
                });
                return Ok(row);
            }
            None => match self.addresses.variable(id) {
                Some(allocation) => self.addresses.address(allocation),
                None => reference_handle(id),
            },
        };
        Ok(self.constant(address.wrapping_add(offset)))
    }

    /// A step that may read any lane.
    pub(super) fn compute(&mut self, step: impl Fn(&mut [Values], u32) + Send + Sync + 'static) {
        self.steps.push(Step::Compute(Box::new(step)));
    }

    /// `d = f(sources)` in each lane, for a cheap `f`: a whole warp is computed as vectors.
    pub(super) fn map<const N: usize>(
        &mut self,
        d: Row,
        sources: [Row; N],
        f: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) {
        self.compute(move |file, mask| {
            if mask != ALL {
                return by_lane(file, mask, d, sources, &f);
            }
            let rows = sources.map(|row| &file[row]);
            let mut result = [0; LANES];
            for (lane, value) in result.iter_mut().enumerate() {
                *value = f(std::array::from_fn(|n| rows[n][lane]));
            }
            file[d] = result;
        });
    }

    /// [`Self::map`] for an `f` that is rare or has branches, in half the code.
    pub(super) fn each<const N: usize>(
        &mut self,
        d: Row,
        sources: [Row; N],
        f: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) {
        self.compute(move |file, mask| by_lane(file, mask, d, sources, &f));
    }

    pub(super) fn assign(&mut self, d: Row, source: Row) {
        if d != self.sink {
            self.map(d, [source], |[a]| a);
        }
    }
}

#[inline(always)]
fn by_lane<const N: usize>(
    file: &mut [Values],
    mask: u32,
    d: Row,
    sources: [Row; N],
    f: &impl Fn([u64; N]) -> u64,
) {
    for lane in lanes(mask) {
        file[d][lane] = f(std::array::from_fn(|n| file[sources[n]][lane]));
    }
}
