//! The WGSL library, linked by need.
//!
//! An item (`fn`, `const`, `var` or `struct`) starts in column 0, directly under its comment, and
//! needs every other item whose name it mentions. The items of `X.f64.wgsl` and `X.i64.wgsl`
//! replace those of the same name on a device that has that type.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Target;
use crate::ir::Ty;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// Each name's definitions, the general one last.
static ITEMS: LazyLock<FxHashMap<&str, Vec<Item>>> = LazyLock::new(|| {
    let mut items = FxHashMap::<&str, Vec<Item>>::default();
    for &(path, text) in FILES {
        let native = ["f64", "i64"].into_iter().find(|ty| path.contains(&format!(".{ty}.")));
        for (name, text, code) in split(text) {
            items.entry(name).or_default().push(Item { native, text, code });
        }
    }
    items.values_mut().for_each(|versions| versions.sort_by_key(|item| item.native.is_none()));
    items
});

struct Item {
    native: Option<&'static str>,
    text: &'static str,
    /// `text` less its leading comment.
    code: &'static str,
}

/// Each item's name, its text with its comment, and its text without.
fn split(text: &'static str) -> Vec<(&'static str, &'static str, &'static str)> {
    let mut items = Vec::new();
    let (mut at, mut comment, mut open) = (0, 0, None);
    for line in text.split_inclusive('\n') {
        let end = at + line.len();
        let starts = ["fn ", "const ", "var<", "struct "].iter().any(|word| line.starts_with(word));
        if starts {
            let name = line.split_once(' ').and_then(|(_, rest)| words(rest).next());
            open = name.map(|name| (name, at));
        }
        let closes = !line.starts_with(' ') && line.trim_end().ends_with(['}', ';']);
        if let Some((name, start)) = open.take_if(|_| closes) {
            items.push((name, text[comment..end].trim_end(), &text[start..end]));
        }
        if open.is_none() && !line.starts_with("//") {
            comment = end;
        }
        at = end;
    }
    items
}

/// The identifiers and numbers of some WGSL, outside its comments.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.lines()
        .flat_map(|line| line.split("//").next())
        .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
        .filter(|word| !word.is_empty())
}

/// Whether each of `names` is among the [`words`] of `code`.
pub fn mentions<const N: usize>(code: &str, names: [&str; N]) -> [bool; N] {
    let mut found = [false; N];
    for word in words(code) {
        found.iter_mut().zip(names).for_each(|(found, name)| *found |= word == name);
    }
    found
}

pub fn defines(name: &str) -> bool {
    ITEMS.contains_key(name)
}

/// Whether any version of this function may use the device's floats. Soft floats do not.
pub fn uses_floats(name: &str) -> bool {
    static USERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let mut callers = FxHashMap::<&str, Vec<&str>>::default();
        for (&name, versions) in ITEMS.iter() {
            for word in versions.iter().flat_map(|item| words(item.code)) {
                callers.entry(word).or_default().push(name);
            }
        }
        let (mut users, mut pending) = (FxHashSet::default(), vec!["f32", "f64"]);
        while let Some(word) = pending.pop() {
            pending.extend(callers.remove(word).into_iter().flatten());
            users.insert(word);
        }
        users
    });
    USERS.contains(name)
}

/// The text between `fn name(` and the body's brace.
fn signature(name: &str) -> &'static str {
    let code = ITEMS.get(name).map(|versions| versions[0].code);
    let after = code.and_then(|code| code.split('{').next()?.split_once('('));
    after.unwrap_or_else(|| panic!("the WGSL library has no function `{name}`")).1
}

fn type_named(text: &str) -> Ty {
    match text.trim() {
        "bool" => Ty::Bool,
        "u32" => Ty::U32,
        "f32" => Ty::F32,
        "vec2<u32>" | "vec2u" => Ty::U64,
        "vec4<u32>" | "vec4u" => Ty::Quad,
        _ => Ty::Unit,
    }
}

pub fn result_type(name: &str) -> Ty {
    signature(name).split_once("->").map_or(Ty::Unit, |(_, ty)| type_named(ty))
}

pub fn parameter_types(name: &str) -> Vec<Ty> {
    let parameters = signature(name).split(')').next().unwrap_or_default().split(',');
    parameters.filter_map(|text| Some(type_named(text.split_once(':')?.1))).collect()
}

/// The items that some code needs.
#[derive(Default)]
pub struct Linked {
    pub items: Vec<&'static str>,
    pub uses_f64: bool,
}

pub fn link(codes: [&str; 2], target: &Target) -> Linked {
    let usable = |item: &&Item| match item.native {
        Some("f64") => target.f64 && target.i64,
        Some(_) => target.i64,
        None => true,
    };
    let mut linked = Linked::default();
    let mut seen = FxHashSet::default();
    let mut pending = std::collections::VecDeque::from(codes);
    while let Some(code) = pending.pop_front() {
        for (name, versions) in words(code).filter_map(|word| ITEMS.get_key_value(word)) {
            if let Some(item) = versions.iter().find(usable).filter(|_| seen.insert(*name)) {
                linked.items.push(item.text);
                linked.uses_f64 |= item.native == Some("f64");
                pending.push_back(item.code);
            }
        }
    }
    linked
}
