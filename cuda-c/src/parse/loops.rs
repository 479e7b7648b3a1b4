//! Loops and `switch`.

use std::collections::BTreeMap;

use ptxplay_source::Span;

use super::Parser;
use super::convert::retype;
use crate::error::{Result, fail, refuse};
use crate::ir::{Binary, Compare, Label, Op, Operand, Ty};
use crate::tables::Entity;
use crate::tree::{Expr, Init, Operator};
use crate::types::{Basic, Kind, Length};

pub struct Switch {
    ty: Ty,
    cases: BTreeMap<u64, Label>,
    default: Option<Label>,
}

impl Parser {
    pub(super) fn loop_or_switch(&mut self) -> Result<()> {
        let (word, span) = (self.token().text.clone(), self.bump());
        let labels =
            [&*word, "next", &format!("end_{word}")].map(|word| self.frame.draft.code.label(word));
        let [top, next, end] = labels;
        let outer = (self.frame.break_to.replace(end), self.frame.continue_to);
        if &*word != "switch" {
            self.frame.continue_to = Some(next);
        }
        let read = match &*word {
            "switch" => self.switch(end, span),
            "do" => self.do_loop(labels, span),
            "for" => self.for_loop(labels, span),
            _ => {
                self.lower(span).place(top);
                self.bracketed("(", |this| this.leave_unless(end))
                    .and_then(|()| self.rest_of_loop(None, labels, span))
            }
        };
        (self.frame.break_to, self.frame.continue_to) = outer;
        self.lower(span).place(end);
        read
    }

    fn leave_unless(&mut self, end: Label) -> Result<()> {
        let test = self.condition()?;
        let test = self.truth(test)?;
        self.lower(test.span).branch(&test, false, end);
        Ok(())
    }

    fn rest_of_loop(
        &mut self,
        step: Option<Expr>,
        [top, next, _]: [Label; 3],
        span: Span,
    ) -> Result<()> {
        self.substatement()?;
        self.lower(span).place(next);
        step.map_or(Ok(()), |step| self.perform(step))?;
        self.lower(span).jump(top);
        Ok(())
    }

    fn do_loop(&mut self, [top, next, _]: [Label; 3], span: Span) -> Result<()> {
        self.lower(span).place(top);
        self.substatement()?;
        self.lower(span).place(next);
        self.expect("while")?;
        let test = self.bracketed("(", Self::expression)?;
        let test = self.truth(test)?;
        self.lower(test.span).branch(&test, true, top);
        self.expect(";").map(drop)
    }

    fn for_loop(&mut self, labels: [Label; 3], span: Span) -> Result<()> {
        let [top, _, end] = labels;
        let step = self.bracketed("(", |this| {
            let start = this.at;
            this.skip_until(";");
            let counted = this.is(";");
            this.at = start;
            if !counted
                && this.tokens[start..this.partners[start - 1]].iter().any(|token| token.is(":"))
            {
                return this.each_element(labels, span).map(Some);
            }
            this.declaration_or_expression()?;
            this.lower(span).place(top);
            if !this.is(";") {
                this.leave_unless(end)?;
            }
            this.expect(";")?;
            if this.at_close() { Ok(None) } else { this.expression().map(Some) }
        })?;
        self.rest_of_loop(step, labels, span)
    }

    /// The head of `for (T x : array)`. Gives the step.
    fn each_element(&mut self, [top, _, end]: [Label; 3], span: Span) -> Result<Expr> {
        let mut specifiers = self.specifiers()?;
        let declarator = self.declarator(&mut specifiers)?;
        let Some(name) = declarator.name else { return self.expected("a name") };
        self.expect(":")?;
        let array = self.expression()?;
        let Kind::Array(_, Length::Known(length)) = array.ty.kind else {
            return refuse(array.span, "`for (x : range)` over anything but an array");
        };
        let first = self.value(array)?;
        let (base, index) =
            (self.hidden(first, span), self.hidden(Expr::constant(0, Basic::Int, span), span));
        self.lower(span).place(top);
        let test = self.infix(
            "<",
            Operator::Compare(Compare::Lt),
            index.clone(),
            Expr::constant(length, Basic::Int, span),
        )?;
        self.lower(span).branch(&test, false, end);
        let address = self.infix("+", Operator::Binary(Binary::Add), base, index.clone())?;
        let element = self.dereference(address, span)?;
        let ty = if declarator.ty.has_auto() {
            self.deduce_auto(&declarator.ty, &element)?
        } else {
            declarator.ty
        };
        let init = self.initialise(&ty, element)?;
        let (variable, address) = self.local(Some(&name), &ty, declarator.span);
        self.lower(span).initialise(address, &init);
        self.declare(&name, declarator.span, Entity::Value(variable.through_reference()))?;
        self.step("++", index, false, span)
    }

    /// A variable with no name that starts as `value`.
    fn hidden(&mut self, value: Expr, span: Span) -> Expr {
        let (variable, address) = self.local(None, &value.ty, span);
        self.lower(span).initialise(address, &Init::Value(value));
        variable
    }

    fn switch(&mut self, end: Label, span: Span) -> Result<()> {
        let value = self.header(Self::condition)?;
        let value = self.operand(value)?;
        let Some(basic) = value.ty.whole().map(Basic::promoted) else {
            return fail(
                value.span,
                format!("`switch` needs a whole number, not {}", self.tables.describe(&value.ty)),
            );
        };
        let (ty, value) = (basic.ty(), self.lower(span).expr(&retype(value, basic)));
        let start = self.frame.draft.code.insts.len();
        let outer = self.frame.switch.replace(Switch { ty, cases: BTreeMap::new(), default: None });
        let read = self.substatement();
        let Some(switch) = std::mem::replace(&mut self.frame.switch, outer) else { return read };

        // The cases are known only now, so their tests are moved up to before the body.
        let mut lower = self.lower(span);
        let body = lower.code().insts.split_off(start);
        for (bits, label) in switch.cases {
            let equal = lower.compute(Op::Compare(Compare::Eq), ty, &[value, Operand::Const(bits)]);
            lower.branch_on(equal, true, label);
        }
        lower.jump(switch.default.unwrap_or(end));
        lower.code().insts.extend(body);
        read
    }

    /// `case 1:` or `default:`.
    pub(super) fn case(&mut self) -> Result<()> {
        let (valued, span) = (self.is("case"), self.bump());
        let value = if valued { Some(self.constant_integer("a case")?.1) } else { None };
        self.expect(":")?;
        let word = value
            .map_or("default".to_owned(), |value| format!("case_{value}").replace('-', "minus_"));
        let label = self.lower(span).label(&word);
        let Some(switch) = &mut self.frame.switch else {
            return fail(span, "this label is not in a `switch`");
        };
        let earlier = match value {
            Some(value) => switch.cases.insert(switch.ty.wrap(value as u64), label),
            None => switch.default.replace(label),
        };
        if earlier.is_some() {
            return fail(self.since(span), "this `switch` already has this case");
        }
        self.lower(span).place(label);
        Ok(())
    }
}
