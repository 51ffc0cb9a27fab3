//! Turns each WGSL file into a `Shader` static, which lists the files that it names in `#import` lines.
//! Comments and indentation are left out, because they would be in every download. With
//! `FELLSCAPE_MINIFY=true`, names are shortened too.

mod minify;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn wgsl_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(wgsl_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "wgsl") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// `terrain/ground` becomes `TERRAIN_GROUND`.
fn static_name(path: &str) -> String {
    path.replace('/', "_").to_uppercase()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-env-changed=FELLSCAPE_MINIFY");
    let mut files = Vec::new();
    for file in wgsl_files(Path::new("shaders"))? {
        let path = file.strip_prefix("shaders")?.with_extension("").to_string_lossy().replace('\\', "/");
        let mut imports = String::new();
        let mut code = String::new();
        for line in fs::read_to_string(&file)?.lines() {
            let line = line.split("//").next().unwrap_or_default().trim();
            match line.strip_prefix("#import ") {
                Some(imported) => write!(imports, "&{}, ", static_name(imported))?,
                None if line.is_empty() => {}
                None => writeln!(code, "{line}")?,
            }
        }
        files.push((path, imports, code));
    }

    let all_code: String = files.iter().map(|(_, _, code)| code.as_str()).collect();
    let names = (env::var("FELLSCAPE_MINIFY").as_deref() == Ok("true")).then(|| minify::short_names(&all_code));
    let mut statics = String::new();
    let mut all = String::new();
    for (path, imports, code) in &files {
        let code = names.as_ref().map_or(code.clone(), |names| minify::minify(code, names));
        let name = static_name(path);
        let fields = format!("path: {path:?}, imports: &[{imports}], code: {code:?}");
        writeln!(statics, "pub static {name}: Shader = Shader {{ {fields} }};")?;
        write!(all, "&{name}, ")?;
    }
    writeln!(statics, "pub static ALL: &[&Shader] = &[{all}];")?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("shaders.rs"), statics)?)
}
