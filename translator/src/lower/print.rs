//! `printf`, which leaves a record for the host to format.
//!
//! On the fast route a record has the addresses of its strings, and the host reads those after the
//! launch. On the general one the strings are copied as they are now.

use ptxplay_ptx::Allocation;

use super::Lowerer;
use crate::ir::{Access, Function, Intrinsic, Op, Ty, Value};

/// The fast route copies no more than this. A table of bytes can look like a very long format.
const MOST_ARGUMENTS: u32 = 32;

impl Lowerer<'_> {
    /// Gives the number of arguments, but see [`uses_printed_count`].
    pub(super) fn print(&mut self, format: Value, arguments: Value) -> Value {
        if self.request.options.force.copied_strings {
            return self.print_copies(format, arguments);
        }
        // How many arguments there are is known only from the format, so this copies as many as
        // any of the module's strings asks for. Those past the end of their variable fold away.
        let texts = self.request.launch.addresses.allocations().iter().filter_map(|allocation| {
            let Allocation::Variable(id) = *allocation else { return None };
            self.module[id].initialiser.as_ref().filter(|_| self.module[id].ty.bytes() == 1)
        });
        let most = texts.map(|text| printf_arguments(&text.bytes)).max().unwrap_or(0);
        let most = 2 * most.min(MOST_ARGUMENTS);
        let words = self.f.u32(most);
        let record = self.f.effect(Intrinsic::PrintBegin, &[format, words]);
        // Or it would be named after the call's result.
        let name = self.f.var("record", Ty::U32);
        self.f.set(name, record);
        for index in 0..most {
            let offset = self.f.u32(4 * index);
            let (word, index) = (self.peek_at(arguments, offset, 4), self.f.u32(index));
            self.f.effect(Intrinsic::PrintWord, &[record, index, word]);
        }
        record
    }

    fn print_copies(&mut self, format: Value, arguments: Value) -> Value {
        let pointer_bytes = self.f.u32(self.module.address_bits / 8);
        let none = self.f.u32(0);
        // Calls `take` with the offset, the size and the kind of each argument, and counts them.
        let for_each_argument = |this: &mut Self, take: &dyn Fn(&mut Self, [Value; 3])| {
            this.for_each_byte(format, [none; 3], |this, _, byte, [state, end, count]| {
                let step = this.f.call(Intrinsic::FormatStep, &[state, byte, pointer_bytes]);
                let [state, size, is_string] = [0, 1, 2].map(|index| this.f.word(step, index));
                let (is_wide, odd) = (this.f.eq(size, 8), this.f.and(end, 4));
                let padding = this.f.select(is_wide, odd, 0);
                let (offset, takes) = (this.f.add(end, padding), this.f.ne(size, 0));
                this.when(takes, |this| take(this, [offset, size, is_string]));
                let more = this.f.select(takes, 1, 0);
                [state, this.f.add(offset, size), this.f.add(count, more)]
            })
        };
        let (_, [_, bytes, count]) = for_each_argument(self, &|_, _| {});
        let (copy, words) = (self.copy_string(format), self.f.shr(bytes, 2));
        let copy = self.f.resize(copy, Ty::U64, false);
        let record = self.f.effect(Intrinsic::PrintBegin, &[copy, words]);
        for_each_argument(self, &|this, [offset, size, is_string]| {
            let (is_wide, next) = (this.f.eq(size, 8), this.f.add(offset, 4));
            let [low, high] = [offset, next].map(|offset| this.peek_at(arguments, offset, 4));
            let high = this.f.select(is_wide, high, 0);
            let (argument, value) = (this.f.var("argument", Ty::U64), this.f.pack(&[low, high]));
            this.f.set(argument, value);
            let is_string = this.f.ne(is_string, 0);
            this.when(is_string, |this| {
                let copy = this.copy_string(value);
                let copy = this.f.resize(copy, Ty::U64, false);
                this.f.set(argument, copy);
            });
            let value = this.f.get(argument);
            let always = this.f.bool(true);
            for (word, (offset, is_wanted)) in (0..).zip([(offset, always), (next, is_wide)]) {
                // Another thread may have changed the format since the record was sized.
                let (index, word) = (this.f.shr(offset, 2), this.f.word(value, word));
                let fits = this.f.lt(index, words);
                let is_wanted = this.f.and(is_wanted, fits);
                this.when(is_wanted, |this| {
                    this.f.effect(Intrinsic::PrintWord, &[record, index, word]);
                });
            }
        });
        let is_null = self.f.eq(format, 0);
        self.f.select(is_null, u32::MAX, count)
    }

    /// Copies a string into a record with no format. Gives its place in the report, or 0 for null.
    fn copy_string(&mut self, string: Value) -> Value {
        let (is_given, function) = (self.f.ne(string, 0), self.frame.function.0.try_into().ok());
        // Only its start must exist, since a precision may stand in for its end.
        self.when(is_given, |this| {
            this.f.load(Access { function, ..Access::new(None, 1) }, string);
        });
        let (length, []) = self.for_each_byte(string, [], |_, _, _, state| state);
        let words = self.f.shr(length, 2);
        let (words, null, empty) = (self.f.add(words, 1), self.f.u64(0), self.f.u32(0));
        let record = self.f.effect(Intrinsic::PrintBegin, &[null, words]);
        self.for_each_byte(string, [empty], |this, index, byte, [word]| {
            let place = this.f.and(index, 3);
            let (is_first, shift) = (this.f.eq(place, 0), this.f.mul(place, 8));
            let (word, byte) = (this.f.select(is_first, 0, word), this.f.shl(byte, shift));
            let (word, fits) = (this.f.or(word, byte), this.f.lt(index, length));
            this.when(fits, |this| {
                let index = this.f.shr(index, 2);
                this.f.effect(Intrinsic::PrintWord, &[record, index, word]);
            });
            [word]
        });
        self.f.select(is_given, record, 0)
    }

    /// Builds a loop over a string. `body` takes an index, its byte and the loop's state, and gives
    /// the next state. Gives the string's length, and the last state.
    fn for_each_byte<const N: usize>(
        &mut self,
        string: Value,
        start: [Value; N],
        body: impl FnOnce(&mut Self, Value, Value, [Value; N]) -> [Value; N],
    ) -> (Value, [Value; N]) {
        let (counter, zero) = (self.f.var("position", Ty::U32), self.f.u32(0));
        let vars = start.map(|_| self.f.var("state", Ty::U32));
        self.f.set(counter, zero);
        vars.iter().zip(start).for_each(|(&var, value)| self.f.set(var, value));
        let [head, inside, after] = [(); 3].map(|()| self.f.block());
        self.f.jump(head);

        self.f.cursor = head;
        let (index, state) = (self.f.get(counter), vars.map(|var| self.f.get(var)));
        let byte = self.peek_at(string, index, 1);
        let goes_on = self.f.ne(byte, 0);
        self.f.branch(goes_on, inside, after);

        self.f.cursor = inside;
        let next = body(self, index, byte, state);
        vars.iter().zip(next).for_each(|(&var, value)| self.f.set(var, value));
        let next = self.f.add(index, 1);
        self.f.set(counter, next);
        self.f.jump(head);
        self.f.cursor = after;
        (index, state)
    }

    fn peek_at(&mut self, base: Value, offset: Value, bytes: u32) -> Value {
        let offset = self.f.resize(offset, Ty::U64, false);
        let address = self.f.add(base, offset);
        self.f.load(Access { quiet: true, ..Access::new(None, bytes) }, address)
    }
}

/// Whether a kernel in SSA form uses the result of a `printf` of the fast route. That cannot count
/// its arguments, and gives its record's place instead.
pub fn uses_printed_count(f: &Function) -> bool {
    let mut uses = f.use_counts();
    for value in f.placed().filter(|&value| f[value].op == Op::Effect(Intrinsic::PrintWord)) {
        uses[f[value].args[0].index()] -= 1;
    }
    f.placed().any(|v| f[v].op == Op::Effect(Intrinsic::PrintBegin) && uses[v.index()] > 0)
}

/// How many arguments a format takes, at most.
pub fn printf_arguments(format: &[u8]) -> u32 {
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
