//! What the driver and the texture unit supply: `printf`, `assert`, `malloc` and fetches.

use ptxplay_ptx::{Builtin, FaultKind, Rounding, Texture, Type, limits};

use super::execute::{Executed, Executor};
use crate::code::{Fetch, Query, reference_handle};
use crate::float::Format;
use crate::lanes::{Row, from_bytes, lanes, low_bits};
use crate::observe::Event;
use crate::printf::format_and_trace;

impl Executor<'_, '_, '_> {
    pub fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Row],
        result: Row,
        active: u32,
    ) -> Executed {
        let mask = low_bits(self.context.code.address_bits);
        for lane in lanes(active) {
            let argument = |n: usize| arguments.get(n).map_or(0, |&row| self.warp.file[row][lane]);
            let [first, second] = [0, 1].map(|n| argument(n) & mask);
            self.warp.file[result][lane] = match builtin {
                Builtin::Vprintf => self.print(first, second, lane)?,
                Builtin::AssertFail => {
                    return Err(self.fault(FaultKind::Assert { message: first }, lane));
                }
                Builtin::Malloc => self.allocate(first).unwrap_or(0),
                Builtin::Free if first == 0 || self.free(first) => 0,
                Builtin::Free => return Err(self.access_fault(first, 1, true, false, lane)),
            };
        }
        Ok(())
    }

    /// Gives how many arguments were printed.
    fn print(&mut self, format: u64, arguments: u64, lane: usize) -> Executed<u64> {
        if format == 0 || self.context.totals.printed_bytes > limits::PRINTED_BYTES {
            return Ok(u64::MAX);
        }
        let string = |address| self.bytes_from(address, lane)?.split(|&byte| byte == 0).next();
        let format =
            string(format).ok_or_else(|| self.access_fault(format, 1, false, false, lane))?;
        let mut stray = None;
        let (text, taken) = format_and_trace(
            format,
            self.bytes_from(arguments, lane).unwrap_or_default(),
            self.context.code.address_bits,
            |address| {
                let found = string(address).map(<[u8]>::to_vec);
                stray = stray.or((found.is_none() && address != 0).then_some(address));
                found
            },
        );
        if let Some(address) = stray {
            return Err(self.access_fault(address, 1, false, false, lane));
        }
        for &(offset, size) in &taken.arguments {
            self.peek(arguments + offset as u64, size, 1, lane);
        }
        for &(address, length) in &taken.strings {
            self.peek(address, 1, length, lane);
        }
        let totals = &mut self.context.totals;
        totals.printed += &text;
        totals.printed_bytes += text.len();
        Ok(taken.arguments.len() as u64)
    }

    fn allocate(&mut self, bytes: u64) -> Option<u64> {
        let memory = &mut *self.context.memory;
        let heap = memory.addresses().malloc_heap()?;
        let offset = memory.heap.allocate(bytes, limits::MALLOC_BYTES)?;
        let address = memory.addresses().address(heap) + offset;
        self.tell(&Event::Allocates(offset..offset + bytes));
        Some(address)
    }

    /// Whether `malloc` had given this address.
    fn free(&mut self, address: u64) -> bool {
        let memory = &mut *self.context.memory;
        let place = memory.addresses().locate(address);
        let place = place.filter(|&(id, _)| Some(id) == memory.addresses().malloc_heap());
        place.is_some_and(|(_, offset)| memory.heap.free(offset))
    }

    pub fn fetch(&mut self, fetch: &Fetch, active: u32) -> Executed {
        for lane in lanes(active) {
            let value = self.texture_value(fetch, lane);
            let (value, texel) = value.ok_or_else(|| self.fault(FaultKind::BadTexture, lane))?;
            texel.into_iter().for_each(|(address, size)| self.peek(address, size, 1, lane));
            for (&row, value) in fetch.results.iter().zip([value, 0, 0, 0]) {
                self.warp.file[row][lane] = value;
            }
        }
        Ok(())
    }

    /// The value and, if it is a texel, that one's address and size.
    fn texture_value(&self, fetch: &Fetch, lane: usize) -> Option<(u64, Option<(u64, usize)>)> {
        let (memory, file) = (&*self.context.memory, &self.warp.file);
        let handle = file[fetch.handle][lane] & low_bits(self.context.code.address_bits);
        let is_named = |texture: &&Texture| {
            memory.addresses().address(texture.allocation) == handle
                || texture.reference.map(reference_handle) == Some(handle)
        };
        let texture = self.context.launch.textures.iter().find(is_named)?;
        let (coordinates, floats, ty) = match &fetch.query {
            Query::Width => return Some((texture.width.into(), None)),
            Query::Height => return Some((texture.height.into(), None)),
            Query::Texel { coordinates, float_coordinates, ty } => {
                (coordinates, *float_coordinates, *ty)
            }
        };
        // An integer index into linear memory is not clamped: outside, it reads zero.
        if let (&[row], false) = (&coordinates[..], floats)
            && file[row][lane] as u32 >= texture.width
        {
            return Some((0, None));
        }
        let coordinate = |axis: usize, size: u32| {
            let bits = coordinates.get(axis).map_or(0, |&row| file[row][lane] as u32);
            let whole = if floats { f32::from_bits(bits) as i32 } else { bits as i32 };
            (whole.max(0) as u32).min(size.saturating_sub(1)) as usize
        };
        let (element, size) = (texture.element, texture.element.bytes() as usize);
        let index =
            coordinate(1, texture.height) * texture.width as usize + coordinate(0, texture.width);
        let bits = from_bytes(memory.bytes(texture.allocation).get(index * size..)?.get(..size)?);
        let value = match element {
            Type::F16 | Type::Bf16 if ty == Type::F32 => {
                Format::F32.encode(Format::of(element).decode(bits), Rounding::NearestEven)
            }
            _ => super::access::extend(bits, size, element.is_signed()),
        };
        Some((
            value,
            Some((memory.addresses().address(texture.allocation) + (index * size) as u64, size)),
        ))
    }
}
