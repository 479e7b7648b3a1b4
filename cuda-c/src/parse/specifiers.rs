//! The words before a declarator: its base type, storage and attributes.

use ptxplay_source::Span;

use super::Parser;
use crate::error::{Result, fail, refuse};
use crate::lex::{Class, is_hint, is_number_word, is_storage_word, is_type_word};
use crate::tables::{CONSTRUCTOR, Entity};
use crate::types::{Basic, Kind, Type};

#[derive(Clone, Default)]
pub struct Specifiers {
    pub span: Span,
    /// None before a constructor or a conversion operator.
    pub ty: Option<Type>,
    pub typedef: bool,
    pub is_static: bool,
    pub is_extern: bool,
    pub constexpr: bool,
    pub friend: bool,
    pub explicit: bool,
    pub kernel: bool,
    pub device: bool,
    pub host: bool,
    pub shared: bool,
    pub constant: bool,
    pub noinline: bool,
    pub align: u64,
    pub most_threads: Option<u64>,
}

fn number_type(words: &mut [&str]) -> Option<Type> {
    words.sort_unstable();
    let basic = match &*words {
        ["void"] => return Some(Type::VOID),
        ["bool"] => Basic::Bool,
        ["float"] => Basic::Float,
        ["double"] => Basic::Double,
        ["char"] => Basic::Char,
        ["char", "signed"] => Basic::SChar,
        ["char", "unsigned"] => Basic::UChar,
        words => {
            let words = words.strip_prefix(&["int"]).unwrap_or(words);
            let unsigned = words.strip_suffix(&["unsigned"]);
            let pair = match unsigned.or(words.strip_suffix(&["signed"])).unwrap_or(words) {
                [] => [Basic::Int, Basic::UInt],
                ["short"] => [Basic::Short, Basic::UShort],
                ["long"] => [Basic::Long, Basic::ULong],
                ["long", "long"] => [Basic::LongLong, Basic::ULongLong],
                _ => return None,
            };
            pair[usize::from(unsigned.is_some())]
        }
    };
    Some(basic.into())
}

impl Parser {
    /// The token after the type that comes next, if one does and it is a name.
    fn after_type_name(&mut self) -> Option<usize> {
        if !(self.at_word() || self.is("::")) {
            return None;
        }
        let start = self.at;
        if let Some(&known) = self.tried.get(&(start, self.scope)) {
            return known;
        }
        let found = self.path().ok().and_then(|found| found.entity);
        let end = std::mem::replace(&mut self.at, start);
        let after = matches!(found, Some(Entity::Type(_))).then_some(end);
        if end > start + 1 {
            self.tried.insert((start, self.scope), after);
        }
        after
    }

    pub(super) fn at_type(&mut self) -> bool {
        is_type_word(self.text()) || self.after_type_name().is_some()
    }

    /// Whether a type comes next that is not the start of an expression such as `float(n)`.
    pub(super) fn at_type_id(&mut self) -> bool {
        let end =
            if is_number_word(self.text()) { Some(self.at + 1) } else { self.after_type_name() };
        let Some(end) = end else { return is_type_word(self.text()) };
        match &*self.tokens[end].text {
            "{" => false,
            // `float (*p)[4]` is a declaration, and `float(*p)` is not.
            "(" => {
                matches!(&*self.tokens[end + 1].text, "*" | "&")
                    && matches!(&*self.tokens[self.past(end)].text, "(" | "[")
            }
            _ => true,
        }
    }

    pub(super) fn at_declaration(&mut self) -> bool {
        let two_words = self.at_word() && self.ahead(1).class == Class::Word;
        is_storage_word(self.text())
            || self.at_type_id()
            || two_words
                && self.lookup(self.text()).is_none()
                && !super::builtins::is_built_in(self.text())
    }

    pub(super) fn specifiers(&mut self) -> Result<Specifiers> {
        let mut found = Specifiers { span: self.span(), ..Specifiers::default() };
        let (mut constant, mut volatile) = (false, false);
        let (tokens, mut words) = (self.tokens.clone(), Vec::new());
        loop {
            self.attributes(&mut found)?;
            let typeless = found.ty.is_none() && words.is_empty();
            let flag = match &*tokens[self.at].text {
                "const" => &mut constant,
                "volatile" => &mut volatile,
                "typedef" => &mut found.typedef,
                "static" => &mut found.is_static,
                "extern" => &mut found.is_extern,
                "constexpr" => &mut found.constexpr,
                "friend" => &mut found.friend,
                "explicit" => &mut found.explicit,
                "__global__" => &mut found.kernel,
                "__device__" | "__managed__" => &mut found.device,
                "__host__" => &mut found.host,
                "__shared__" => &mut found.shared,
                "__constant__" => &mut found.constant,
                "__noinline__" => &mut found.noinline,
                word @ ("virtual" | "mutable" | "thread_local" | "__int128") => {
                    return refuse(self.span(), format_args!("`{word}`"));
                }
                word if is_hint(word) || word == "typename" => &mut false,
                word if is_number_word(word) && found.ty.is_none() => {
                    words.push(word);
                    &mut false
                }
                _ if typeless && let Some(ty) = self.named_type()? => {
                    found.ty = Some(ty);
                    continue;
                }
                _ => break,
            };
            *flag = true;
            self.bump();
        }
        if !words.is_empty() {
            let (span, written) = (self.since(found.span), words.join(" "));
            found.ty = Some(match number_type(&mut words) {
                Some(ty) => ty,
                None if words == ["double", "long"] => return refuse(span, "`long double`"),
                None => return fail(span, format!("`{written}` is not a type")),
            });
        }
        found.ty = found.ty.map(|ty| ty.qualified(constant, volatile));
        Ok(found)
    }

