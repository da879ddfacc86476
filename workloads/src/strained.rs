//! Shapes of input on which a plain algorithm takes quadratic time, each with the pass that it strains.

pub struct Shape {
    pub name: &'static str,
    pub pass: &'static str,
    /// How many repeats the benchmark goes up to.
    pub size: usize,
    pub text: fn(usize) -> String,
}

pub const SHAPES: [Shape; 9] = [
    Shape { name: "shared-exit", pass: "cse", size: 20_000, text: shared_exit },
    Shape { name: "reversed-blocks", pass: "canonicalize", size: 20_000, text: reversed_blocks },
    Shape { name: "constant-branches", pass: "canonicalize", size: 20_000, text: constant_branches },
    Shape { name: "call-chain", pass: "affine-scalrep", size: 20_000, text: call_chain },
    Shape { name: "select-chain", pass: "affine-scalrep", size: 20_000, text: select_chain },
    Shape { name: "subview-chain", pass: "affine-scalrep", size: 20_000, text: subview_chain },
    Shape { name: "disjoint-nests", pass: "affine-loop-fusion", size: 2_000, text: disjoint_nests },
    Shape { name: "deep-nest", pass: "affine-loop-tile", size: 100, text: deep_nest },
    Shape { name: "mod-chain", pass: "canonicalize", size: 20_000, text: mod_chain },
];

const BUFFER: &str = "memref<8xindex>";

fn function(body: &str) -> String {
    format!("func.func @entry(%n0: index, %flag: i1, %m0: {BUFFER}, %spare: {BUFFER}) {{\n{body}\nreturn\n}}\n")
}

/// One line for each of the numbers, which is given that number and the next.
fn lines(numbers: impl Iterator<Item = usize>, line: impl Fn(usize, usize) -> String) -> String {
    numbers.map(|this| line(this, this + 1) + "\n").collect()
}

/// Each block may leave for the same last one.
fn shared_exit(size: usize) -> String {
    let blocks = lines(0..size, |this, next| format!("^s{this}: cf.cond_br %flag, ^s{next}, ^out"));
    function(&format!("cf.br ^s0\n{blocks}^s{size}: cf.br ^out\n^out:"))
}

/// A chain of jumps, written from its end to its start.
fn reversed_blocks(size: usize) -> String {
    let blocks = lines((0..size).rev(), |this, next| {
        format!(
            "^s{this}(%p{this}: index): %n{next} = arith.muli %p{this}, %n0 : index cf.br ^s{next}(%n{next} : index)"
        )
    });
    function(&format!("cf.br ^s0(%n0 : index)\n{blocks}^s{size}(%product: index): vector.print %product : index"))
}

/// Each block could leave for the same last one, but never does.
fn constant_branches(size: usize) -> String {
    let blocks =
        lines(0..size, |this, next| format!("^s{this}: vector.print %n0 : index cf.cond_br %true, ^s{next}, ^out"));
    function(&format!("%true = arith.constant true cf.br ^s0\n{blocks}^s{size}: cf.br ^out\n^out:"))
}

/// Each function touches a buffer, and hands it to the next.
fn call_chain(size: usize) -> String {
    let call = |callee, buffer| format!("call @link{callee}({buffer}) : ({BUFFER}) -> ()");
    let links = lines(0..size, |this, next| {
        let copy = format!("%n = affine.load %m[0] : {BUFFER} affine.store %n, %m[1] : {BUFFER}");
        format!("func.func private @link{this}(%m: {BUFFER}) {{ {copy} {} return }}", call(next, "%m"))
    });
    format!("{links}func.func private @link{size}(%m: {BUFFER}) {{ return }}\n{}", function(&call(0, "%m0")))
}

/// Each buffer is the one before or a spare, and is stored to.
fn select_chain(size: usize) -> String {
    function(&lines(0..size, |this, next| {
        format!("%m{next} = arith.select %flag, %m{this}, %spare : {BUFFER} affine.store %n0, %m{next}[1] : {BUFFER}")
    }))
}

/// Each buffer is a view of the one before, and is stored to.
fn subview_chain(size: usize) -> String {
    const VIEW: &str = "memref<8xindex, strided<[1], offset: ?>>";
    let views = lines(0..size, |this, next| {
        format!(
            "%w{next} = memref.subview %w{this}[0] [8] [1] : {VIEW} to {VIEW} affine.store %n0, %w{next}[1] : {VIEW}"
        )
    });
    function(&format!("%w0 = memref.cast %m0 : {BUFFER} to {VIEW}\n{views}"))
}

/// All loops fuse, and each fills its own part of one buffer.
fn disjoint_nests(size: usize) -> String {
    let whole = format!("memref<{}xindex>", 8 * size);
    let loops = lines(0..size, |this, _| {
        let copy = format!("%n = affine.load %m0[%i] : {BUFFER} affine.store %n, %whole[%i + {}] : {whole}", 8 * this);
        format!("affine.for %i = 0 to 8 {{ {copy} }}")
    });
    function(&format!("%whole = memref.alloc() : {whole}\n{loops}"))
}

/// Each loop stores to the same buffer, and holds the next.
fn deep_nest(size: usize) -> String {
    let loops =
        lines(0..size, |this, _| format!("affine.for %i{this} = 0 to 1 {{ affine.store %n0, %m0[%i{this}] : {BUFFER}"));
    function(&(loops + &"}".repeat(size)))
}

/// Each map takes the result of the one before, and their composition does not shrink.
fn mod_chain(size: usize) -> String {
    let maps = lines(0..size, |this, next| {
        format!("%n{next} = affine.apply affine_map<()[n] -> ((n * 3 + 1) mod 7)>()[%n{this}]")
    });
    function(&format!("{maps}vector.print %n{size} : index"))
}
