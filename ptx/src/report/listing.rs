//! The headers of SASS listings, as `nvdisasm` and `cuobjdump -sass` print them.

use super::{Report, Resources, after, architecture, leading};

pub(super) fn read(text: &str) -> Report {
    let mut kernels: Vec<Resources> = Vec::new();
    let mut target = None;
    // Whether the last row is the section that the lines now belong to.
    let mut open = false;
    for (line, number) in text.lines().zip(1..) {
        if let Some(rest) = after(line, "code for ").or_else(|| after(line, ".target")) {
            target = architecture(rest.trim_start()).or(target);
        } else if let Some(number) = after(line, "EF_CUDA_SM").and_then(leading::<u32>) {
            target = target.filter(|known| known.starts_with(&format!("sm_{number}")));
            target.get_or_insert_with(|| format!("sm_{number}"));
        } else if let Some(name) = function_name(line) {
            open = !name.is_empty();
            let (name, architecture) = (name.to_owned(), target.clone());
            kernels.extend(open.then(|| Resources {
                name,
                line: number,
                architecture,
                ..Resources::default()
            }));
        } else if let Some(kernel) = kernels.last_mut().filter(|_| open) {
            if let Some(count) = after(line, "SHF_BARRIERS=") {
                kernel.barriers = leading(count);
            } else if let Some(count) = after(line, "SHI_REGISTERS=") {
                kernel.registers = leading(count);
                kernel.barriers.get_or_insert(0);
            } else if line.contains("; -- Begin function") {
                // LLVM's comment: the section is from an AMD listing beside the SASS.
                open = false;
                kernels.pop_if(|kernel| kernel.registers.is_none());
            }
        }
    }
    Report { kernels, ..Report::default() }
}

/// The function whose code begins at `line`; empty for a section that holds no code.
fn function_name(line: &str) -> Option<&str> {
    if let Some(name) = after(line, "Function : ") {
        return Some(name.trim());
    }
    let section = after(line, ".section").filter(|rest| rest.starts_with(char::is_whitespace))?;
    let name = section.trim_start().strip_prefix(".text.").unwrap_or_default();
    name.split(",\"").next().map(str::trim)
}
