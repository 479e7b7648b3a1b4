//! Lists the files of the WGSL library, so that adding one needs no other change.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=wgsl");
    let mut files = Vec::new();
    for folder in ["core", "math"] {
        for entry in fs::read_dir(format!("wgsl/{folder}"))? {
            let path = format!("/wgsl/{folder}/{}", entry?.file_name().display());
            let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))");
            files.push(format!("({path:?}, {text})"));
        }
    }
    files.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("library.rs"), format!("&[{}]", files.join(",")))
}
