//! The functions that the driver supplies: `printf`, `assert`, `malloc` and `free`.

use ptxplay_ptx::{Builtin, Call, FaultKind, FunctionId, Space, heap, limits};

use super::{Lowered, Lowerer};
use crate::ir::{Access, Arg, AtomicOp, Binary, Op, RegionId, SiteKind, Ty, Value};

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
            Builtin::Free => {
                self.free(first);
                zero
            }
            Builtin::AssertFail => {
                let never = self.f.bool(false);
                self.f.check(never, SiteKind::Assert, first);
                zero
            }
        };
        self.give_results(call, vec![vec![result]]);
        Ok(())
    }

    /// `malloc.wgsl` gives 1 for a full heap, and 2 if it found no gap.
    fn malloc(&mut self, bytes: Value) -> Value {
        let Some(heap) = self.request.launch.addresses.malloc_heap() else { return self.f.u64(0) };
        let base = self.allocation_address(heap);
        let bytes = self.f.binary(Binary::MinU, bytes, u32::MAX);
        let offset = self.on_records(base, AtomicOp::Malloc, bytes);
        let has_answer = self.f.ne(offset, 2);
        self.f.check(has_answer, SiteKind::Plain(FaultKind::HeapExhausted), 0);
        let start = self.f.and(offset, !(heap::GRAIN - 1));
        let granted = self.f.eq(start, offset);
        let start = self.f.resize(start, Ty::U64, false);
        let address = self.f.add(base, start);
        self.f.select(granted, address, 0)
    }

    fn free(&mut self, address: Value) {
        let mut fine = self.f.eq(address, 0);
        if let Some(heap) = self.request.launch.addresses.malloc_heap() {
            let base = self.allocation_address(heap);
            let offset = self.f.sub(address, Arg::Number(self.f[RegionId(heap.0)].address));
            let offset = self.f.binary(Binary::MinU, offset, u32::MAX);
            let was_block = self.on_records(base, AtomicOp::Free, offset);
            let was_block = self.f.ne(was_block, 0);
            fine = self.f.or(fine, was_block);
        }
        let kind = SiteKind::Access { bytes: 1, write: true, origin: None, near: Vec::new() };
        self.f.check(fine, kind, address);
    }

    fn on_records(&mut self, heap: Value, op: AtomicOp, operand: Value) -> Value {
        let access = Access { strong: true, quiet: true, ..Access::new(Some(Space::Global), 4) };
        let args = [self.f.add(heap, Arg::Number(limits::MALLOC_BYTES)), self.f.low(operand)];
        self.f.append(Op::Atomic(access, op), Ty::U32, &args)
    }
}
