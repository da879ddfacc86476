fn main() {
    // The lessons are built in, and `include_dir!` does not tell Cargo of new files.
    println!("cargo::rerun-if-changed=../course");
}
