//! Lists the files of each folder under `gallery/`, and embeds those that the target carries.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs, io,
    path::{Path, PathBuf},
};

/// The entry that the page shows before it has fetched anything.
const OPENING: &str = "mandelbrot";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=gallery");
    let web = env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32";
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("gallery");
    let mut code = format!("const OPENING: &str = {OPENING:?};\n");
    code.push_str("static FOLDERS: &[(&str, &[File])] = &[\n");
    for folder in names(&root)? {
        writeln!(code, "({folder:?}, &[")?;
        for name in names(&root.join(&folder))? {
            let bytes = if !web || (folder == OPENING && !name.ends_with(".wgsl")) {
                format!("Some(include_bytes!({:?}))", root.join(&folder).join(&name))
            } else {
                "None".to_owned()
            };
            writeln!(code, "File {{ name: {name:?}, bytes: {bytes} }},")?;
        }
        code.push_str("]),\n");
    }
    code.push_str("];\n");
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("folders.rs"), code)?)
}

/// What `folder` holds, sorted, without the hidden files that editors and file managers leave.
fn names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = fs::read_dir(folder)?
        .map(|item| Ok(item?.file_name().to_string_lossy().into_owned()))
        .collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
