//! Inline PTX.

use super::Parser;
use crate::error::{Result, fail, refuse};
use crate::sema::asm_constraint;
use crate::tree::{AsmInput, AsmOutput, AsmStatement, Stmt, StmtKind};

impl Parser<'_> {
    pub fn asm(&mut self) -> Result<Stmt> {
        let start = self.bump();
        let mut volatile = self.eat("volatile") || self.eat("__volatile__");
        let (text, [outputs, inputs, clobbers]) = self.bracketed("(", |this| {
            let (text, mut sections, mut section) =
                (this.text_literal()?, [const { Vec::new() }; 3], 0);
            while !this.at_close() {
                match this.text() {
                    ":" => section += 1,
                    "::" => section += 2,
                    "," => {}
                    "[" => return refuse(this.span(), "named operands of `asm`"),
                    _ if (1..=3).contains(&section) => {
                        let letters = this.text_literal()?;
                        let value = if section < 3 {
                            Some(this.bracketed("(", Self::expression)?)
                        } else {
                            None
                        };
                        sections[section - 1].push((letters, value));
                        continue;
                    }
                    _ => return this.expected("`:` or `)`"),
                }
                this.bump();
            }
            Ok((text, sections))
        })?;
        self.expect(";")?;
        volatile |= outputs.is_empty() || !clobbers.is_empty();
        let span = self.since(start);

        let mut asm = AsmStatement { text, volatile, inputs: Vec::new(), outputs: Vec::new() };
        for (letters, value) in inputs {
            let Some(value) = value else { continue };
            let value = self.sema.value(value)?;
            let (constraint, register) = asm_constraint(&self.sema.unit, &letters, &value)?;
            asm.inputs.push(AsmInput { value, constraint, register });
        }
        for (letters, place) in outputs {
            let Some(place) = place else { continue };
            self.sema.changeable(&place)?;
            if !letters.starts_with(['=', '+']) {
                return fail(place.span, "an output's constraint begins with `=` or `+`");
            }
            let letter = letters.trim_start_matches(['=', '+', '&']);
            let (_, register) = asm_constraint(&self.sema.unit, letter, &place)?;
            asm.outputs.push(AsmOutput { place, is_read: letters.starts_with('+'), register });
        }
        Ok(StmtKind::Asm(Box::new(asm)).at(span))
    }
}
