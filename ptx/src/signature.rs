//! The C++ types of a function's parameters, recovered from its mangled name.

use crate::{Function, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceType {
    /// Such as `float const*`.
    pub text: String,
    /// 0 for a value, 1 for a pointer or a reference, 2 for a pointer to pointers.
    pub indirection: u32,
    /// Whether the element is `const`.
    pub is_const: bool,
    /// What lies behind all the pointers; `None` for `void`, a struct or an enum. `bool` is `U8`,
    /// and `long` has 64 bits.
    pub element: Option<Type>,
    /// 4 for `float4`; 1 for a scalar.
    pub lanes: u32,
}

/// Each scalar's names in C++, then the stem of CUDA's vectors of it.
#[rustfmt::skip]
const SCALARS: &[(Type, &[&str], &[&str])] = &[
    (Type::F32, &["float"], &["float"]),
    (Type::F64, &["double"], &["double"]),
    (Type::F16, &["__half", "_Float16", "half", "c10::Half", "cutlass::half_t"], &["__half"]),
    (Type::Bf16, &["__nv_bfloat16", "c10::BFloat16", "cutlass::bfloat16_t"], &["__nv_bfloat16"]),
    (Type::S8, &["char", "signed char"], &["char"]),
    (Type::U8, &["unsigned char", "bool"], &["uchar"]),
    (Type::S16, &["short"], &["short"]),
    (Type::U16, &["unsigned short"], &["ushort"]),
    (Type::S32, &["int"], &["int"]),
    (Type::U32, &["unsigned int"], &["uint", "dim"]),
    (Type::S64, &["long", "long long"], &["long", "longlong"]),
    (Type::U64, &["unsigned long", "unsigned long long"], &["ulong", "ulonglong"]),
];

impl Function {
    /// One type a parameter; `None` if the name does not tell, as with `extern "C"`.
    pub fn source_types(&self) -> Option<Vec<SourceType>> {
        let demangled = self.demangled();
        let list =
            demangled.strip_prefix(&self.short_name())?.strip_prefix('(')?.strip_suffix(')')?;
        let mut depth = 0i32;
        let outer_comma = |c| {
            depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
            c == ',' && depth == 0
        };
        let types = list.split(outer_comma).map(str::trim).filter(|text| !text.is_empty());
        let types: Vec<_> = types.map(SourceType::of).collect();
        (types.len() == self.parameters.len()).then_some(types)
    }
}

impl SourceType {
    /// From its C++ spelling.
    pub fn of(text: &str) -> Self {
        // The stars inside a template's arguments are not this type's.
        let outside = text.rfind(['>', '}']).map_or(0, |at| at + 1);
        let end = text[outside..].find(['*', '&', '(']).map_or(text.len(), |at| outside + at);
        let (base, declarator) = text.split_at(end);
        let is_function = declarator.contains(")(");
        let words =
            base.split(' ').filter(|word| !matches!(*word, "" | "const" | "volatile" | "restrict"));
        let element = element(&words.collect::<Vec<_>>().join(" ")).filter(|_| !is_function);
        Self {
            text: text.to_owned(),
            indirection: declarator.split(')').next().unwrap_or("").matches(['*', '&']).count()
                as u32,
            is_const: base[outside..].split(' ').any(|word| word == "const"),
            element: element.map(|(ty, _)| ty),
            lanes: element.map_or(1, |(_, lanes)| lanes),
        }
    }
}

fn element(name: &str) -> Option<(Type, u32)> {
    SCALARS.iter().find_map(|&(ty, names, stems)| {
        let lanes = stems.iter().find_map(|stem| name.strip_prefix(stem)?.parse().ok());
        let lanes = lanes.filter(|lanes| (1..=4).contains(lanes));
        Some((ty, lanes.or(names.contains(&name).then_some(1))?))
    })
}
