//! Imports point one way: up the table in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

/// Each module with the number of its row.
fn rows() -> Vec<(&'static str, usize)> {
    let table = include_str!("../docs/architecture.md").lines().filter(|line| line.starts_with("| `"));
    let first_cells = table.map_while(|line| line.split('|').nth(1).filter(|cell| !cell.contains('/')));
    first_cells
        .enumerate()
        .flat_map(|(row, cell)| cell.split('`').skip(1).step_by(2).map(move |name| (name, row)))
        .collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().flat_map(|entry| files_under(&entry.path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn a_module_imports_only_those_above_it() {
    let rows = rows();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = 0;
    for file in files_under(&source).iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
        let top = Path::new(file.strip_prefix(&source).unwrap().iter().next().unwrap()).file_stem().unwrap();
        if top == "lib" || top == "main" || file.ends_with("tests.rs") {
            continue;
        }
        let own = rows.iter().find(|(name, _)| top == *name).unwrap_or_else(|| panic!("{top:?} is not in the table")).1;
        let code = fs::read_to_string(file).unwrap();
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for (name, row) in rows.iter().filter(|(name, _)| code.contains(&format!("crate::{name}::"))) {
            assert!(*row <= own, "{} imports {name}", file.display());
            imports += 1;
        }
    }
    assert!(imports > 100);
}