    /// A type that is not made of C's own words. None before a constructor's name.
    fn named_type(&mut self) -> Result<Option<Type>> {
        match self.text() {
            "struct" | "class" | "union" => return self.nested(Self::record_specifier).map(Some),
            "enum" => return self.enum_specifier().map(Some),
            "decltype" => return self.decltype().map(Some),
            "auto" => return Ok(self.eat("auto").then(|| Kind::Auto.into())),
            _ if self.at_word() || self.is("::") => {}
            _ => return Ok(None),
        }
        let start = self.at;
        if self.mode.lenient && self.after_type_name().is_none() {
            return Ok(Some(self.host_type()));
        }
        let found = self.path()?;
        match &found.entity {
            Some(Entity::Type(_))
                if &*found.name == CONSTRUCTOR
                    && self.is("(")
                    && self.mode.pattern
                    && !self.mode.in_angles
                    && self.record_of(self.home()).is_none() =>
            {
                super::declarators::outside_member(found.span)
            }
            Some(Entity::Type(ty)) => {
                let own = self.record_of(found.within.unwrap_or(self.home()));
                let nested = matches!(&*self.ahead(1).text, "*" | "&");
                if own.is_some() && own == ty.record() && self.is("(") && !nested {
                    self.at = start;
                    return Ok(None);
                }
                Ok(Some(ty.clone()))
            }
            None if start > 0
                && matches!(self.text(), "(" | "[" | "," | ";" | "=")
                && !self.mode.in_angles =>
            {
                self.unknown(&found).map_err(|mut error: crate::error::Error| {
                    error.help =
                        Some("if this is a new name, its type is missing before it".to_owned());
                    error
                })
            }
            Some(Entity::Refused(_)) | None => self.unknown(&found),
            Some(Entity::Template(_)) => {
                fail(found.span, format!("`{}` needs its <arguments>", found.name))
            }
            Some(_) => fail(found.span, format!("`{}` is not a type", found.name)),
        }
    }

    fn decltype(&mut self) -> Result<Type> {
        self.bump();
        if self.mentions_parameter(self.at, self.past(self.at)) {
            self.skip();
            return Ok(Kind::Dependent.into());
        }
        let named = self.ahead(1).class == Class::Word
            && self.tokens[self.past(self.at).saturating_sub(2)].class == Class::Word;
        let expr = self.bracketed("(", Self::expression)?;
        use crate::tree::Node::{Deref, Known, Load, Local, Part, Symbol};
        Ok(match &*expr.node {
            Deref(pointer)
                if named && pointer.ty.referent().is_some() && matches!(*pointer.node, Load(_)) =>
            {
                pointer.ty.clone()
            }
            Local(..) | Symbol(_) | Known(..) | Part(..) if named => expr.ty,
            _ if expr.lvalue => expr.ty.reference(),
            _ => self.value(expr)?.ty,
        })
    }

    pub(super) fn attributes(&mut self, found: &mut Specifiers) -> Result<()> {
        loop {
            match self.text() {
                "[" if self.ahead(1).is("[") => {
                    let inside = &self.tokens[self.at..self.partners[self.at]];
                    if inside.iter().any(|token| matches!(&*token.text, "::" | "no_unique_address"))
                    {
                        return refuse(self.span(), "this attribute");
                    }
                    self.skip();
                }
                "__align__" | "alignas" => {
                    self.bump();
                    found.align = found.align.max(self.alignment()?);
                }
                "__launch_bounds__" => {
                    let span = self.bump();
                    if self.mode.pattern {
                        self.skip();
                        continue;
                    }
                    let bounds = self.list("(", |this| this.count("a launch bound"))?;
                    found.most_threads = bounds.first().copied().filter(|n| (1..=1024).contains(n));
                    if found.most_threads.is_none() {
                        return fail(self.since(span), "a launch bound is from 1 to 1024 threads");
                    }
                }
                "__attribute__" => {
                    self.bump();
                    self.bracketed("(", |this| this.list("(", |this| this.gnu_attribute(found)))?;
                }
                crate::preprocess::PACKED => return refuse(self.span(), "`#pragma pack`"),
                "__declspec" => return refuse(self.span(), "`__declspec`"),
                _ => return Ok(()),
            }
        }
    }

    fn gnu_attribute(&mut self, found: &mut Specifiers) -> Result<()> {
        let (word, span) = (self.token().text.clone(), self.bump());
        match word.trim_matches('_') {
            "aligned" => found.align = found.align.max(self.alignment()?),
            "noinline" => found.noinline = true,
            "always_inline" | "unused" | "used" | "const" | "pure" | "fallthrough" => {}
            _ => return refuse(span, format_args!("the attribute `{word}`")),
        }
        Ok(())
    }

    fn alignment(&mut self) -> Result<u64> {
        let span = self.span();
        if self.mentions_parameter(self.at, self.past(self.at)) {
            self.skip();
            return Ok(1);
        }
        let align = self.bracketed("(", |this| {
            if !this.at_type_id() {
                return this.count("an alignment");
            }
            let ty = this.type_id()?;
            this.complete(&ty, span)?;
            Ok(this.tables.align(&ty))
        })?;
        if !align.is_power_of_two() || align > ptxplay_ptx::limits::ALIGNMENT.into() {
            return fail(
                span,
                format!("an alignment is a power of two, up to {}", ptxplay_ptx::limits::ALIGNMENT),
            );
        }
        Ok(align)
    }
}
