//! Passing over host code.
//!
//! A declaration that cannot be read is host code unless it has a word such as `__device__`. Its
//! error is kept, and shown only if device code then needs one of its names.

use super::Parser;
use super::launches::LaunchFinder;
use super::tokens::Extent;
use crate::error::{Error, Result};
use crate::ir::FunctionId;
use crate::lex::Position;
use crate::sema::{Entity, SkippedDeclaration};
use crate::tree::Form;

/// Deals with how reading the declaration at `start` went. `functions` were known before it.
pub fn after_declaration(
    parser: &mut Parser,
    start: Position,
    functions: FunctionId,
    read: Result<()>,
) -> Result<()> {
    let (span, first) = (parser.tokens[start].span, parser.tokens.text(start));
    let encloses = (0..3).any(|n| parser.tokens[start + n].is("namespace"))
        || first == "extern" && parser.tokens[start + 2].is("{");
    if read.is_ok() && (span.line == 0 || encloses) {
        return Ok(());
    }
    let extent = parser.tokens.extent(start);
    let constexpr =
        parser.sema.unit.functions[functions..].iter().any(|function| function.constexpr);
    let (failed, error) = (read.is_err(), read.err());
    if let Some(error) = error.as_ref() {
        parser.seek(extent.end);
        refuse_specialised(parser, start, &extent, error);
        let checked =
            parser.tokens[start].is("static_assert") && !error.message.contains("not declared");
        let encloses =
            encloses && !parser.tokens[start].is("using") && !parser.tokens[start + 2].is("=");
        let unended = extent.function.is_none() && !parser.tokens[extent.end - 1].is(";");
        if unended
            || extent.for_device
            || span.line == 0
            || checked
            || encloses
            || parser.sema.budget.exhausted
        {
            let names = extent.function.map_or_else(
                || parser.tokens.declared_words(start, extent.end),
                |at| parser.tokens.declared_words(at, at + 1),
            );
            parser.sema.messages.suspects.extend(names);
            return parser.sema.recover(error.clone());
        }
    } else if extent.for_device || extent.body.is_none() || constexpr {
        return Ok(());
    }
    let names = match extent.function {
        Some(at) => vec![parser.tokens[at].text.clone()],
        None => parser.tokens.declared_words(start, extent.end),
    };
    let span = extent.function.map_or(span, |at| parser.tokens[at].span);
    let function = extent.function.is_some()
        && !parser
            .tokens
            .between(start, extent.function.unwrap_or(start))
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
            parser.sema.names.replace(
                parser.sema.context.scope,
                name,
                Entity::Refused(why.into()),
                start,
            );
        } else if parser.sema.lookup(name).is_some()
            && parser.sema.names.own(parser.sema.context.scope, name).is_none()
        {
            parser.sema.declare(name, span, Entity::Refused(why.into()))?;
        }
    }
    parser.sema.host.skip(SkippedDeclaration { names, span, error: error.filter(|_| !function) });
    if let Some(body) = extent.body {
        LaunchFinder(parser).in_function(start, body, functions, failed)?;
    }
    Ok(())
}

/// If what failed is a specialisation of a struct template or of its member, the template must not
/// be used in its place.
fn refuse_specialised(parser: &mut Parser, start: Position, extent: &Extent, error: &Error) {
    let heading: Vec<_> = parser
        .tokens
        .outside_brackets(start, extent.function.unwrap_or(extent.end))
        .map(|at| parser.tokens[at].text.clone())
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
    let named = parser.sema.unit.templates.iter().filter(|template| {
        *template.name == **name && matches!(template.form, Form::Record { .. })
    });
    for scope in named.map(|template| template.scope).collect::<Vec<_>>() {
        parser.sema.names.redeclare(scope, name, why.clone());
    }
}
