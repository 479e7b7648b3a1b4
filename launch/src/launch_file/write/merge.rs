//! Carries the difference between two values into the text that said the first.

use std::collections::{HashMap, VecDeque};

use toml_edit::{Array, InlineTable, Item, Key, TableLike, Value};

use super::layout::{self, Level};

/// Keys of which a table has one. When one gives way to another, its place and comments pass on.
const ALTERNATIVES: [&[&str]; 5] = [
    &["ptx", "ptx_text"],
    &["cuda", "cuda_text"],
    &["starter", "starter_text"],
    &["solution", "solution_text"],
    &["value", "values", "iota", "random", "file", "data"],
];

/// Makes `written`, which means `old`, mean `new`. What is the same in both is not touched, so a
/// default that was spelt out stays. With no `old`, all that differs from `new` goes.
pub(super) fn merge(written: &mut Item, old: Option<&Value>, new: &Value, level: Level) {
    if old.is_some_and(|old| text(old) == text(new)) {
        return;
    }
    match (&*written, old, new) {
        (_, _, Value::InlineTable(new)) if written.is_table_like() => {
            merge_table(written, old.and_then(Value::as_inline_table), new, level);
        }
        (Item::ArrayOfTables(_), _, Value::Array(new)) if !new.is_empty() => {
            merge_tables(written, old, new, level);
        }
        (Item::Value(Value::Array(_)), _, Value::Array(_)) => merge_list(written, old, new, level),
        (Item::Value(value), ..) => {
            let mut new = new.clone();
            *new.decor_mut() = value.decor().clone();
            *written = Item::Value(new);
        }
        _ => *written = layout::item(new, level),
    }
}

/// Adds `key` at the end of `table`, whose level is `level`.
pub(super) fn insert(table: &mut Item, key: &str, value: &Value, level: Level) {
    // Headers come after all the other keys, which would change the order of names.
    let has_header = table.as_table().is_some_and(|table| !table.is_dotted());
    let item = if has_header { layout::item(value, level.below(key)) } else { layout::bare(value) };
    if let Some(inline) = table.as_inline_table_mut().filter(|it| !it.to_string().contains('\n')) {
        inline.fmt();
    }
    if let Some(table) = table.as_table_like_mut() {
        table.insert(key, item);
    }
}

fn merge_table(written: &mut Item, old: Option<&InlineTable>, new: &InlineTable, level: Level) {
    let Some(table) = written.as_table_like_mut() else { return };
    let was_meant = |key: &str| old.is_none_or(|old| old.contains_key(key));
    let mut added: Vec<_> =
        new.iter().map(|it| it.0).filter(|it| !table.contains_key(it)).collect();
    let mut former_names = HashMap::new();
    for (key, item) in take_entries(table) {
        if new.contains_key(key.get()) || !was_meant(key.get()) {
            put(table, &key, item);
            continue;
        }
        let takes_over = |name: &&str| match level {
            Level::Names => old.and_then(|old| old.get(&key)).map(text) == new.get(name).map(text),
            _ => ALTERNATIVES.iter().any(|keys| keys.contains(&key.get()) && keys.contains(name)),
        };
        if let Some(name) = added.iter().position(takes_over).map(|at| added.remove(at)) {
            put(table, &Key::new(name).with_leaf_decor(key.leaf_decor().clone()), item);
            former_names.insert(name, key);
        }
    }
    for (key, value) in new {
        let former_name = former_names.get(key).filter(|_| level == Level::Names);
        let before = old.and_then(|old| old.get(former_name.map_or(key, Key::get)));
        match written.as_table_like_mut().and_then(|table| table.get_mut(key)) {
            Some(item) => merge(item, before, value, level.below(key)),
            None if before.is_some_and(|before| text(before) == text(value)) => {}
            None => insert(written, key, value, level),
        }
    }
    if let Some(table) = written.as_table_like_mut().filter(|_| level == Level::Names)
        && !table.iter().map(|it| it.0).eq(new.iter().map(|it| it.0))
    {
        let mut entries: HashMap<_, _> =
            take_entries(table).into_iter().map(|it| (it.0.get().to_owned(), it)).collect();
        for (key, mut item) in new.iter().filter_map(|(name, _)| entries.remove(name)) {
            forget_positions(&mut item);
            put(table, &key, item);
        }
    }
}

