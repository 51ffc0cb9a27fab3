//! Copies the shaders without their comments and indentation, which would be 6 kB of every download.
//! Lines keep their numbers, for error messages.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    for folder in ["shaders", "shaders/helpers"] {
        fs::create_dir_all(Path::new(&out).join(folder))?;
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "wgsl") {
                let source = fs::read_to_string(&path)?;
                let code = source.lines().flat_map(|line| [line.split("//").next().unwrap_or_default().trim(), "\n"]);
                fs::write(Path::new(&out).join(path), code.collect::<String>())?;
            }
        }
    }
    Ok(())
}
