//! Passing over host code.
//!
//! A declaration that cannot be read is host code unless it has a word such as `__device__`. Its
//! error is kept, and shown only if device code then needs one of its names.

use ptxplay_source::{Diagnostic, Span};

use super::Parser;
use crate::error::{Error, Result, error};
use crate::lex::takes_brackets;
use crate::lex::{Class, Name};
use crate::tables::{At, Body, Entity, Form, Side};

pub struct Skipped {
    /// What it seems to declare.
    names: Vec<Name>,
    span: Span,
    /// None for a function.
    error: Option<Error>,
}

/// A declaration as its brackets show it.
pub struct Extent {
    pub end: At,
    /// The name before its parameters, if it looks like a function.
    pub function: Option<At>,
    body: Option<At>,
    pub for_device: bool,
}

/// The word such as `__global__` that `word` is, or is but for its number of underscores.
fn meant_specifier(word: &str) -> Option<String> {
    let meant = format!("__{}__", word.strip_prefix('_')?.trim_matches('_'));
    crate::lex::is_device_word(&meant).then_some(meant)
}

/// Help with a well-known name that device code does not have.
pub fn advice(name: &str) -> Option<String> {
    let capital =
        |prefix| name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    if let Some(meant) = meant_specifier(name) {
        return Some(format!("did you mean `{meant}`, with two underscores on each side?"));
    }
    let help = match name {
        "cout" | "cerr" | "endl" | "puts" | "fprintf" => "a kernel prints with `printf`",
        "rand" | "srand" => "`rand` runs only on the host: pass random numbers in a buffer",
        "vector" | "string" | "map" | "array" => {
            "the standard containers are not built in: use a C array"
        }
        "half" | "__half" | "half2" | "__half2" | "__float2half" | "__half2float" => {
            "add `#include <cuda_fp16.h>`"
        }
        "__nv_bfloat16" | "__nv_bfloat162" => "add `#include <cuda_bf16.h>`",
        "min" | "max" | "clamp" | "swap" => "add `#include <algorithm>`",
        "numeric_limits" => "add `#include <limits>`",
        "nvcuda" | "wmma" => "add `#include <mma.h>`",
        "cooperative_groups" => "add `#include <cooperative_groups.h>`",
        "texture" | "surface" => {
            "texture and surface references are not supported: pass a `cudaTextureObject_t`"
        }
        "thrust" | "cub" | "cuda" | "cutlass" => {
            "this library is not built in: compile with nvcc and open the PTX"
        }
        _ if name.starts_with("curand") => {
            "cuRAND is not built in: compile with nvcc and open the PTX"
        }
        _ if capital("cuda") => "CUDA's runtime API is for the host",
        _ => return None,
    };
    Some(help.to_owned())
}

impl Parser {
    pub(super) fn extent(&self, start: At) -> Extent {
        let (mut at, mut function, mut assigned, mut initialisers) = (start, None, false, false);
        let (mut body, mut angles) = (None, 0_usize);
        let end = loop {
            let before = &*self.tokens[at.saturating_sub(1)].text;
            match &*self.tokens[at].text {
                ";" => break at + 1,
                "" | "}" | ")" | "]" => break at,
                "<" if before != "operator" && function.is_none() => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                "=" if before != "operator" && angles == 0 && function.is_none() => assigned = true,
                ":" => initialisers = function.is_some(),
                "(" if function.is_none()
                    && !assigned
                    && angles == 0
                    && !takes_brackets(before) =>
                {
                    let pointer = matches!(&*self.tokens[at + 1].text, "*" | "&");
                    // In `typeof(x) y`, the brackets are part of a type.
                    let typed = self.tokens[self.past(at)].class == Class::Word
                        && !matches!(
                            &*self.tokens[self.past(at)].text,
                            "const"
                                | "volatile"
                                | "noexcept"
                                | "override"
                                | "final"
                                | "throw"
                                | "try"
                                | "__attribute__"
                        )
                        || matches!(&*self.tokens[self.past(at)].text, "*" | "&");
                    function = (at > start && !pointer && !typed).then(|| at - 1);
                }
                "{" if function.is_some() && (!initialisers || matches!(before, ")" | "}")) => {
                    body = Some(at);
                    break self.past(at);
                }
                _ => {}
            }
            at = self.past(at);
        };
        let for_device = self
            .outside_brackets(start, end)
            .any(|at| meant_specifier(&self.tokens[at].text).is_some());
        Extent { end: end.max(start + 1).min(self.tokens.len() - 1), function, body, for_device }
    }

