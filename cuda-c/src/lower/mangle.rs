//! Names as the Itanium C++ ABI mangles them, which is how nvcc does.

use crate::limits;
use crate::tree::{
    Argument, CONSTRUCTOR, CONVERSION, DESTRUCTOR, Form, Function, Global, Home, Kind, Length,
    Owner, RecordId, ScopeId, TemplateId, Type, Unit,
};

/// Each operator, with its code when it takes two operands and when it takes one.
const OPERATORS: &str = "+ pl ps,- mi ng,* ml de,& an ad,/ dv,% rm,| or,^ eo,~ co,! nt,= aS,+= pL,\
    -= mI,*= mL,/= dV,%= rM,&= aN,|= oR,^= eO,<< ls,>> rs,<<= lS,>>= rS,== eq,!= ne,< lt,> gt,\
    <= le,>= ge,&& aa,|| oo,++ pp,-- mm,-> pt,() cl,[] ix";

/// What a later mention abbreviates to `S_`, `S0_` and so on.
#[derive(PartialEq)]
enum Seen {
    Type(Type),
    Namespace(ScopeId),
    Template(TemplateId),
}

struct Mangler<'a> {
    unit: &'a Unit,
    out: String,
    seen: Vec<Seen>,
    depth: usize,
}

pub fn function_symbol(unit: &Unit, function: &Function) -> String {
    if function.c_linkage {
        return function.name.to_string();
    }
    let mut mangler = Mangler { unit, out: "_Z".to_owned(), seen: Vec::new(), depth: 0 };
    mangler.function(function);
    mangler.out
}

pub fn global_symbol(unit: &Unit, global: &Global) -> String {
    let mut mangler = Mangler { unit, out: "_Z".to_owned(), seen: Vec::new(), depth: 0 };
    match global.home {
        Home::Scope(scope) if !global.dynamic && mangler.named(scope).is_some() => {
            mangler.out.push('N');
            mangler.prefix(scope);
            mangler.word(&global.name);
            mangler.out.push('E');
        }
        Home::Function(id) if !global.dynamic => {
            let function = &unit.functions[id];
            mangler.out.push('Z');
            if function.c_linkage {
                mangler.word(&function.name);
            } else {
                mangler.function(function);
            }
            mangler.out.push('E');
            mangler.word(&global.name);
        }
        _ => return global.name.to_string(),
    }
    mangler.out
}

