//! What follows the `=` of a variable.

use ptxplay_source::{Diagnostic, Span};

use super::Parser;
use super::cursor::{Read, error};
use super::lexer::Kind;
use super::scope::Binding;
use super::variable::{Declared, check_size};
use crate::{Initialiser, Relocation, Space, Symbol, Type, VariableId};

struct Filling {
    ty: Type,
    initialiser: Initialiser,
    /// Where the first inner array that lacks values ends.
    short_row: Option<(Span, usize)>,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn initialiser(&mut self, id: VariableId, declared: &Declared<'a>) -> Read<()> {
        let (space, ty) = (self.module[id].space, declared.storage.ty);
        if space == Space::Texture {
            let span = self.cursor.token.span;
            self.cursor.skip_block()?;
            let message = "ignored the settings of this texture: the launch file gives them";
            self.module.notes.push(Diagnostic::note(span, message));
            return Ok(());
        }
        if !matches!(space, Space::Global | Space::Const) {
            return error(
                self.cursor.previous,
                "only `.global` and `.const` variables take a value",
            );
        }
        let mut filling = Filling { ty, initialiser: Initialiser::default(), short_row: None };
        let whole = self.fill(&mut filling, &declared.sizes)?;
        let filled = filling.initialiser.bytes.len();
        if let Some((span, _)) = filling.short_row.filter(|&(_, end)| end < filled) {
            let message =
                "this row is short: as with `ptxas`, the next values follow without a gap";
            self.module.notes.push(Diagnostic::note(span, message));
        }
        let variable = &mut self.module.variables[id.0 as usize];
        if declared.sizes.first() == Some(&0) {
            variable.bytes = whole;
        }
        check_size(space, variable.bytes, variable.span)?;
        if filled as u64 > variable.bytes {
            return error(
                variable.span,
                format!("`{}` is too small for its values", variable.name),
            );
        }
        variable.initialiser = Some(filling.initialiser);
        Ok(())
    }

    /// Reads the values of an array of `sizes`, and returns the bytes of the rows that they touch.
    fn fill(&mut self, filling: &mut Filling, sizes: &[u64]) -> Read<u64> {
        let element = u64::from(filling.ty.bytes());
        let Some((&count, inner)) = sizes.split_first() else {
            self.scalar(filling)?;
            return Ok(element);
        };
        let row =
            inner.iter().fold(element, |bytes, &size| bytes.saturating_mul(size)).max(element);
        let first = self.cursor.token.span;
        self.cursor.expect("{")?;
        let mut used = 0u64;
        let mut more = !self.cursor.eat("}");
        while more {
            if count != 0 && used >= count.saturating_mul(row) {
                return error(
                    self.cursor.token.span,
                    format!("too many values for {count} elements"),
                );
            }
            // As in C, the values of inner arrays may come without their braces.
            let (sizes, bytes) =
                if self.cursor.at("{") { (inner, row) } else { (&[][..], element) };
            self.fill(filling, sizes)?;
            used = used.saturating_add(bytes);
            more = self.cursor.more("}")?;
        }
        if used < count.saturating_mul(row) {
            let end = filling.initialiser.bytes.len();
            filling.short_row.get_or_insert((self.cursor.since(first), end));
        }
        Ok(used.div_ceil(row).saturating_mul(row))
    }

    fn scalar(&mut self, filling: &mut Filling) -> Read<()> {
        let offset = filling.initialiser.bytes.len() as u64;
        let (first, size) = (self.cursor.token.span, filling.ty.bytes());
        // `0xff00(x)` is the second byte of `x`.
        let mut mask = None;
        if self.cursor.token.kind == Kind::Number && self.cursor.next.text == "(" {
            let bits = self.cursor.integer()?;
            let Some(byte) = (0..8).find(|byte| bits == 0xff << (8 * byte)) else {
                return error(first, "a mask selects one whole byte, as 0xff00 does");
            };
            mask = Some(8 * byte);
            self.cursor.expect("(")?;
        }
        let mut bits = 0;
        if self.cursor.token.kind == Kind::Word && !self.cursor.at("WARP_SZ") {
            let (symbol, addend) = self.symbol()?;
            let (bytes, shift) = mask.map_or((size, 0), |shift| (1, shift));
            filling.initialiser.relocations.push(Relocation {
                offset,
                bytes,
                symbol,
                addend,
                shift,
            });
        } else if let Some(shift) = mask {
            bits = self.cursor.integer()? >> shift & 0xff;
        } else {
            bits = self.cursor.constant()?.bits(filling.ty, self.cursor.since(first))?;
        }
        if mask.is_some() {
            self.cursor.expect(")")?;
        }
        filling.initialiser.bytes.extend_from_slice(&bits.to_le_bytes()[..size as usize]);
        Ok(())
    }

    /// `name + 4` or `generic(name) + 4`, which are the same address.
    fn symbol(&mut self) -> Read<(Symbol, i64)> {
        let generic = self.cursor.next.text == "(" && self.cursor.eat("generic");
        if generic {
            self.cursor.expect("(")?;
        }
        let name = self.cursor.expect_kind(Kind::Word, "a name")?;
        let symbol = match self.scopes.resolve(name.text, &mut self.function) {
            Some(Binding::Function(id)) => {
                self.links.address_taken.insert(id);
                Symbol::Function(id)
            }
            Some(Binding::Variable(id))
                if matches!(self.module[id].space, Space::Global | Space::Const) =>
            {
                Symbol::Variable(id)
            }
            Some(_) => return error(name.span, format!("`{}` has no fixed address", name.text)),
            None => return self.undeclared(name),
        };
        let mut addend = self.cursor.offset()?;
        if generic {
            self.cursor.expect(")")?;
            addend = addend.wrapping_add(self.cursor.offset()?);
        }
        Ok((symbol, addend))
    }
}
