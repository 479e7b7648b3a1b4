//! `inspect` for people: a paragraph for each kernel of PTX, and a table for a report.

use std::collections::HashMap;

use ptxplay_ptx::report::Occupancy;
use ptxplay_ptx::short_name;
use ptxplay_session::protocol::commands::KernelCode;

use super::Row;
use crate::cli::output::table;

#[rustfmt::skip]
const HEADINGS: [&str; 12] = [
    "arch", "regs", "shared", "const", "stack", "spills", "bars", "tex", "occupancy", "limited by",
    "WebGPU", "kernel",
];

pub(super) fn print(rows: &[Row], with_curve: bool, grouped: bool) {
    let Some(first) = rows.first() else { return say!("no kernels") };
    if first.code.is_none() {
        report(rows, grouped);
    }
    for (index, row) in rows.iter().enumerate() {
        match &row.code {
            Some(code) => paragraph(row, code, if index == 0 { "" } else { "\n" }),
            None if with_curve => say!("\n{}", printable(&row.demangled)),
            None => {}
        }
        if with_curve {
            curve(row);
        }
    }
    if rows.iter().any(|row| row.code.is_some() && row.usage().is_none()) {
        note!(
            "\nnote: PTX does not say how many registers a kernel needs; for occupancy, add --report or --registers"
        );
    }
}

fn paragraph(row: &Row, code: &KernelCode, gap: &str) {
    let resources = &row.resources;
    let fact = |label: &str, text: String| say!("  {label:<12}{text}");
    say!("{gap}{}", row.demangled);
    fact("entry", format!("{}, line {}, {}", resources.name, code.line, code.target));
    for (index, parameter) in code.parameters.iter().enumerate() {
        let length =
            if parameter.count == 1 { String::new() } else { format!("[{}]", parameter.count) };
        let name = parameter.source_type.as_ref().unwrap_or(&parameter.name);
        fact(
            if index == 0 { "parameters" } else { "" },
            format!(".{}{length} {name}", parameter.type_name),
        );
    }
    let figures = [
        (resources.registers.map(u64::from), "registers"),
        (resources.shared_bytes, "shared bytes"),
        (Some(row.dynamic_shared_bytes), "dynamic shared bytes"),
        (resources.constant_bytes, "constant bytes"),
        (resources.stack_bytes, "stack bytes"),
        (resources.spill_store_bytes, "spilled bytes"),
        (resources.barriers.map(u64::from), "barriers"),
        (resources.textures.map(u64::from), "textures"),
    ];
    let used = figures.iter().filter_map(|&(count, what)| match count? {
        0 => None,
        1 => Some(format!("1 {}", what.trim_end_matches('s'))),
        count => Some(format!("{count} {what}")),
    });
    let used: Vec<_> = used.collect();
    fact("uses", if used.is_empty() { "no shared memory".to_owned() } else { used.join(", ") });
    code.required_block.inspect(|[x, y, z]| fact("block", format!("must be {x} x {y} x {z}")));
    code.max_threads.inspect(|most| fact("block", format!("at most {most} threads")));
    if let Some(occupancy) = row.occupancy() {
        let (share, limits) = (percent(&occupancy), limits(&occupancy));
        let (architecture, threads) = (row.architecture, row.threads);
        fact(
            "occupancy",
            format!("{share} on {architecture} with blocks of {threads}, limited by {limits}"),
        );
    }
    match row.webgpu_excesses().as_deref() {
        Some([]) | None => {
            fact("WebGPU", format!("fits the minimum limits with blocks of {}", row.threads))
        }
        Some(excesses) => {
            fact("WebGPU", format!("exceeds the minimum limits: {}", excesses.join("; ")))
        }
    }
    code.refusals.iter().for_each(|why| fact("cannot run", why.clone()));
}

fn report(rows: &[Row], grouped: bool) {
    let mut groups: Vec<(String, Vec<&Row>)> = Vec::new();
    let mut places = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        let template = row.resources.template();
        let key = (template.clone(), if grouped { 0 } else { index });
        let place = *places.entry(key).or_insert(groups.len());
        if place == groups.len() {
            groups.push((template, Vec::new()));
        }
        groups[place].1.push(row);
    }
    let mut lines = vec![HEADINGS.map(str::to_owned)];
    for (template, members) in &groups {
        if members.len() > 1 {
            let mut heading: [String; 12] = Default::default();
            heading[11] = format!("{} ({})", printable(template), members.len());
            lines.push(heading);
        }
        for row in members {
            let short = short_name(&row.resources.name);
            // Overloads differ only in their parameters.
            let name = if short == *template { &row.demangled } else { &short };
            let name = match name
                .strip_prefix(template)
                .filter(|rest| members.len() > 1 && !rest.is_empty())
            {
                Some(rest) => format!("  {rest}"),
                None => name.clone(),
            };
            lines.push(cells(row, printable(&name)));
        }
    }
    table(&lines);
    let mut architectures: Vec<_> = rows.iter().map(|row| row.architecture).collect();
    architectures.sort_by_key(|architecture| architecture.number);
    architectures.dedup();
    let names: Vec<_> = architectures.iter().map(ToString::to_string).collect();
    let unknown = rows.iter().any(|row| row.resources.shared_bytes.is_none());
    say!(
        "\n{} kernel{}; memory in bytes; occupancy for blocks of {} threads on {}{}",
        rows.len(),
        if rows.len() == 1 { "" } else { "s" },
        rows[0].threads,
        names.join(", "),
        if unknown { ", taking unknown shared memory as 0" } else { "" },
    );
}

fn cells(row: &Row, name: String) -> [String; 12] {
    fn cell(value: Option<impl ToString>) -> String {
        value.map_or_else(|| "-".to_owned(), |value| value.to_string())
    }
    let (resources, occupancy) = (&row.resources, row.occupancy());
    let spills = resources.spill_store_bytes.zip(resources.spill_load_bytes);
    [
        cell(resources.architecture.as_ref()),
        cell(resources.registers),
        cell(resources.shared_bytes),
        cell(resources.constant_bytes),
        cell(resources.stack_bytes),
        cell(spills.map(|(stores, loads)| format!("{stores}/{loads}"))),
        cell(resources.barriers),
        cell(resources.textures),
        cell(occupancy.as_ref().map(percent)),
        cell(occupancy.as_ref().map(limits)),
        cell(
            row.webgpu_excesses().map(|excesses| if excesses.is_empty() { "fits" } else { "over" }),
        ),
        name,
    ]
}

fn curve(row: &Row) {
    for (threads, occupancy) in
        row.usage().into_iter().flat_map(|usage| row.architecture.curve(usage))
    {
        let bar = "#".repeat((occupancy.fraction * 32.0).round() as usize);
        say!("  {threads:>4} threads {:>4} {bar:<32} {}", percent(&occupancy), limits(&occupancy));
    }
}

fn percent(occupancy: &Occupancy) -> String {
    format!("{:.0}%", occupancy.fraction * 100.0)
}

fn limits(occupancy: &Occupancy) -> String {
    occupancy.limits.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// A report's names are free text, and a terminal would obey control characters in them.
fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}
