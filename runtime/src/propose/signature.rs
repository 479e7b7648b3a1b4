//! What a mangled name says of a kernel's parameters.

use crate::Element;

/// A parameter's C++ type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Declared {
    pub text: String,
    /// How many `*` it has.
    pub indirection: usize,
    /// The scalar at the bottom, or that of a vector type such as `float4`.
    pub element: Option<Element>,
}

/// The parameters of `name(float const*, int)`; none if it has no list.
pub(super) fn parameters(demangled: &str) -> Vec<Declared> {
    let Some(inside) = demangled.strip_suffix(')') else { return Vec::new() };
    let (mut found, mut depth, mut end) = (Vec::new(), 0, inside.len());
    for (at, c) in inside.char_indices().rev() {
        match c {
            '(' | ',' if depth == 0 => {
                found.push(declared(inside[at + 1..end].trim()));
                end = at;
                if c == '(' {
                    break;
                }
            }
            ')' | '>' | ']' => depth += 1,
            '(' | '<' | '[' => depth -= 1,
            _ => {}
        }
    }
    found.reverse();
    found
}

fn declared(text: &str) -> Declared {
    let outside_templates = text.rsplit('>').next().unwrap_or_default();
    let words = text.split(['*', '&', '(']).next().unwrap_or_default().split_whitespace();
    let words: Vec<_> = words.filter(|word| !matches!(*word, "const" | "volatile")).collect();
    let indirection = outside_templates.matches(['*', '&']).count();
    Declared { text: text.to_owned(), indirection, element: element(&words.join(" ")) }
}

fn element(name: &str) -> Option<Element> {
    const TYPES: [(Element, &[&str]); 12] = [
        (Element::I8, &["char", "signed char"]),
        (Element::U8, &["unsigned char", "uchar", "bool"]),
        (Element::I16, &["short"]),
        (Element::U16, &["unsigned short", "ushort"]),
        (Element::I32, &["int"]),
        (Element::U32, &["unsigned int", "uint"]),
        (Element::I64, &["long", "long long", "longlong"]),
        (Element::U64, &["unsigned long", "unsigned long long", "ulong", "ulonglong"]),
        (Element::F16, &["__half", "half", "_Float16", "c10::Half", "cutlass::half_t"]),
        (Element::Bf16, &["__nv_bfloat16", "c10::BFloat16", "cutlass::bfloat16_t"]),
        (Element::F32, &["float"]),
        (Element::F64, &["double"]),
    ];
    let scalar = name.strip_suffix(['1', '2', '3', '4']).unwrap_or(name);
    TYPES.iter().find(|(_, names)| names.contains(&scalar)).map(|&(element, _)| element)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_types_through_templates_and_qualifiers() {
        let found = parameters("ns::k<a(b), 2>(float4 const*, Pair<int*, int>, unsigned int, double**)");
        let found: Vec<_> = found.iter().map(|p| (p.indirection, p.element)).collect();
        let (float, uint, double) = (Some(Element::F32), Some(Element::U32), Some(Element::F64));
        assert_eq!(found, [(1, float), (0, None), (0, uint), (2, double)]);
    }
}