/// For tables with `[[headers]]`.
fn merge_tables(written: &mut Item, old: Option<&Value>, new: &Array, level: Level) {
    let Item::ArrayOfTables(tables) = std::mem::take(written) else { return };
    let items = tables.into_iter().map(Item::Table).collect();
    let items = merge_items(items, old, new, level, |value| layout::item(value, level));
    *written = Item::ArrayOfTables(items.into_iter().flat_map(Item::into_table).collect());
}

/// For values between brackets.
fn merge_list(written: &mut Item, old: Option<&Value>, new: &Value, level: Level) {
    let (Some(list), Some(new)) = (written.as_array_mut(), new.as_array()) else { return };
    let is_on_one_line = list.iter().all(|value| !prefix(value).contains('\n'));
    let indent = list.iter().last().and_then(|last| prefix(last).rsplit_once('\n'));
    let indent = format!("\n{}", indent.map_or("", |it| it.1));
    let fresh = |value: &Value| Item::Value(value.clone().decorated(indent.as_str(), ""));
    let items = list.iter().cloned().map(Item::Value).collect();
    let items = merge_items(items, old, new, level, fresh);
    list.clear();
    for mut value in items.into_iter().flat_map(Item::into_value) {
        if is_on_one_line {
            value.decor_mut().clear();
        }
        list.push_formatted(value);
    }
}

fn merge_items(
    mut written: Vec<Item>,
    old: Option<&Value>,
    new: &Array,
    level: Level,
    fresh: impl Fn(&Value) -> Item,
) -> Vec<Item> {
    let old = old.and_then(Value::as_array).filter(|old| old.len() == written.len());
    let origins = origins(written.len(), old, new);
    let has_moved = !origins.iter().flatten().is_sorted();

    let item = |(value, origin): (&Value, Option<usize>)| {
        let Some(at) = origin else { return fresh(value) };
        let mut item = std::mem::take(&mut written[at]);
        merge(&mut item, old.and_then(|old| old.get(at)), value, level);
        if has_moved {
            forget_positions(&mut item);
        }
        item
    };
    new.iter().zip(origins).map(item).collect()
}

/// For each new item, the old one whose text it takes: an equal one, or else one with its label, or
/// else the next that is left over.
fn origins(count: usize, old: Option<&Array>, new: &Array) -> Vec<Option<usize>> {
    let label = |value: &Value| {
        let table = value.as_inline_table()?;
        ["kernel", "name", "label", "buffer"].iter().find_map(|key| table.get(key)).map(text)
    };
    let (mut origins, mut is_left) = (vec![None; new.len()], vec![true; count]);
    for likeness in [|value: &Value| Some(text(value)), label] {
        let mut places: HashMap<_, VecDeque<_>> = HashMap::new();
        for (at, value) in old.into_iter().flatten().enumerate().filter(|it| is_left[it.0]) {
            places.entry(likeness(value)).or_default().push_back(at);
        }
        places.remove(&None);
        for (origin, value) in origins.iter_mut().zip(new).filter(|it| it.0.is_none()) {
            *origin = places.get_mut(&likeness(value)).and_then(VecDeque::pop_front);
            origin.iter().for_each(|&at| is_left[at] = false);
        }
    }
    let mut left = (0..count).filter(|&at| is_left[at]);
    origins.into_iter().map(|origin| origin.or_else(|| left.next())).collect()
}

/// A table without a position is written after the one before it in the tree.
fn forget_positions(item: &mut Item) {
    let tables = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        Item::None | Item::Value(_) => Vec::new(),
    };
    for table in tables {
        table.set_position(None);
        table.iter_mut().for_each(|(_, item)| forget_positions(item));
    }
}

fn take_entries(table: &mut dyn TableLike) -> Vec<(Key, Item)> {
    let names: Vec<_> = table.iter().map(|(name, _)| name.to_owned()).collect();
    let take = |name: &String| {
        let key = table.get_key_value(name)?.0.clone();
        Some((key, std::mem::take(table.get_mut(name)?)))
    };
    let entries = names.iter().filter_map(take).collect();
    table.clear();
    entries
}

fn put(table: &mut dyn TableLike, key: &Key, item: Item) {
    table.entry_format(key).or_insert(item);
    if let Some((mut kept, _)) = table.get_key_value_mut(key.get()) {
        *kept.leaf_decor_mut() = key.leaf_decor().clone();
    }
}

/// Both sides of a comparison come from one writer, so equal values have equal texts.
fn text(value: &Value) -> String {
    value.to_string().trim().to_owned()
}

fn prefix(value: &Value) -> &str {
    value.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default()
}
