//! Finds the form of a mnemonic such as `ld.global.f32`, or says why it has none.

use ptxplay_source::{Diagnostic, Span, closest};

use super::scope::out_of_scope;
use super::{Form, Matrix, Of, all, suffix, words};
use crate::{Modifier, Opcode, Rounding, Type};

/// More than any form has.
const MOST_SUFFIXES: usize = 16;

/// A mnemonic, understood.
pub(crate) struct Decoded {
    pub form: &'static Form,
    pub types: Vec<Type>,
    pub modifiers: Vec<Modifier>,
    /// Whether a cache policy follows the operands.
    pub has_policy: bool,
    /// Whether it has `.f32x2`, which engines do not know as a type.
    pub paired: bool,
}

/// # Errors
/// A message, whose span is left for the caller to fill.
pub(crate) fn decode(mnemonic: &str) -> Result<Decoded, Diagnostic> {
    let mut parts = mnemonic.split('.');
    let head = parts.next().unwrap_or_default();
    let (types, others): (Vec<_>, Vec<_>) = parts.partition(|word| Type::named(word).is_some());
    if others.len() > MOST_SUFFIXES {
        return Err(Diagnostic::error(Span::default(), "this instruction has too many suffixes"));
    }
    let Some(form) = named(head).find(|form| form.takes_types(&types) && form.takes(&others))
    else {
        return Err(explain_mismatch(mnemonic, head, &types, &others));
    };

    let compares = form.opcode.compares();
    let mut decoded = Decoded {
        form,
        types: types.iter().filter_map(|word| Type::named(word)).collect(),
        modifiers: (others.iter())
            .filter(|word| !form.name.split('.').skip(1).any(|part| part == **word))
            .filter_map(|word| suffix::modifier(word, compares))
            .collect(),
        paired: others.contains(&"f32x2"),
        has_policy: others.contains(&"L2::cache_hint"),
    };
    if compares && others.iter().any(|word| words("UNSIGNED").any(|other| other == *word)) {
        decoded.compare_unsigned();
    }
    decoded.imply_precision();
    if head == "bar" && form.opcode != Opcode::BarWarp {
        decoded.modifiers.push(Modifier::Aligned);
    }
    if form.opcode == Opcode::Nop {
        decoded.types.clear();
        decoded.modifiers.clear();
    }
    Ok(decoded)
}

fn named(head: &str) -> impl Iterator<Item = &'static Form> {
    all().filter(move |form| {
        form.name.strip_prefix(head).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}

impl Opcode {
    pub(crate) fn compares(self) -> bool {
        matches!(self, Self::Set | Self::Setp | Self::Vset | Self::Vset2 | Self::Vset4)
    }
}

impl Form {
    fn takes_types(&self, written: &[&str]) -> bool {
        let mut choices = self.types.split_whitespace();
        let mut fits = |ty: &&str| choices.next().is_some_and(|c| words(c).any(|word| word == *ty));
        written.iter().all(&mut fits) && choices.next().is_none()
    }

    /// The choices that its modifiers make, those in its name first.
    fn choices(&self) -> impl Iterator<Item = &'static str> {
        self.name.split('.').skip(1).chain(self.modifiers.split_whitespace())
    }

    /// The words of `written` that fill no choice, and the required choices left open.
    fn compare<'a>(&self, written: &[&'a str]) -> (Vec<&'a str>, Vec<&'static str>) {
        let (mut left, mut open) = (written.to_vec(), Vec::new());
        for choice in self.choices() {
            match left.iter().position(|word| words(choice).any(|other| other == *word)) {
                Some(at) => drop(left.remove(at)),
                None if choice.ends_with('?') => {}
                None => open.push(choice),
            }
        }
        (left, open)
    }

    fn takes(&self, written: &[&str]) -> bool {
        let (left, open) = self.compare(written);
        left.is_empty() && open.is_empty()
    }

    /// Whether `word` is one of its modifiers.
    pub fn knows(&self, word: &str) -> bool {
        self.choices().flat_map(words).any(|other| other == word)
    }
}

