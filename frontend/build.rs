//! Gives the build an id. Trunk does not hash a worker's file names, so the page adds the id to their URLs; otherwise
//! a cached worker could meet a newer page.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

const WORKER_SOURCES: [&str; 4] = ["../core/src", "../Cargo.lock", "src", "glue/start-worker.ts"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for path in WORKER_SOURCES {
        println!("cargo::rerun-if-changed={path}");
        hash_files(Path::new(path), &mut hasher)?;
    }
    println!("cargo::rustc-env=BUILD_ID={:x}", hasher.finish());
    Ok(())
}

fn hash_files(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash_files(child, hasher))
}
