//! Gives the worker a larger stack than WebAssembly's usual 1 MiB, since parsers recurse as deep as the nesting limit.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg-bin=worker=-zstack-size={}", 8 << 20);
    }
}
