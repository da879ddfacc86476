//! The WebAssembly benchmarks: matrix products as plain loops and under a schedule, each beside its yardsticks.

use super::engines::{self, Native, TO_LLVM};
use super::{folder, workloads};
use crate::process::{announce, cargo, command, run};
use crate::tools::{self, Cache, Node};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::PathBuf;

const TOY_PROGRAM: &str = "def main() { var a = range(256, 256) / 1024; print(sum(a @ a)); }\n";
const TO_LINALG: &str = "inline,canonicalize,toy-shape-inference,canonicalize,toy-to-linalg";
const TILE_AND_VECTORIZE: &str = "linalg-tile{tile-sizes=32,32,32},linalg-vectorize{vector-size=2}";
const BUFFERIZE: &str = "one-shot-bufferize{bufferize-function-boundaries},canonicalize";
/// How real MLIR gets from tensors to loops. Its default would lower a contraction to slow dot products.
const NATIVE_TO_LOOPS: [&str; 7] = [
    "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map",
    "--canonicalize",
    "--buffer-deallocation-pipeline",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf=full-unroll",
    "--convert-vector-to-llvm=vector-contract-lowering=outerproduct",
];
const NATIVE_SCHEDULE: [&str; 2] = ["--transform-interpreter", "--test-transform-dialect-erase-schedule"];

pub fn webassembly() -> Result<()> {
    let node = Node::set_up()?;
    transform_schedule(&node)?;
    toy_passes(&node)
}

fn transform_schedule(node: &Node) -> Result<()> {
    announce("Timing a product under a transform schedule");
    let plain = workloads::MATMUL;
    let scheduled = &[plain, workloads::MATMUL_SCHEDULE].concat();
    let modules = [
        ("plain loops", toyground("wasm", ("matmul.mlir", plain), BUFFERIZE)?),
        ("scheduled", toyground("wasm", ("scheduled.mlir", scheduled), &format!("transform-interpreter,{BUFFERIZE}"))?),
        ("Rust with SIMD", rust_kernel()?),
    ];
    let mut natives = Vec::new();
    for (name, source, first) in [("plain loops", plain, &[][..]), ("scheduled", scheduled, &NATIVE_SCHEDULE)] {
        let flags = [first, &NATIVE_TO_LOOPS, &TO_LLVM].concat();
        let native = Native::prepare(source, &flags, &folder()?.join(format!("native {name}.mlir")))?;
        natives.extend(native.map(|native| (name, native)));
    }
    let times = engines::time(node, &modules, &natives)?;
    println!("plain ÷ scheduled, in Chromium:           {:.2} (the goal is at least 12)", times[0] / times[1]);
    println!("scheduled ÷ Rust with SIMD, in Chromium:  {:.2} (the goal is at most 1.5)", times[1] / times[2]);
    Ok(())
}

fn toy_passes(node: &Node) -> Result<()> {
    announce(format!("Timing {}", TOY_PROGRAM.trim_end()));
    let plain = format!("{TO_LINALG},convert-linalg-to-loops");
    let tiled = format!("{TO_LINALG},{TILE_AND_VECTORIZE}");
    let modules = [
        ("plain loops", toyground("wasm", ("plain.toy", TOY_PROGRAM), &plain)?),
        ("tiled and vectorized", toyground("wasm", ("tiled.toy", TOY_PROGRAM), &tiled)?),
    ];
    let loops = fs::read_to_string(toyground("opt", ("plain.toy", TOY_PROGRAM), &plain)?)?;
    let native = Native::prepare(&without_toy(&loops)?, &TO_LLVM, &folder()?.join("native product.mlir"))?;
    let times = engines::time(node, &modules, native.map(|native| ("plain loops", native)).as_slice())?;
    println!("plain ÷ tiled and vectorized, in Chromium:  {:.2} (the goal is at least 4)", times[0] / times[1]);
    match times.get(2) {
        Some(native) => {
            println!("plain in Chromium ÷ under mlir-runner -O3:  {:.2} (the goal is at most 2)", times[0] / native)
        }
        None => println!("The other rows need MLIR 22's mlir-runner and its libraries. Set MLIR to their prefix."),
    }
    Ok(())
}

/// Writes the source to a file of that name, and returns the file that the command makes of it.
fn toyground(verb: &str, (name, source): (&str, &str), passes: &str) -> Result<PathBuf> {
    let input = folder()?.join(name);
    let result = input.with_extension(verb);
    fs::write(&input, source)?;
    // What the command writes does not depend on how it was built, so the quicker build will do.
    let mut command = cargo();
    command.args(["run", "--quiet", "--package", "toyground", "--", verb]).arg(input);
    let output = command.arg(format!("--pass-pipeline={passes}")).arg("-o").arg(&result).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(result)
}

fn rust_kernel() -> Result<PathBuf> {
    let module = folder()?.join("simd.wasm");
    let mut rustc = command(tools::rust_for_wasm(&Cache::open()?)?.unwrap_or_default().join("rustc"));
    rustc.args(["--edition=2024", "--crate-type=cdylib", "--target=wasm32-unknown-unknown", "-Dwarnings"]);
    rustc.args(["-Copt-level=3", "-Ctarget-feature=+simd128", "-Cstrip=debuginfo"]);
    run(rustc.arg("workloads/matmul/simd.rs").arg("-o").arg(&module))?;
    Ok(module)
}

/// The functions of a printed module. Real MLIR has no `toy.print`, so the sum goes to its own printer.
fn without_toy(module: &str) -> Result<String> {
    let functions = module.trim_end().trim_end_matches('}').replacen("module {", "", 1);
    let (before, after) = functions.split_once("toy.print ").context("the program prints nothing")?;
    let (buffer, after) = after.split_once(" : memref<f64>").context("the program prints no scalar")?;
    Ok(format!("{before}%sum = memref.load {buffer}[] : memref<f64>\n    vector.print %sum : f64{after}"))
}
