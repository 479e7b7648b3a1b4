//! A job as a folder of WGSL and plain JavaScript, which runs with none of our code.

use std::collections::BTreeSet;

use ptxplay_ptx::{Allocation, AllocationId};
use ptxplay_translator::{Binding, Resource, Shader, Target, Uniform};
use serde_json::{Value, json};

use crate::{Job, MemoryFiles, Step, file_stems};
use ptxplay_runtime::dispatch::{bound_allocations, max_workgroups, report_bytes, uniform_words};
use ptxplay_runtime::{Error, ErrorKind, Options, Result};

/// What every WebGPU device can bind.
const BINDING_BYTES: u64 = 128 << 20;
/// Each dispatch is submitted alone, so this keeps a launch from tripping a watchdog.
const WORKGROUPS: u32 = 1 << 16;

/// The files of a page that runs `job` on any WebGPU device: `index.html`, `page.js`, `run.js`,
/// `manifest.json`, the WGSL, and each buffer's first bytes under `data/`. Of `options`, only
/// those that shape the WGSL count.
///
/// A launch's WGSL is right on any device. One with floats may also have quick WGSL, which needs a
/// fused `fma` and gives up at a tiny number. `run.js` tests for the first and handles the second.
///
/// # Errors
/// If a kernel cannot be translated, or needs too many dispatches.
pub fn export(job: &Job, options: &Options) -> Result<MemoryFiles> {
    let mut target = Target::default();
    target.browser = true;
    let shaders = job.shaders(&target, options)?;
    target.floats.fused_fma = true;
    let quick_shaders = job.watching_shaders(&target, options)?;
    let mut files = MemoryFiles::from_iter([
        ("index.html", include_str!("index.html")),
        ("page.js", include_str!("page.js")),
        ("run.js", include_str!("run.js")),
    ]);

    let bound =
        shaders.iter().flat_map(|shader| &shader.bindings).flat_map(bound_allocations).copied();
    let mut ids: Vec<_> = job.plan.slots.iter().map(|slot| slot.allocation).collect();
    let others: BTreeSet<_> = bound.filter(|id| !ids.contains(id)).collect();
    ids.extend(others);
    let exporter = Exporter { job, options, ids };
    let buffers = exporter.buffers(&mut files);

    let stems = file_stems(job.steps().iter().map(|step| step.kernel.short_name.as_str()));
    let (mut launches, mut notes) = (Vec::new(), BTreeSet::new());
    for (step, (shader, quick)) in job.steps().iter().zip(shaders.iter().zip(&quick_shaders)) {
        let mut write = |shader: &Shader, all: &[Shader], extension: &str| {
            let first = all.iter().position(|other| other.wgsl == shader.wgsl);
            let file = format!("{}.{extension}", stems[first.unwrap_or(step.number)]);
            files.insert(&file, shader.wgsl.as_str());
            exporter.launch(step, shader, &file)
        };
        let mut launch = write(shader, &shaders, "wgsl")?;
        if quick.wgsl != shader.wgsl {
            launch["quick"] = write(quick, &quick_shaders, "quick.wgsl")?;
            files.insert("fma.probe.wgsl", include_str!("fma.probe.wgsl"));
        }
        launches.push(launch);
        notes.extend(quick.notes.iter().map(|note| note.message.clone()));
        if shader.bindings.iter().any(|bound| bound.resource == Resource::Report { prints: true }) {
            notes.insert("this page does not show what printf writes".to_owned());
        }
    }
    let manifest = json!({
        "format": 1,
        "about": job.about(),
        "notes": notes,
        "buffers": buffers,
        "launches": launches,
    });
    files.insert("manifest.json", format!("{manifest:#}\n"));
    Ok(files)
}

struct Exporter<'a> {
    job: &'a Job,
    options: &'a Options,
    /// The manifest's buffers: the launch file's, then the other memory that a shader binds.
    ids: Vec<AllocationId>,
}

