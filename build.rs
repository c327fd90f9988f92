//! The lessons and exercises are compiled in, and cargo cannot see that for itself.

use std::path::Path;
use std::{env, fs, io};

/// From where and up to where a browser has no use for a file: it has no host to read notes, and it runs no Python.
const NOT_FOR_A_BROWSER: [(&str, &str); 2] = [("\nnotes = ", "\n```\n"), ("\n[python]\n", "\n[javascript]\n")];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=lessons");
    println!("cargo::rerun-if-changed=assets/exercises");
    if let (Ok("wasm"), Some(out)) = (env::var("CARGO_CFG_TARGET_FAMILY").as_deref(), env::var_os("OUT_DIR")) {
        copy_for_a_browser(Path::new("lessons"), &Path::new(&out).join("lessons"))?;
    }
    Ok(())
}

fn copy_for_a_browser(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        let mut text = String::from_utf8_lossy(&fs::read(from)?).into_owned();
        for (start, end) in NOT_FOR_A_BROWSER {
            if let Some(part) = text.find(start).and_then(|at| Some(at..at + text[at..].find(end)?)) {
                text.drain(part);
            }
        }
        return fs::write(to, text);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy_for_a_browser(&from.join(&name), &to.join(name))
    })
}
