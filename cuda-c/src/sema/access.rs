//! Who may use private and protected members and bases.

use ptxplay_source::Span;

use super::Sema;
use super::names::Names;
use crate::error::{Result, advise};
use crate::ir::FunctionId;
use crate::tree::{Access, Expr, Friend, Function, Kind, Node, RecordId, Type, Unit};

/// The place where a member is used: the structs and functions that enclose it.
struct Place<'a> {
    unit: &'a Unit,
    names: &'a Names,
    records: Vec<RecordId>,
    functions: Vec<&'a Function>,
}

/// A member as it is used.
#[derive(Clone, Copy)]
pub struct MemberUse<'a> {
    pub name: &'a str,
    /// Which of its overloads, if it is a function.
    pub function: Option<FunctionId>,
    /// The struct that the name is looked up in.
    pub named_in: RecordId,
    /// The struct of the object that it is used on.
    pub object: Option<RecordId>,
}

/// What stands in the way: a member of this struct, or a base of it.
struct Obstacle {
    owner: RecordId,
    base: Option<RecordId>,
    access: Access,
}

impl Sema {
    /// None outside device functions, where headings may name what only their bodies could.
    fn place(&self) -> Option<Place<'_>> {
        let (unit, function) = (&self.unit, self.context.function?);
        let records: Vec<_> =
            unit.outwards(self.context.scope).filter_map(|scope| unit.record_of(scope)).collect();
        let enclosing = records.iter().filter_map(|&id| unit.records[id].function);
        let functions = enclosing.chain([function]).map(|id| &unit.functions[id]).collect();
        Some(Place { unit, names: &self.names, records, functions })
    }

    pub fn check_member_access(&self, used: MemberUse, span: Span) -> Result<()> {
        let record = &self.unit.records[used.named_in];
        if !record.special.has_hidden_names {
            return Ok(());
        }
        let obstacle = self.place().and_then(|place| place.member_obstacle(used, used.named_in));
        let Some(obstacle) = obstacle else { return Ok(()) };
        let what = match used.function {
            Some(id) => self.unit.describe_function(&self.unit.functions[id]),
            None => format!("`{}`", used.name),
        };
        self.inaccessible(&what, &obstacle, span)
    }

    /// For a function that may be a member, called on an `object` or on none.
    pub fn check_function_access(
        &self,
        id: FunctionId,
        object: Option<&Expr>,
        span: Span,
    ) -> Result<()> {
        let function = &self.unit.functions[id];
        let Some(home) = self.unit.record_of(function.home) else { return Ok(()) };
        let named_in = object.and_then(|object| object.ty.record()).unwrap_or(home);
        // In `Base::f()`, the object is the whole of which that base is a part.
        let wholes = std::iter::successors(object, |part| match &*part.node {
            Node::Part(whole, _) if self.unit.distance(&whole.ty, &part.ty).is_some() => {
                Some(whole)
            }
            _ => None,
        });
        let object =
            wholes.last().and_then(|whole| whole.ty.record()).filter(|_| function.object.is_some());
        self.check_member_access(
            MemberUse { name: &function.name, function: Some(id), named_in, object },
            span,
        )
    }

    /// For an implicit conversion from a struct to its base, or from a pointer to one.
    pub fn check_base_access(&self, from: &Type, to: &Type, span: Span) -> Result<()> {
        let (from, to) = from.pointee().zip(to.pointee()).unwrap_or((from, to));
        let Some((derived, base)) = from.record().zip(to.record()) else { return Ok(()) };
        if !self.unit.records[derived].special.has_hidden_names {
            return Ok(());
        }
        match self.place().and_then(|place| place.base_obstacle(derived, base)) {
            Some(obstacle) => self.inaccessible("the part that is needed here", &obstacle, span),
            None => Ok(()),
        }
    }

    fn inaccessible(&self, what: &str, obstacle: &Obstacle, span: Span) -> Result<()> {
        let describe = |id| self.unit.describe(&Kind::Record(id).into());
        let word = if obstacle.access == Access::Private { "private" } else { "protected" };
        let owner = describe(obstacle.owner);
        match obstacle.base.map(describe) {
            Some(base) => advise(
                span,
                format!("{what} is in {base}, which is a {word} base of {owner}"),
                "put `public` before the base's name",
            ),
            None => advise(
                span,
                format!("{what} is a {word} member of {owner}"),
                "put `public:` before it; a `class` starts with private members",
            ),
        }
    }
}

impl Place<'_> {
    /// Whether this is in a member or a friend of `id`.
    fn is_trusted_by(&self, id: RecordId) -> bool {
        let is_here = |friend: &Friend| match friend {
            Friend::Record(name) => {
                self.records.iter().any(|&own| self.unit.records[own].name.as_ref() == Some(name))
            }
            Friend::Function(name, parameters) => self.functions.iter().any(|function| {
                function.name == *name
                    && parameters.as_ref().is_none_or(|own| *own == function.signature.parameters)
            }),
        };
        self.records.contains(&id) || self.unit.records[id].friends.iter().any(is_here)
    }

    fn derives(&self, derived: RecordId, base: RecordId) -> bool {
        self.unit.records[derived].ancestors_of_type(base).next().is_some()
    }

    /// A protected part of an `object` is open only to the structs between it and the `owner`.
    fn allows(&self, owner: RecordId, access: Access, object: Option<RecordId>) -> bool {
        let is_heir = |id: RecordId| self.derives(id, owner) && self.is_trusted_by(id);
        match (access, object) {
            (Access::Public, _) => true,
            _ if self.is_trusted_by(owner) => true,
            (Access::Private, _) => false,
            (Access::Protected, None) => self.records.iter().copied().any(is_heir),
            (Access::Protected, Some(id)) => {
                is_heir(id) || self.unit.records[id].ancestors.iter().any(|it| is_heir(it.record))
            }
        }
    }

    fn declares(&self, id: RecordId, used: MemberUse) -> bool {
        let scope = self.unit.records[id].scope;
        match used.function.map(|function| &self.unit.functions[function]) {
            Some(function) if function.is_nameless() => function.home == scope,
            _ => self.names.own(scope, used.name).is_some(),
        }
    }

    fn member_obstacle(&self, used: MemberUse, owner: RecordId) -> Option<Obstacle> {
        let record = &self.unit.records[owner];
        if self.declares(owner, used) {
            let function = used.function.map(|id| &self.unit.functions[id]);
            let access = match function.filter(|function| function.home == record.scope) {
                Some(function) => function.access,
                None => self.names.access(record.scope, used.name),
            };
            let is_allowed = self.allows(owner, access, used.object);
            return (!is_allowed).then_some(Obstacle { owner, base: None, access });
        }
        let base = record.bases.iter().find(|base| {
            let further = &self.unit.records[base.record].ancestors;
            self.declares(base.record, used)
                || further.iter().any(|it| self.declares(it.record, used))
        })?;
        if !self.allows(owner, base.access, None) {
            return Some(Obstacle { owner, base: Some(base.record), access: base.access });
        }
        self.member_obstacle(used, base.record)
    }

    fn base_obstacle(&self, owner: RecordId, wanted: RecordId) -> Option<Obstacle> {
        let mut bases = self.unit.records[owner].bases.iter();
        let base = bases.find(|base| base.record == wanted || self.derives(base.record, wanted))?;
        if !self.allows(owner, base.access, None) {
            return Some(Obstacle { owner, base: Some(base.record), access: base.access });
        }
        self.base_obstacle(base.record, wanted)
    }
}
