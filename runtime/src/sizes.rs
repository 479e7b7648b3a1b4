//! Checks the sizes of a launch as NVIDIA's driver would.

use ptxplay_ptx::{Function, limits};

pub fn check_axes(what: &str, sizes: [u32; 3], limits: [u32; 3]) -> Result<(), String> {
    match (0..3).find(|&axis| !(1..=limits[axis]).contains(&sizes[axis])) {
        None => Ok(()),
        Some(axis) => {
            let (name, size, limit) = (["x", "y", "z"][axis], sizes[axis], limits[axis]);
            Err(format!("a {what}'s size in {name} is from 1 to the limit of {limit}, not {size}"))
        }
    }
}

pub fn check_block(kernel: &Function, block: [u32; 3]) -> Result<(), String> {
    check_axes("block", block, limits::BLOCK)?;
    let (threads, limit) = (block.iter().product::<u32>(), limits::BLOCK_THREADS);
    match (kernel.required_block, kernel.max_threads) {
        _ if threads > limit => {
            Err(format!("a block of {threads} threads is past the limit of {limit}"))
        }
        (Some(required), _) if required != block => {
            Err(format!("the kernel's `.reqntid` requires a block of {required:?}, not {block:?}"))
        }
        (_, Some(most)) if threads > most => {
            Err(format!("the kernel's `.maxntid` allows {most} threads a block, not {threads}"))
        }
        _ => Ok(()),
    }
}
