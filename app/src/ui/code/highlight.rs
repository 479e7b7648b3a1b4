//! Colours one line at a time, for all three languages. It only has to look right.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Language {
    Cuda,
    Ptx,
    Wgsl,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::Cuda, Self::Ptx, Self::Wgsl];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cuda => "CUDA",
            Self::Ptx => "PTX",
            Self::Wgsl => "WGSL",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Plain,
    Keyword,
    Type,
    Function,
    Builtin,
    Number,
    String,
    Comment,
}

const CUDA_KEYWORDS: &str = "break case class const const_cast constexpr continue default do else \
    enum extern false for goto if inline namespace nullptr operator reinterpret_cast return sizeof \
    static static_assert static_cast struct switch template this true typedef typename union \
    using volatile while";
const CUDA_TYPES: &str = "auto bool char dim double float half int long short signed size_t uchar \
    uint ulong unsigned ushort void __half __nv_bfloat cudaTextureObject_t";
const CUDA_BUILTINS: &str = "blockDim blockIdx gridDim threadIdx warpSize";
const WGSL_KEYWORDS: &str = "alias break case const continue continuing default diagnostic else \
    enable false fn for if let loop override return struct switch true var while";
const WGSL_TYPES: &str = "array atomic bool f16 f32 f64 i32 i64 ptr u32 u64 vec2 vec3 vec4 vec2f \
    vec3f vec4f vec2u vec3u vec4u vec2i vec3i vec4i";
const PTX_TYPES: &str = ".b .bf .f .s .u .vf .pred .f16x .bf16x";
const PTX_SPECIALS: &str = "%tid %ntid %ctaid %nctaid %laneid %warpid %clock";

/// The tokens of `line`, which cover it. `in_comment` says whether a block comment is open, and
/// is updated for the next line.
pub fn tokens(language: Language, line: &str, in_comment: &mut bool) -> Vec<(Range<usize>, Token)> {
    let mut found = Vec::new();
    let mut at = 0;
    let mut statement_start = true;
    while at < line.len() {
        let rest = &line[at..];
        let (length, token) = if *in_comment || rest.starts_with("/*") {
            let opening = if *in_comment { 0 } else { 2 };
            let end = rest[opening..].find("*/");
            *in_comment = end.is_none();
            (end.map_or(rest.len(), |end| opening + end + 2), Token::Comment)
        } else if rest.starts_with("//") {
            (rest.len(), Token::Comment)
        } else if let Some(inside) = rest.strip_prefix('"') {
            (inside.find('"').map_or(rest.len(), |end| end + 2), Token::String)
        } else {
            word(language, rest, &mut statement_start)
        };
        found.push((at..at + length, token));
        at += length;
    }
    found
}

fn word(language: Language, rest: &str, statement_start: &mut bool) -> (usize, Token) {
    let first = rest.chars().next().unwrap_or(' ');
    let sigils = match language {
        Language::Cuda => "_#",
        Language::Ptx => "_%$.@",
        Language::Wgsl => "_@",
    };
    if !first.is_alphanumeric() && !sigils.contains(first) {
        *statement_start |= matches!(first, ';' | '{' | ':');
        return (first.len_utf8(), Token::Plain);
    }
    let number = first.is_ascii_digit();
    let continues = |c: char| {
        c.is_alphanumeric()
            || matches!(c, '_' | '$')
            || (c == '.' && (number || first == '%'))
            || (first == '@' && matches!(c, '!' | '%'))
    };
    let tail = &rest[first.len_utf8()..];
    let length = first.len_utf8() + tail.find(|c| !continues(c)).unwrap_or(tail.len());
    let (word, after) = rest.split_at(length);
    let token = match language {
        _ if number => Token::Number,
        Language::Ptx => ptx_word(word, after, statement_start),
        Language::Cuda => cuda_word(word, after),
        Language::Wgsl => wgsl_word(word, after),
    };
    (length, token)
}

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn without_digits(word: &str) -> &str {
    word.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn ptx_word(word: &str, after: &str, statement_start: &mut bool) -> Token {
    if word.starts_with('@') {
        return Token::Builtin;
    }
    let opens = std::mem::take(statement_start);
    match word.as_bytes()[0] {
        b'.' if listed(PTX_TYPES, without_digits(word)) => Token::Type,
        b'.' if opens => Token::Keyword,
        b'.' => Token::Function,
        b'%' if listed(PTX_SPECIALS, word.split('.').next().unwrap_or(word)) => Token::Builtin,
        b'%' => Token::Plain,
        b'$' => Token::String,
        _ if after.starts_with(':') => Token::String,
        _ if opens => Token::Function,
        _ => Token::Plain,
    }
}

fn cuda_word(word: &str, after: &str) -> Token {
    let qualifier = word.starts_with("__") && word.ends_with("__");
    if qualifier || word.starts_with('#') || listed(CUDA_KEYWORDS, word) {
        Token::Keyword
    } else if listed(CUDA_TYPES, without_digits(word)) || word.ends_with("_t") {
        Token::Type
    } else if listed(CUDA_BUILTINS, word) {
        Token::Builtin
    } else if after.starts_with('(') {
        Token::Function
    } else {
        Token::Plain
    }
}

fn wgsl_word(word: &str, after: &str) -> Token {
    if word.starts_with('@') {
        Token::Builtin
    } else if listed(WGSL_KEYWORDS, word) {
        Token::Keyword
    } else if listed(WGSL_TYPES, word) {
        Token::Type
    } else if after.starts_with('(') {
        Token::Function
    } else {
        Token::Plain
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured(language: Language, line: &str) -> Vec<(&str, Token)> {
        let all = tokens(language, line, &mut false).into_iter();
        all.filter(|(_, token)| *token != Token::Plain)
            .map(|(at, kind)| (&line[at], kind))
            .collect()
    }

    #[test]
    fn an_instruction_is_split_at_its_dots() {
        assert_eq!(
            coloured(Language::Ptx, "@!%p1 mov.u32 %r1, %tid.x; // é"),
            [
                ("@!%p1", Token::Builtin),
                ("mov", Token::Function),
                (".u32", Token::Type),
                ("%tid.x", Token::Builtin),
                ("// é", Token::Comment),
            ]
        );
    }

    #[test]
    fn a_block_comment_runs_on_to_later_lines() {
        let mut open = false;
        tokens(Language::Cuda, "int a; /*/ b", &mut open);
        assert!(open);
        assert_eq!(tokens(Language::Cuda, "c */ d", &mut open)[0], (0..4, Token::Comment));
        assert!(!open);
    }
}
