//! Tests of the reader, through its public interface.

mod errors;
mod fuzz;
mod language;
mod limits;
mod names;
mod pasted;
mod pointers;
mod reports;

use ptxplay_ptx::{Function, Module, parse};

const HEADER: &str = ".version 8.0\n.target sm_90\n.address_size 64\n";

/// A module that uses most of the language.
const SAMPLE: &str = include_str!("data/sample.ptx");

/// A module with one kernel, whose `body` begins on line 6.
fn kernel_text(body: &str) -> String {
    format!(
        "{HEADER}.visible .entry k(.param .u64 out) {{\n\
         .reg .pred p, q; .reg .b16 h<4>; .reg .b32 r<8>; .reg .b64 d<4>; .reg .f32 f<8>;\n\
         {body}\n}}\n"
    )
}

fn module(text: &str) -> Module {
    let mut modules = parse(text).unwrap_or_else(|errors| panic!("{errors:#?}"));
    assert_eq!(modules.len(), 1);
    modules.remove(0)
}

fn kernel(body: &str) -> Function {
    let kernel = module(&kernel_text(body)).functions.remove(0);
    assert_eq!(kernel.refusals, []);
    kernel
}

/// The errors of `text` as a user sees them, or else the refusals of its kernels.
fn rendered(text: &str) -> String {
    let messages = match parse(text) {
        Err(errors) => errors,
        Ok(modules) => {
            modules.iter().flat_map(|m| m.kernels().flat_map(|id| m.refusals(id))).collect()
        }
    };
    messages.iter().map(|message| message.render("test.ptx", text)).collect()
}