    /// Deals with how reading the declaration at `start` went. `functions` were known before it.
    pub(super) fn after_declaration(
        &mut self,
        start: At,
        functions: usize,
        read: Result<()>,
    ) -> Result<()> {
        let (span, first) = (self.tokens[start].span, &*self.tokens[start].text);
        let encloses = self.tokens[start..].iter().take(3).any(|token| token.is("namespace"))
            || first == "extern" && self.tokens.get(start + 2).is_some_and(|token| token.is("{"));
        if read.is_ok() && (span.line == 0 || encloses) {
            return Ok(());
        }
        let extent = self.extent(start);
        let constexpr =
            self.tables.functions[functions..].iter().any(|function| function.constexpr);
        let (failed, error) = (read.is_err(), read.err());
        if let Some(error) = error.as_ref() {
            self.at = extent.end;
            self.refuse_specialised(start, &extent, error);
            let checked =
                self.tokens[start].is("static_assert") && !error.message.contains("not declared");
            let encloses = encloses
                && !self.tokens[start].is("using")
                && self.tokens.get(start + 2).is_none_or(|token| !token.is("="));
            let unended = extent.function.is_none() && !self.tokens[extent.end - 1].is(";");
            if unended
                || extent.for_device
                || span.line == 0
                || checked
                || encloses
                || self.spent.exhausted
            {
                let names = extent.function.map_or_else(
                    || self.declared_words(start, extent.end),
                    |at| self.declared_words(at, at + 1),
                );
                self.suspects.extend(names);
                return self.recover(error.clone());
            }
        } else if extent.for_device || extent.body.is_none() || constexpr {
            return Ok(());
        }
        let names = match extent.function {
            Some(at) => vec![self.tokens[at].text.clone()],
            None => self.declared_words(start, extent.end),
        };
        let span = extent.function.map_or(span, |at| self.tokens[at].span);
        let function = extent.function.is_some()
            && !self.tokens[start..extent.function.unwrap_or(start)]
                .iter()
                .any(|token| token.is("constexpr"));
        // A name that hides an outer one must not leave that one to be used in its place.
        for name in names.iter().filter(|_| error.is_some() && !function) {
            let why = format!("the declaration of `{name}` on line {} is host code", span.line);
            // Nor may a `constexpr` function leave its overloads to be.
            if extent.function.is_some()
                && let Some(error) = &error
            {
                let why = format!("{}, which `{name}` needs on line {}", error.message, span.line);
                self.tables.scopes[self.scope]
                    .names
                    .insert(name.clone(), (Entity::Refused(why.into()), start));
            } else if self.lookup(name).is_some() && self.own(self.scope, name).is_none() {
                self.declare(name, span, Entity::Refused(why.into()))?;
            }
        }
        for name in &names {
            self.skipped_names.entry(name.clone()).or_insert(self.skipped.len());
        }
        self.skipped.push(Skipped { names, span, error: error.filter(|_| !function) });
        if let Some(body) = extent.body {
            self.launches_in(start, body, functions, failed)?;
        }
        Ok(())
    }

