//! `inspect --json`.

use serde_json::{Value, json};

use super::Row;

pub(super) fn print(rows: &[Row], with_curve: bool) {
    let kernels: Vec<_> = rows.iter().map(|row| kernel(row, with_curve)).collect();
    say!("{:#}", json!({ "kernels": kernels }));
}

fn kernel(row: &Row, with_curve: bool) -> Value {
    let resources = &row.resources;
    let code = row.code.as_ref();
    json!({
        "name": resources.name,
        "demangled": row.demangled,
        "template": resources.template(),
        "line": resources.line,
        "architecture": resources.architecture,
        "registers": resources.registers,
        "shared_bytes": resources.shared_bytes,
        "constant_bytes": resources.constant_bytes,
        "stack_bytes": resources.stack_bytes,
        "spill_store_bytes": resources.spill_store_bytes,
        "spill_load_bytes": resources.spill_load_bytes,
        "barriers": resources.barriers,
        "textures": resources.textures,
        "occupancy": occupancy(row, with_curve),
        "fits_webgpu": row.webgpu_excesses().map(|excesses| excesses.is_empty()),
        "required_block": code.and_then(|code| code.required_block),
        "max_threads": code.and_then(|code| code.max_threads),
        "parameters": parameters(row),
        "refusals": code.map(|code| &code.refusals),
    })
}

fn occupancy(row: &Row, with_curve: bool) -> Option<Value> {
    let (usage, occupancy) = (row.usage()?, row.occupancy()?);
    let mut value = json!({
        "architecture": row.architecture.to_string(),
        "threads": usage.threads,
        "blocks": occupancy.blocks,
        "warps": occupancy.warps,
        "fraction": occupancy.fraction,
        "limited_by": occupancy.limits.iter().map(ToString::to_string).collect::<Vec<_>>(),
    });
    if with_curve {
        let points = row.architecture.curve(usage);
        value["curve"] = points
            .map(|(threads, at)| json!({ "threads": threads, "fraction": at.fraction }))
            .collect();
    }
    Some(value)
}

fn parameters(row: &Row) -> Option<Value> {
    let parameters = row.code.as_ref()?.parameters.iter().map(|parameter| {
        json!({
            "name": parameter.name,
            "type": parameter.type_name,
            "bytes": parameter.bytes,
            "source_type": parameter.source_type,
        })
    });
    Some(parameters.collect())
}