impl Mangler<'_> {
    fn word(&mut self, word: &str) {
        self.out.push_str(&format!("{}{word}", word.len()));
    }

    fn numbered(&mut self, letter: char, index: usize) {
        self.out.push(letter);
        if let Some(mut rest) = index.checked_sub(1) {
            let (at, radix) = (self.out.len(), if letter == 'S' { 36 } else { 10 });
            while rest > 0 || self.out.len() == at {
                let digit = char::from_digit((rest % radix) as u32, 36).unwrap_or('0');
                self.out.insert(at, digit.to_ascii_uppercase());
                rest /= radix;
            }
        }
        self.out.push('_');
    }

    fn abbreviate(&mut self, item: &Seen) -> bool {
        let index = self.seen.iter().position(|seen| seen == item);
        index.map(|index| self.numbered('S', index)).is_some()
    }

    /// The nearest scope, from `scope` outwards, that has a name.
    fn named(&self, scope: ScopeId) -> Option<ScopeId> {
        let scope_at = &self.unit.scopes[scope];
        match scope_at.owner {
            Owner::Namespace(Some(_)) | Owner::Record(_) => Some(scope),
            _ => self.named(scope_at.parent?),
        }
    }

    fn prefix(&mut self, scope: ScopeId) {
        let Some(scope) = self.named(scope) else { return };
        let at = &self.unit.scopes[scope];
        let item = match at.owner {
            Owner::Record(id) => Seen::Type(Kind::Record(id).into()),
            _ => Seen::Namespace(scope),
        };
        if self.abbreviate(&item) {
            return;
        }
        match &at.owner {
            Owner::Record(id) => self.record(*id),
            Owner::Namespace(Some(name)) => {
                at.parent.into_iter().for_each(|parent| self.prefix(parent));
                self.word(name);
            }
            _ => {}
        }
        self.seen.push(item);
    }

    fn record(&mut self, id: RecordId) {
        let record = &self.unit.records[id];
        if let Some((template, arguments)) = &record.instance {
            return self.instance(*template, arguments);
        }
        self.unit.scopes[record.scope].parent.into_iter().for_each(|scope| self.prefix(scope));
        self.word(record.name.as_deref().unwrap_or("_unnamed"));
    }

    fn instance(&mut self, id: TemplateId, arguments: &[Argument]) {
        if !self.abbreviate(&Seen::Template(id)) {
            self.prefix(self.unit.templates[id].scope);
            self.word(&self.unit.templates[id].name);
            self.seen.push(Seen::Template(id));
        }
        self.arguments(arguments);
    }

    fn arguments(&mut self, arguments: &[Argument]) {
        self.out.push('I');
        for argument in arguments {
            match argument {
                Argument::Type(ty) => self.ty(ty),
                Argument::Value(ty, value) => {
                    self.out.push('L');
                    self.ty(ty);
                    self.out.push_str(&format!("{value}E").replace('-', "n"));
                }
                Argument::Function(id) => {
                    self.out.push_str("XadL_Z");
                    self.deeper(|this| this.function(&this.unit.functions[*id]));
                    self.out.push_str("EE");
                }
                Argument::Parameter(index) => {
                    self.out.push('X');
                    self.numbered('T', *index);
                    self.out.push('E');
                }
            }
        }
        self.out.push('E');
    }

    fn function(&mut self, function: &Function) {
        let nested = self.named(function.home).is_some();
        if nested {
            self.out.push('N');
            if function.object.as_ref().is_some_and(|object| object.constant) {
                self.out.push('K');
            }
            self.prefix(function.home);
        }
        self.function_name(function);
        let mut written = &function.signature;
        if let Some((id, arguments)) = &function.instance {
            self.seen.push(Seen::Template(*id));
            self.arguments(arguments);
            if let Form::Function(pattern) = &self.unit.templates[*id].form {
                written = &pattern.signature;
            }
        }
        if nested {
            self.out.push('E');
        }
        // nvcc spells out the expression that a dependent type comes from; we give the type.
        let spelt = |pattern: &Type, actual: &Type| {
            if pattern.is_opaque() { actual.clone() } else { pattern.clone() }
        };
        if function.instance.is_some() && &*function.name != CONSTRUCTOR {
            self.ty(&spelt(&written.result, &function.signature.result));
        }
        let pairs = written.parameters.iter().zip(&function.signature.parameters);
        self.parameters(&pairs.map(|(pattern, actual)| spelt(pattern, actual)).collect::<Vec<_>>());
    }

    fn function_name(&mut self, function: &Function) {
        let operands = function.parameters.len() + usize::from(function.object.is_some());
        let operator = function.name.strip_prefix("operator").and_then(|sign| {
            let row = OPERATORS.split(',').find(|row| row.split(' ').next() == Some(sign))?;
            if operands == 1 { row.split(' ').next_back() } else { row.split(' ').nth(1) }
        });
        match (&*function.name, operator) {
            (CONSTRUCTOR, _) => self.out.push_str("C1"),
            (DESTRUCTOR, _) => self.out.push_str("D1"),
            (CONVERSION, _) => {
                self.out.push_str("cv");
                self.ty(&function.signature.result);
            }
            (_, Some(code)) => self.out.push_str(code),
            (name, None) => self.word(name),
        }
    }

    fn parameters(&mut self, parameters: &[Type]) {
        if parameters.is_empty() {
            self.out.push('v');
        }
        parameters.iter().for_each(|ty| self.ty(ty));
    }

    fn ty(&mut self, ty: &Type) {
        if ty.constant || ty.volatile {
            if !self.abbreviate(&Seen::Type(ty.clone())) {
                self.out.extend(
                    ty.volatile.then_some('V').into_iter().chain(ty.constant.then_some('K')),
                );
                self.ty(&ty.bare());
                self.seen.push(Seen::Type(ty.clone()));
            }
            return;
        }
        match ty.kind {
            Kind::Basic(basic) => self.out.push(basic.mangled()),
            Kind::Null => self.out.push_str("Dn"),
            Kind::Auto => self.out.push_str("Da"),
            Kind::Void | Kind::Dependent => self.out.push('v'),
            _ if self.abbreviate(&Seen::Type(ty.clone())) => {}
            _ => {
                self.deeper(|this| this.compound(ty));
                self.seen.push(Seen::Type(ty.clone()));
            }
        }
    }

    /// An absurdly deep or long name is cut short. Names are made unique afterwards.
    fn deeper(&mut self, write: impl FnOnce(&mut Self)) {
        if self.depth > limits::NESTING || self.out.len() > ptxplay_ptx::limits::DEMANGLED_BYTES {
            return self.out.push('v');
        }
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    fn compound(&mut self, ty: &Type) {
        let unit = self.unit;
        match &ty.kind {
            Kind::Pointer(to) => {
                self.out.push('P');
                self.ty(to);
            }
            Kind::Reference(to, _) => {
                self.out.push(if ty.is_rvalue_reference() { 'O' } else { 'R' });
                self.ty(to);
            }
            Kind::Nested(outer, name) => {
                self.out.push('N');
                self.dependent_prefix(outer);
                self.word(name);
                self.out.push('E');
            }
            Kind::Array(of, length) => {
                self.out.push('A');
                match *length {
                    Length::Known(length) => self.out.push_str(&length.to_string()),
                    Length::Parameter(index) => self.numbered('T', index),
                    Length::Unknown => {}
                }
                self.out.push('_');
                self.ty(of);
            }
            Kind::Function(of) => {
                self.out.push('F');
                self.ty(&of.result);
                self.parameters(&of.parameters);
                self.out.push('E');
            }
            Kind::Parameter(index) => self.numbered('T', *index),
            Kind::Instance(id, arguments) => {
                self.within(Some(unit.templates[*id].scope), |this| this.instance(*id, arguments));
            }
            Kind::Record(id) | Kind::Enum { id, .. } => {
                let outer = unit.scopes[unit.records[*id].scope].parent;
                self.within(outer, |this| this.record(*id));
            }
            Kind::Void | Kind::Basic(_) | Kind::Null | Kind::Auto | Kind::Dependent => {}
        }
    }

    /// What stands before the `::` of `typename T::name`.
    fn dependent_prefix(&mut self, outer: &Type) {
        if self.abbreviate(&Seen::Type(outer.clone())) {
            return;
        }
        match &outer.kind {
            Kind::Nested(further, name) => {
                self.dependent_prefix(further);
                self.word(name);
            }
            Kind::Instance(id, arguments) => self.instance(*id, arguments),
            _ => self.compound(outer),
        }
        self.seen.push(Seen::Type(outer.clone()));
    }

    /// Puts `N` and `E` round a name that is in a namespace or struct.
    fn within(&mut self, scope: Option<ScopeId>, name: impl FnOnce(&mut Self)) {
        let nested = scope.and_then(|scope| self.named(scope)).is_some();
        self.out.extend(nested.then_some('N'));
        name(self);
        self.out.extend(nested.then_some('E'));
    }
}
