//! Everything that a source declares.

use std::collections::BTreeMap;
use std::rc::Rc;

use ptxplay_source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::ir::{Code, Space, Symbol};
use crate::lex::Name;
use crate::tree::Expr;
use crate::types::{Argument, Signature, Type};

pub type ScopeId = usize;
pub type RecordId = usize;
pub type FunctionId = usize;
pub type TemplateId = usize;
pub type GlobalId = usize;
/// A place in the token list. Bodies, defaults and templates are kept as places, and read on use.
pub type At = usize;

/// The built-in headers' global scope, which encloses the user's, so that the user may reuse a name.
pub const LIBRARY: ScopeId = 0;
pub const GLOBAL: ScopeId = 1;

/// Names that no source can spell.
pub const CONSTRUCTOR: &str = "a constructor";
pub const CONVERSION: &str = "a conversion";

#[derive(Default)]
pub struct Tables {
    pub scopes: Vec<Scope>,
    pub records: Vec<Record>,
    pub functions: Vec<Function>,
    pub templates: Vec<Template>,
    pub globals: Vec<Global>,
}

pub struct Scope {
    pub parent: Option<ScopeId>,
    pub owner: Owner,
    /// Each with the place of its declaration.
    pub names: FxHashMap<Name, (Entity, At)>,
    pub usings: Vec<(ScopeId, At)>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Owner {
    /// The global scope has no name.
    Namespace(Option<Name>),
    Record(RecordId),
    /// Holds a template's parameters.
    Template,
    Block,
}

#[derive(Clone)]
pub enum Entity {
    Type(Type),
    Namespace(ScopeId),
    /// Each with the place of its declaration.
    Functions(Vec<(Callable, At)>),
    /// Of a struct or an alias.
    Template(TemplateId),
    Value(Expr),
    Field(RecordId, Type, u64),
    /// A template's nth parameter, which is a value, while its signature is read.
    Parameter(usize),
    /// What device code cannot use, and why.
    Refused(Rc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callable {
    Function(FunctionId),
    Template(TemplateId),
}

pub type Instance = (TemplateId, Rc<[Argument]>);

/// A struct, union or enum.
#[derive(Default)]
pub struct Record {
    pub name: Option<Name>,
    pub scope: ScopeId,
    pub instance: Option<Instance>,
    pub union: bool,
    /// Whether it holds a lambda's captures.
    pub closure: bool,
    pub state: Definition,
    pub fields: Vec<Field>,
    pub size: u64,
    pub align: u64,
    /// How many structs and arrays deep its members go.
    pub depth: usize,
    /// Whether the user wrote a constructor, so that braces call one.
    pub has_constructor: bool,
    /// Whether making one with no arguments does anything.
    pub needs_construction: bool,
    /// Whether the user wrote its copy constructor; its copy assignment; either, for a member.
    pub own_copy: bool,
    pub own_assignment: bool,
    pub member_copy: bool,
}

#[derive(Clone, Default)]
pub enum Definition {
    #[default]
    Missing,
    Begun,
    Complete,
    Failed(Error),
}

#[derive(Clone)]
pub struct Field {
    pub name: Option<Name>,
    pub ty: Type,
    pub offset: u64,
    pub default: Option<At>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Side {
    Kernel,
    Device,
    #[default]
    Host,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Option<Name>,
    pub span: Span,
    /// With its `const`, which the signature drops.
    pub ty: Type,
    /// The default's place, and the scope to read it in.
    pub default: Option<(At, ScopeId)>,
}

#[derive(Clone)]
pub struct Function {
    pub name: Name,
    pub span: Span,
    /// The scope that it is a member of, and the one in which its body is read.
    pub home: ScopeId,
    pub scope: ScopeId,
    pub signature: Rc<Signature>,
    pub parameters: Vec<Parameter>,
    /// What `*this` is.
    pub object: Option<Type>,
    pub side: Side,
    pub constexpr: bool,
    pub explicit: bool,
    pub noinline: bool,
    pub c_linkage: bool,
    pub most_threads: Option<u64>,
    pub instance: Option<Instance>,
    /// Whether a kernel goes into the module. An instance does only if the source asks for it.
    pub wanted: bool,
    /// Whether its body is read for errors even if nothing calls it.
    pub checked: bool,
    pub body: Body,
    /// The user's line that first needed it, which takes the blame for errors in a header.
    pub first_use: Option<Span>,
}

#[derive(Clone)]
pub enum Body {
    Missing,
    Deleted,
    /// `= default`, or a constructor that the compiler supplies.
    Default,
    Unread(At),
    Reading,
    Read(Rc<Code>),
    /// Its errors count only if device code turns out to need it.
    Failed(Rc<[Diagnostic]>),
}

#[derive(Clone)]
pub struct Template {
    pub name: Name,
    pub span: Span,
    pub scope: ScopeId,
    pub parameters: Vec<TemplateParameter>,
    /// The declaration after `template <...>`.
    pub start: At,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    /// The declaration with its parameters left open.
    Function(Rc<Function>),
    Record {
        defined: bool,
    },
    Alias,
}

#[derive(Clone)]
pub struct TemplateParameter {
    pub name: Option<Name>,
    /// The place of its type, if it is a value.
    pub value_type: Option<At>,
    pub default: Option<At>,
}

/// A variable outside any thread's own memory, or a string.
pub struct Global {
    pub name: Name,
    pub span: Span,
    pub home: Home,
    pub space: Space,
    pub ty: Type,
    pub align: u64,
    /// `extern __shared__`.
    pub dynamic: bool,
    /// Whether a constant expression may read it.
    pub fixed: bool,
    /// Whether the host can name it.
    pub visible: bool,
    pub data: Data,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Scope(ScopeId),
    Function(FunctionId),
    Literal,
}

/// An object's first bytes, of which the rest are zero, and the addresses among them.
#[derive(Clone, Default)]
pub struct Data {
    pub bytes: Vec<u8>,
    pub addresses: BTreeMap<u64, (Symbol, i64)>,
}
