//! Kernels as the source declares them.

use ptxplay_source::Span;

use crate::lex::{Class, Token};
use crate::preprocess::spell;

/// A kernel of the compiled module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    /// Its `.entry` name.
    pub entry: String,
    pub declaration: KernelDeclaration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelDeclaration {
    /// Without namespaces or template arguments.
    pub name: String,
    /// Of the name.
    pub span: Span,
    pub parameters: Vec<KernelParameter>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelParameter {
    pub name: Option<String>,
    /// Such as `const float*`.
    pub type_name: String,
}

impl KernelDeclaration {
    /// The declaration of a kernel with this demangled name, such as `ns::scale<4>`, and this many
    /// parameters. None if overloads leave the parameters' names in doubt.
    pub fn find<'a>(all: &'a [Self], demangled: &str, parameters: usize) -> Option<&'a Self> {
        let plain = demangled.split(['<', '(']).next()?.rsplit([':', ' ']).next()?;
        let mut fitting =
            all.iter().filter(|each| each.name == plain && each.parameters.len() == parameters);
        let first = fitting.next()?;
        let names = |of: &'a Self| of.parameters.iter().map(|each| &each.name);
        fitting.all(|other| names(other).eq(names(first))).then_some(first)
    }
}

/// The definitions of kernels among `tokens`, by their brackets alone.
pub(crate) fn scan(tokens: &[Token]) -> Vec<KernelDeclaration> {
    let after_keyword = tokens.split(|token| token.is("__global__")).skip(1);
    after_keyword.filter_map(definition).collect()
}

fn definition(mut rest: &[Token]) -> Option<KernelDeclaration> {
    let mut found = None;
    loop {
        let open = rest.iter().position(|token| matches!(&*token.text, "(" | "{" | ";"))?;
        if !rest[open].is("(") {
            return found.filter(|_| rest[open].is("{"));
        }
        let close = open + closing(&rest[open..])?;
        let before = rest[..open].split(|token| token.is("<")).next()?;
        let is_attribute = |name: &Token| {
            name.text.starts_with("__") && name.text.ends_with("__") || name.is("noexcept")
        };
        if let Some(name) = before.last().filter(|name| name.class == Class::Word)
            && !is_attribute(name)
        {
            let (name, span) = (name.text.to_string(), name.span);
            let parameters = parameters(&rest[open + 1..close]);
            found = Some(KernelDeclaration { name, span, parameters });
        }
        rest = &rest[close + 1..];
    }
}

/// The position of the partner of the `(` that `tokens` begin with.
fn closing(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0
    })
}

fn parameters(list: &[Token]) -> Vec<KernelParameter> {
    if list.is_empty() || matches!(list, [only] if only.is("void")) {
        return Vec::new();
    }
    let mut depth = 0;
    let pieces = list.split(|token| {
        depth += match &*token.text {
            "(" | "<" | "[" | "{" => 1,
            ")" | ">" | "]" | "}" => -1,
            ">>" => -2,
            _ => 0,
        };
        depth <= 0 && token.is(",")
    });
    pieces.map(parameter).collect()
}

fn parameter(tokens: &[Token]) -> KernelParameter {
    let is_hint = |token: &&Token| {
        matches!(&*token.text, "__restrict__" | "__restrict" | "__grid_constant__")
    };
    let declared = tokens.iter().take_while(|token| !token.is("="));
    let mut tokens: Vec<_> = declared.filter(|token| !is_hint(token)).cloned().collect();
    // The name is last but for array sizes, or for a function pointer's `)` and parameters.
    let after_angles =
        tokens.iter().rposition(|token| token.is(">") || token.is(">>")).unwrap_or(0);
    let suffix = tokens[after_angles..].iter().position(|token| token.is("[") || token.is(")"));
    let end = suffix.map_or(tokens.len(), |at| after_angles + at);
    let name = match &tokens[..end] {
        [before @ .., name] if is_parameter_name(before, name) => Some(tokens.remove(end - 1)),
        _ => None,
    };
    // The halves of a `>>` have its spacing each.
    for at in 1..tokens.len() {
        tokens[at].after_space &= !tokens[at - 1].glued;
    }
    KernelParameter { name: name.map(|name| name.text.to_string()), type_name: spell(&tokens) }
}

fn is_parameter_name(before: &[Token], last: &Token) -> bool {
    let is_prefix = |token: &Token| {
        matches!(&*token.text, "const" | "volatile" | "struct" | "class" | "enum" | "typename")
    };
    last.class == Class::Word
        && !crate::lex::is_keyword(&last.text)
        && !before.iter().all(is_prefix)
        && !before.last().is_some_and(|token| token.is("::"))
}
