//! `__has_builtin` and its kin, as GCC answers them for nvcc.

const STANDARD_ATTRIBUTES: [(&str, u32); 8] = [
    ("noreturn", 200_809),
    ("deprecated", 201_309),
    ("fallthrough", 201_603),
    ("maybe_unused", 201_603),
    ("likely", 201_803),
    ("unlikely", 201_803),
    ("no_unique_address", 201_803),
    ("nodiscard", 201_907),
];
const GNU_ATTRIBUTES: &str = "aligned always_inline cold const flatten format hot may_alias noinline \
    nonnull packed pure unused used vector_size visibility warn_unused_result weak";
const BUILT_INS: &str = "assume_aligned bit_cast bswap16 bswap32 bswap64 clz clzl clzll constant_p \
    ctz ctzl ctzll expect ffs ffsl ffsll huge_val huge_valf inf inff memcpy memset nan nanf \
    offsetof popcount popcountl popcountll trap unreachable add_overflow sub_overflow mul_overflow";

pub fn is_test(word: &str) -> bool {
    matches!(word, "__has_builtin" | "__has_attribute" | "__has_cpp_attribute")
}

pub fn answer(test: &str, name: &str) -> u32 {
    let lists = |list: &str, name| list.split(' ').any(|known| known == name).into();
    if test == "__has_builtin" {
        return name.strip_prefix("__builtin_").map_or(0, |name| lists(BUILT_INS, name));
    }
    let name = name.trim_start_matches("gnu::").trim_matches('_');
    let standard = STANDARD_ATTRIBUTES.iter().find(|(known, _)| *known == name);
    standard.map_or_else(|| lists(GNU_ATTRIBUTES, name), |(_, version)| *version)
}