impl Exporter<'_> {
    fn buffers(&self, files: &mut MemoryFiles) -> Vec<Value> {
        let plan = &self.job.plan;
        let name = |(index, id): (usize, &AllocationId)| match (
            plan.slots.get(index),
            plan.addresses.allocations()[id.0 as usize],
        ) {
            (Some(slot), _) => slot.name.as_str(),
            (None, Allocation::Variable(variable)) => &plan.module()[variable].name,
            (None, _) => "malloc",
        };
        let names: Vec<_> = self.ids.iter().enumerate().map(name).collect();
        let entries = self.ids.iter().zip(file_stems(names.iter().copied())).enumerate();
        let buffer = |(index, (&id, stem)): (usize, (&AllocationId, String))| {
            let (bytes, slot) = (&self.job.memory[id], plan.slots.get(index));
            let file = bytes.iter().any(|&byte| byte != 0).then(|| format!("data/{stem}.bin"));
            file.iter().for_each(|file| files.insert(file, bytes.as_slice()));
            json!({
                "name": names[index],
                "type": slot.map(|slot| slot.element),
                "shape": slot.map(|slot| &slot.shape),
                "bytes": bytes.len(),
                "file": file,
            })
        };
        entries.map(buffer).collect()
    }

    fn launch(&self, step: &Step, shader: &Shader, file: &str) -> Result<Value> {
        let refuse = |text: String| Error::plain(ErrorKind::Untranslatable, text);
        let kernel = &step.kernel.short_name;
        if let Some(refusal) = shader.refusal(step.grid) {
            return Err(self.job.plan.program.error(ErrorKind::Untranslatable, vec![refusal]));
        }
        let most = max_workgroups(shader, step.grid, BINDING_BYTES)
            .map_err(|_| {
                refuse(format!("a block of `{kernel}` needs more memory than a page can bind"))
            })?
            .min(WORKGROUPS);
        let (mut dispatches, mut next) = (Vec::new(), Some([0; 3]));
        while let Some(first) = next {
            let limit = crate::limits::EXPORTED_DISPATCHES;
            if dispatches.len() == limit {
                return Err(refuse(format!(
                    "`{kernel}` needs more than the limit of {limit} dispatches"
                )));
            }
            let dispatch;
            (dispatch, next) = shader.dispatch(step.grid, first, most);
            dispatches.push(json!({ "firstBlock": first, "workgroups": dispatch.workgroups }));
        }

        let (arguments, budget) = (step.launch.argument_bytes(), self.options.loop_budget);
        let length = |id| self.job.memory[id].len() as u64;
        let words = uniform_words(shader, step.grid, &arguments, length, budget)?;
        let uniforms = shader.uniforms.iter().zip(words).map(|(uniform, word)| match uniform {
            Uniform::FirstBlock(axis) => json!({ "firstBlock": axis }),
            _ => json!(word),
        });
        let binding = |binding: &Binding| {
            let (kind, bytes) = match binding.resource {
                Resource::Uniforms => ("uniforms", None),
                Resource::Allocation(_) => ("buffer", None),
                Resource::Heap(_) => ("heap", None),
                Resource::Report { prints } => ("report", Some(report_bytes(prints))),
                Resource::Spill { workgroup_bytes } => {
                    ("scratch", Some(workgroup_bytes * u64::from(most)))
                }
                ref other => return Err(refuse(format!("a page cannot bind {other:?}"))),
            };
            let place = |id| self.ids.iter().position(|known| known == id);
            let buffers: Vec<_> = bound_allocations(binding).iter().map(place).collect();
            let (name, writable) = (&binding.name, binding.writable);
            Ok(
                json!({ "name": name, "kind": kind, "writable": writable, "buffers": buffers, "bytes": bytes }),
            )
        };
        Ok(json!({
            "kernel": kernel,
            "wgsl": file,
            "grid": step.grid,
            "block": step.block(),
            "repeat": step.repeat,
            "setsUp": step.buffers_set_up().collect::<Vec<_>>(),
            "bindings": shader.bindings.iter().map(binding).collect::<Result<Vec<_>>>()?,
            "uniforms": uniforms.collect::<Vec<_>>(),
            "dispatches": dispatches,
        }))
    }
}
