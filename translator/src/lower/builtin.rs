//! The functions that the driver supplies: `printf`, `assert`, `malloc` and `free`.

use ptxplay_ptx::{Allocation, Builtin, Call, FaultKind, FunctionId, Space, limits};

use super::{Lowered, Lowerer};
use crate::ir::{Access, AtomicOp, Intrinsic, Op, SiteKind, Ty, Value};

/// CUDA's `printf` takes at most this many arguments.
const PRINTF_ARGUMENTS: u32 = 32;
/// The heap's first bytes hold how much of it is taken, and this is the alignment of each block.
pub const HEAP_GRAIN: u32 = 16;

impl Lowerer<'_> {
    pub(super) fn call_builtin(
        &mut self,
        builtin: Builtin,
        call: &Call,
        callee: FunctionId,
    ) -> Lowered {
        let arguments = self.take_arguments(call, callee);
        let zero = self.f.u64(0);
        let [first, second] = [0, 1].map(|index| {
            let value = arguments.get(index).and_then(|contents| contents.first());
            self.f.resize(*value.unwrap_or(&zero), Ty::U64, false)
        });
        let result = match builtin {
            Builtin::Vprintf => self.print(first, second),
            Builtin::Malloc => self.malloc(first),
            Builtin::Free => zero,
            Builtin::AssertFail => {
                let never = self.f.bool(false);
                self.f.check(never, SiteKind::Assert, first);
                zero
            }
        };
        self.give_results(call, vec![vec![result]]);
        Ok(())
    }

    /// Copies the format's address and the arguments to the report, for the host to format. How
    /// many there are is known only from the format, so it copies as many as any of the module's
    /// strings could ask for; those past the end of their variable fold to nothing.
    fn print(&mut self, format: Value, arguments: Value) -> Value {
        let addresses = &self.request.launch.addresses;
        let (mut count, mut most) = (self.f.u32(0), None);
        for allocation in addresses.allocations() {
            let Allocation::Variable(id) = *allocation else { continue };
            let variable = &self.module[id];
            let Some(text) = variable.initialiser.as_ref().filter(|_| variable.ty.bytes() == 1)
            else {
                continue;
            };
            let wanted = count_arguments(&text.bytes).min(PRINTF_ARGUMENTS);
            most = most.max(Some(wanted));
            let address = self.variable_address(id);
            let is_format = self.f.eq(format, address);
            count = self.f.select(is_format, wanted, count);
        }
        let words = self.f.u32(2 * most.unwrap_or(PRINTF_ARGUMENTS));
        let record = self.f.effect(Intrinsic::PrintBegin, &[format, words]);
        for index in 0..2 * most.unwrap_or(PRINTF_ARGUMENTS) {
            let address = self.f.add(arguments, 4 * index);
            let word = self.f.load(Access { quiet: true, ..Access::new(None, 4) }, address);
            let at = self.f.add(record, index);
            self.f.effect(Intrinsic::PrintWord, &[at, word]);
        }
        count
    }

    /// Takes the next bytes of the heap. Freed memory is not reused, so in a module that frees
    /// any, running out is a fault: hardware might have had room.
    fn malloc(&mut self, bytes: Value) -> Value {
        let Some(heap) = self.request.launch.addresses.malloc_heap() else { return self.f.u64(0) };
        let room = limits::MALLOC_BYTES as u32 - HEAP_GRAIN;
        let base = self.allocation_address(heap);
        let possible = self.f.le(bytes, room);
        let bytes = self.f.low(bytes);
        let padded = self.f.add(bytes, HEAP_GRAIN - 1);
        let padded = self.f.and(padded, !(HEAP_GRAIN - 1));
        let padded = self.f.select(possible, padded, 0);
        let access = Access { strong: true, ..Access::new(Some(Space::Global), 4) };
        let take = Op::Atomic(access, AtomicOp::Combine(Intrinsic::TakeFromHeap));
        let taken = self.f.append(take, Ty::U32, &[base, padded]);
        let end = self.f.add(taken, padded);
        let fits = self.f.le(end, room);
        if self.module.functions.iter().any(|function| function.builtin == Some(Builtin::Free)) {
            self.f.check(fits, SiteKind::Plain(FaultKind::HeapExhausted), 0);
        }
        let offset = self.f.add(taken, HEAP_GRAIN);
        let offset = self.f.and(offset, !(HEAP_GRAIN - 1));
        let offset = self.f.resize(offset, Ty::U64, false);
        let (address, granted) = (self.f.add(base, offset), self.f.and(possible, fits));
        self.f.select(granted, address, 0)
    }
}

/// How many arguments a format takes.
fn count_arguments(format: &[u8]) -> u32 {
    let (mut count, mut inside) = (0, false);
    for &byte in format.iter().take_while(|&&byte| byte != 0) {
        match byte {
            b'%' => inside = !inside,
            b'*' if inside => count += 1,
            b'h' | b'l' | b'L' | b'z' | b'j' | b't' => {}
            _ if inside && byte.is_ascii_alphabetic() => (count, inside) = (count + 1, false),
            _ => {}
        }
    }
    count
}
