//! The lines that `ptxas -v`, `nvlink -v` and `cuobjdump -res-usage` print.
//!
//! Build tools put their own prefixes before these lines, so phrases are found anywhere in a line.

use super::{Report, Resources, after, architecture, leading};

const QUOTES: [char; 5] = ['\'', '`', '‘', '’', '"'];

#[derive(Default)]
struct Reader {
    kernels: Vec<Resources>,
    /// The kernel that waits for its `Used` line.
    open: Option<Resources>,
    /// The function last named, which need not be a kernel.
    described: Resources,
    architecture: Option<String>,
    global_bytes: Vec<u64>,
}

pub(super) fn read(text: &str) -> Report {
    let mut reader = Reader::default();
    for (line, number) in text.lines().zip(1..) {
        reader.line(line, number);
    }
    reader.kernels.extend(reader.open);
    let global_bytes =
        reader.global_bytes.first().copied().filter(|_| reader.global_bytes.len() == 1);
    Report { kernels: reader.kernels, global_bytes, notes: Vec::new() }
}

impl Reader {
    fn line(&mut self, line: &str, number: u32) {
        if let Some(rest) = after(line, "Compiling entry function ") {
            let (name, target) = rest.rsplit_once(" for ").unwrap_or((rest, ""));
            let architecture = architecture(target.trim_start_matches(QUOTES));
            let kernel = Resources { architecture, ..named(name, number) };
            self.described = kernel.clone();
            self.kernels.extend(self.open.replace(kernel));
        } else if let Some(name) = after(line, "Function properties for ") {
            self.described = named(name, number);
        } else if let Some(name) =
            line.trim().strip_prefix("Function ").filter(|n| n.ends_with(':'))
        {
            self.described =
                Resources { architecture: self.architecture.clone(), ..named(name, number) };
        } else if let Some(rest) = line.trim().strip_prefix("arch = ") {
            self.architecture = architecture(rest);
        } else if line.contains("bytes stack frame") {
            let own = self.open.as_mut().filter(|kernel| kernel.name == self.described.name);
            let function = own.unwrap_or(&mut self.described);
            figures(line).for_each(|(value, what)| record(function, value, what));
        } else if line.contains("sed ")
            && figures(line).any(|(_, what)| what.starts_with("register"))
        {
            self.used(line, number);
        } else if line.contains("REG:") && line.contains("STACK:") {
            self.dumped(line);
        } else if line.contains("bytes gmem") {
            let global = figures(line).find(|(_, what)| what.starts_with("gmem"));
            self.global_bytes.extend(global.map(|(bytes, _)| bytes));
        }
    }

    /// `Used 32 registers, 4096 bytes smem, 360 bytes cmem[0]`, which leaves out what is zero.
    fn used(&mut self, line: &str, number: u32) {
        let described = std::mem::take(&mut self.described);
        let mut kernel = match self.open.take() {
            Some(kernel) => kernel,
            None if !line.contains("info") => return,
            None if !described.name.is_empty() => described,
            None if line.contains("ptxas") => named("(unnamed)", number),
            None => return,
        };
        (kernel.shared_bytes, kernel.constant_bytes, kernel.textures) = (Some(0), Some(0), Some(0));
        figures(line).for_each(|(value, what)| record(&mut kernel, value, what));
        if let Some(target) = after(line, "target: ") {
            kernel.architecture = architecture(target);
        }
        self.kernels.push(kernel);
    }

    /// `REG:10 STACK:0 SHARED:0 CONSTANT[0]:372`
    fn dumped(&mut self, line: &str) {
        let mut kernel = std::mem::take(&mut self.described);
        for (key, value) in line.split_whitespace().filter_map(|field| field.split_once(':')) {
            let what = match key {
                "REG" => "registers",
                "STACK" | "LOCAL" => "stack",
                "SHARED" => "smem",
                "TEXTURE" => "textures",
                _ if key.starts_with("CONSTANT") => "cmem",
                _ => continue,
            };
            leading(value).into_iter().for_each(|value| record(&mut kernel, value, what));
        }
        // Only a kernel has the bank that holds parameters.
        if !kernel.name.is_empty() && line.contains("CONSTANT[0]") {
            self.kernels.push(kernel);
        }
    }
}

fn named(name: &str, line: u32) -> Resources {
    // A terminal's colour codes and nvlink's ` (target: sm_90)` may follow the name.
    let name = name.split('\x1b').next().unwrap_or(name);
    let name = name.split(" (target").next().unwrap_or(name);
    let name = name.trim().trim_end_matches(':').trim_matches(QUOTES);
    Resources { name: name.to_owned(), line, ..Resources::default() }
}

/// Each number between commas, with the words after it less `bytes`. Old assemblers write a
/// user's and the system's share as `28+16`.
fn figures(line: &str) -> impl Iterator<Item = (u64, &str)> {
    const UNITS: [&str; 6] = [" bytes ", " register", " barrier", " texture", " stack", " surface"];
    line.split(',').filter_map(|field| {
        let (before, what) = field.split_at(UNITS.iter().find_map(|unit| field.find(unit))?);
        let digits = before.rsplit(|c: char| !c.is_ascii_digit() && c != '+').next()?;
        let sum =
            digits.split('+').try_fold(0u64, |sum, part| sum.checked_add(part.parse().ok()?))?;
        Some((sum, what.trim_start().trim_start_matches("bytes ")))
    })
}

fn record(kernel: &mut Resources, value: u64, what: &str) {
    let count = u32::try_from(value).ok();
    let add = |total: Option<u64>| Some(total.unwrap_or(0).saturating_add(value));
    match what {
        _ if what.starts_with("register") => kernel.registers = count,
        _ if what.starts_with("barrier") => kernel.barriers = count,
        _ if what.starts_with("texture") => kernel.textures = count,
        _ if what.starts_with("smem") => kernel.shared_bytes = Some(value),
        _ if what.starts_with("cmem") => kernel.constant_bytes = add(kernel.constant_bytes),
        _ if what.starts_with("spill stores") => kernel.spill_store_bytes = Some(value),
        _ if what.starts_with("spill loads") => kernel.spill_load_bytes = Some(value),
        _ if what.starts_with("stack") || what.starts_with("lmem") => {
            kernel.stack_bytes = add(kernel.stack_bytes)
        }
        // It counts the kernel's own frame again, with those of the functions that it calls.
        _ if what.starts_with("cumulative stack") => {
            kernel.stack_bytes = kernel.stack_bytes.max(Some(value))
        }
        _ => {}
    }
}