    /// If what failed is a specialisation of a struct template or of its member, the template must not
    /// be used in its place.
    fn refuse_specialised(&mut self, start: At, extent: &Extent, error: &Error) {
        let heading: Vec<_> = self
            .outside_brackets(start, extent.function.unwrap_or(extent.end))
            .map(|at| self.tokens[at].text.clone())
            .collect();
        let words: Vec<_> = heading.iter().map(|word| &**word).collect();
        let record =
            words.windows(2).position(|pair| matches!(pair, [">", "struct" | "class" | "union"]));
        let declared = match (&words[..], record) {
            (["template", ..], Some(at)) => &words[at..],
            (["template", "<", ">", rest @ ..], None) if rest.contains(&"::") => rest,
            _ => return,
        };
        let Some([name, _]) = declared.windows(2).find(|pair| pair[1] == "<") else { return };
        let why = Entity::Refused(
            format!("`{name}` has a specialisation that cannot be read: {}", error.message).into(),
        );
        let named = self.tables.templates.iter().filter(|template| {
            *template.name == **name && matches!(template.form, Form::Record { .. })
        });
        for scope in named.map(|template| template.scope).collect::<Vec<_>>() {
            self.redeclare(scope, name, why.clone());
        }
    }

    /// The words between two places that are outside brackets and mean nothing yet.
    pub(super) fn declared_words(&self, start: At, end: At) -> Vec<Name> {
        let places = self.outside_brackets(start, end);
        let declared = places.filter(|&at| self.tokens[at].class == Class::Word).filter(|&at| {
            let typed = at > start && !matches!(&*self.tokens[at - 1].text, "::" | "<" | "=" | ".");
            let ends =
                matches!(&*self.tokens[at + 1].text, ";" | "," | "=" | "[" | "(" | "{" | ":");
            ends && (typed || end == start + 1)
        });
        declared.map(|at| self.tokens[at].text.clone()).collect()
    }

    /// Why `name` is unknown, if it is because its declaration was skipped.
    pub(super) fn blame_host(&self, name: &Name, span: Span) -> Option<Error> {
        let skipped = &self.skipped[*self.skipped_names.get(name)?];
        Some(match &skipped.error {
            None => host_function(name, span),
            Some(cause) => {
                let help = format!("device code needs `{name}` on line {}", span.line);
                Box::new(cause.clone().with_help(cause.help.clone().unwrap_or(help)))
            }
        })
    }

    /// Notes the host code, and each kernel template with no instance. Gives the first of those as
    /// an error.
    pub(super) fn note_what_is_left(&mut self) -> Option<Error> {
        if let Some(first) = self.skipped.first() {
            let mut names: Vec<_> = self
                .skipped
                .iter()
                .filter_map(|each| each.names.first())
                .map(|name| format!("`{name}`"))
                .collect();
            if names.len() > 6 {
                names = [&names[..5], &[format!("{} more", names.len() - 5)]].concat();
            }
            let message = format!("skipped host code: {}", names.join(", "));
            self.notes.push(Diagnostic::note(first.span, message.trim_end_matches([':', ' '])));
        }
        let mut first = None;
        for (id, template) in self.tables.templates.iter().enumerate() {
            let Form::Function(pattern) = &template.form else { continue };
            let used = || {
                self.tables
                    .functions
                    .iter()
                    .any(|f| f.is_root() && f.instance.as_ref().is_some_and(|of| of.0 == id))
            };
            if pattern.side == Side::Kernel && matches!(pattern.body, Body::Unread(_)) && !used() {
                let name = &template.name;
                let message =
                    format!("the kernel template `{name}` has no instance, so it was not compiled");
                let help = format!(
                    "name one after it: `template __global__ void {name}<...>(its parameters' types);`"
                );
                first.get_or_insert_with(|| {
                    Box::new(Diagnostic::error(template.span, &message).with_help(&help))
                });
                self.notes.push(Diagnostic::note(template.span, message).with_help(help));
            }
        }
        first
    }
}

pub fn host_function(name: &str, span: Span) -> Error {
    let message = format!("`{name}` is a host function, which a kernel cannot call");
    Box::new(error(span, message).with_help("put `__device__` before it"))
}