fn explain_mismatch(mnemonic: &str, head: &str, types: &[&str], others: &[&str]) -> Diagnostic {
    let error = |message: String| Diagnostic::error(Span::default(), message);
    if let Some(feature) = out_of_scope(mnemonic) {
        return error(format!("`{mnemonic}` cannot run: {feature} are not supported"));
    }
    if named(head).next().is_none() {
        let heads = all().filter_map(|form| form.name.split('.').next());
        return error(format!("unknown instruction `{head}`")).suggesting("", closest(head, heads));
    }
    if let Some(word) = others.iter().find(|word| !named(head).any(|form| form.knows(word))) {
        let known = named(head).flat_map(|form| form.choices().chain(form.types.split(' ')));
        return error(format!("`{head}` has no modifier or type `.{word}` that ptxplay knows"))
            .suggesting(".", closest(word, known.flat_map(words)));
    }
    let dotted = |words: &mut dyn Iterator<Item = &str>, separator: &str| {
        words.map(|word| format!(".{word}")).collect::<Vec<_>>().join(separator)
    };
    let paired = others.contains(&"f32x2");
    let fits: Vec<_> = named(head)
        .filter(|form| form.takes_types(types) && (paired || !form.knows("f32x2")))
        .map(|form| form.compare(others))
        .collect();
    let Some((left, open)) = fits.iter().min_by_key(|(left, open)| (left.len(), open.len())) else {
        let mut known: Vec<_> =
            named(head).flat_map(|f| f.types.split_whitespace()).flat_map(words).collect();
        known.sort_unstable();
        known.dedup();
        let count = named(head).map(|form| form.types.split_whitespace().count()).min();
        let message = match (types, count) {
            ([] | [_], Some(count @ 2..)) => format!("`{head}` needs {count} types"),
            ([], _) => format!("`{head}` needs a type"),
            _ => format!("`{head}` has no form for `{}`", dotted(&mut types.iter().copied(), "")),
        };
        return error(message).with_help(match known.is_empty() {
            true => "it takes no type".to_owned(),
            false => format!("its types are {}", dotted(&mut known.into_iter(), " ")),
        });
    };
    if let Some(word) = left.first() {
        return error(format!("`.{word}` does not go with the rest of `{mnemonic}`"));
    }
    let nearest = fits.iter().filter(|fit| fit.0.is_empty() && fit.1.len() == open.len());
    let mut wanted: Vec<_> = nearest.flat_map(|(_, open)| words(open[0])).collect();
    wanted.sort_unstable();
    wanted.dedup();
    let choice = if wanted.len() > 1 { "one of " } else { "" };
    error(format!("`{mnemonic}` needs {choice}`{}`", dotted(&mut wanted.into_iter(), "`, `")))
}

impl Decoded {
    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifiers.contains(&modifier)
    }

    pub fn vector(&self) -> usize {
        [2, 4, 8].into_iter().find(|&n| self.has(Modifier::Vector(n))).map_or(1, usize::from)
    }

    fn compare_unsigned(&mut self) {
        if let Some(ty) = self.types.last_mut() {
            *ty = match *ty {
                Type::S16 => Type::U16,
                Type::S32 => Type::U32,
                Type::S64 => Type::U64,
                other => other,
            };
        }
    }

    /// Old PTX leaves out the modifier that says how exact these instructions are.
    fn imply_precision(&mut self) {
        let stated =
            |m: &Modifier| matches!(m, Modifier::Round(_) | Modifier::Approx | Modifier::Full);
        if !self.types.iter().any(|ty| ty.is_float()) || self.modifiers.iter().any(stated) {
            return;
        }
        use Opcode::{Cos, Div, Ex2, Lg2, Mad, Rcp, Rsqrt, Sin, Sqrt};
        match self.form.opcode {
            Mad | Div | Rcp | Sqrt => self.modifiers.push(Modifier::Round(Rounding::NearestEven)),
            Rsqrt | Sin | Cos | Lg2 | Ex2 => self.modifiers.push(Modifier::Approx),
            _ => {}
        }
    }

    /// `None` for a pointer, which has either width.
    pub fn type_of(&self, of: Of) -> Option<Type> {
        match of {
            Of::Suffix(index) => Some(self.types[index]),
            Of::Fixed(ty) => Some(ty),
            Of::Pointer => None,
            Of::Double => Some(match self.types[0] {
                Type::U16 => Type::U32,
                Type::S16 => Type::S32,
                Type::U32 => Type::U64,
                _ => Type::S64,
            }),
        }
    }

    /// How many registers a thread holds of `matrix`, and their type.
    pub fn fragment(&self, matrix: Matrix) -> (usize, Type) {
        let matrix = match matrix {
            Matrix::Tiles if self.has(Modifier::X4) => return (4, Type::B32),
            Matrix::Tiles if self.has(Modifier::X2) => return (2, Type::B32),
            Matrix::Tiles => return (1, Type::B32),
            Matrix::Named if self.has(Modifier::A) => Matrix::A,
            Matrix::Named if self.has(Modifier::B) => Matrix::B,
            Matrix::Named => Matrix::C,
            other => other,
        };
        let element = match (self.types.as_slice(), matrix) {
            (&[ty], _) | (&[ty, ..], Matrix::D) | (&[.., ty], Matrix::C) => ty,
            (&[_, ty, _, _], Matrix::A) | (&[_, _, ty, _], Matrix::B) => ty,
            _ => Type::F16,
        };
        let shape = self.modifiers.iter().find_map(|modifier| match *modifier {
            Modifier::Shape { m, n, k } => Some([m, n, k].map(usize::from)),
            _ => None,
        });
        let [m, n, k] = shape.unwrap_or_default();
        let is_mma = self.form.opcode == Opcode::Mma;
        let elements = match matrix {
            // `wmma` gives every thread 16 halves, whatever the shape.
            Matrix::A | Matrix::B if !is_mma && element == Type::F16 => 16 * 32,
            Matrix::A => m * k,
            Matrix::B => k * n,
            _ => m * n,
        };
        // This shape does four products at once.
        let products = if is_mma && [m, n, k] == [8, 8, 4] && element != Type::F64 { 4 } else { 1 };
        let register = match element {
            Type::F64 | Type::F32 | Type::S32 => element,
            _ => Type::B32,
        };
        (products * elements * element.bits() as usize / 32 / register.bits() as usize, register)
    }
}
