//! The corners in which a pass is most easily wrong.

use super::{Kind, Type, Writer};

/// It marks a program that MLIR's own lowerings get wrong.
pub const BEYOND_MLIR_OPT: &str = "// beyond mlir-opt";

const GENERIC: &str = "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]}";

impl Writer {
    pub(super) fn hazard(&mut self) {
        match self.dice.below(if self.depth == 0 { 6 } else { 5 }) {
            0 => self.nested_linalg(),
            1 => self.overlapping_views(),
            2 => self.stack_buffer_in_callee(),
            3 => self.extreme_loop(),
            4 => self.extreme_division(),
            _ => self.unreachable_block(),
        }
    }

    fn row(&mut self, length: usize, element: &'static str) -> (String, Type) {
        let ty = Type { kind: Kind::Buffer, shape: vec![length], element };
        (self.new_buffer(&ty), ty)
    }

    /// Each op asks for its own index, and the inner one may use the outer one's as a subscript.
    fn nested_linalg(&mut self) {
        let (outer, outer_type) = self.row(3, "index");
        let (inner, inner_type) = self.row(4, "index");
        let [old, inner_old] = [self.name(), self.name()];
        self.line(format!("{BEYOND_MLIR_OPT}\n{GENERIC} outs({outer} : {outer_type}) {{\n^bb0({old}: index):"));
        let i = self.temporary("linalg.index 0 : index");
        self.line(format!("{GENERIC} outs({inner} : {inner_type}) {{\n^bb0({inner_old}: index):"));
        let j = self.temporary("linalg.index 0 : index");
        let term = self.temporary(format!("affine.apply affine_map<(i, j) -> (i * 10 + j)>({i}, {j})"));
        let sum = self.temporary(format!("arith.addi {inner_old}, {term} : index"));
        self.line(format!("linalg.yield {sum} : index\n}}"));
        let load = self.dice.word("memref.load affine.load");
        let element = self.temporary(format!("{load} {inner}[{i}] : {inner_type}"));
        self.line(format!("linalg.yield {element} : index\n}}"));
        self.print_buffer(&outer, &outer_type);
    }

    /// Two windows on one buffer, which may be the same, overlap, or lie apart.
    fn overlapping_views(&mut self) {
        let whole_type = Type { kind: Kind::Buffer, shape: vec![6, 8], element: "i64" };
        let whole = self.new_buffer(&whole_type);
        let [source, target] = [(); 2].map(|()| {
            let [row, column, step] = [self.dice.below(4), self.dice.below(4), 1 + self.dice.below(4) / 3];
            let ty = format!("memref<3x3xi64, strided<[8, {step}], offset: {}>>", row * 8 + column);
            let window = format!("[{row}, {column}] [3, 3] [1, {step}]");
            let view = self.temporary(format!("memref.subview {whole}{window} : {whole_type} to {ty}"));
            (view, ty)
        });
        let ((source, source_type), (target, target_type)) = (source, target);
        let output = format!("outs({target} : {target_type})");
        let op = match self.dice.below(3) {
            0 => format!("linalg.copy ins({source} : {source_type}) {output}"),
            1 => format!("linalg.transpose ins({source} : {source_type}) {output} permutation = [1, 0]"),
            _ => format!("linalg.matmul ins({source}, {source} : {source_type}, {source_type}) {output}"),
        };
        self.line(op);
        self.print_buffer(&whole, &whole_type);
    }

    /// It is written before all other functions.
    pub(super) fn scratch_functions(&mut self) {
        for (name, size, shape) in [("fixed", "", "2"), ("computed", "%k", "?")] {
            self.line(format!(
                "func.func private @{name}_scratch(%k: index) -> index {{
                   %c0 = arith.constant 0 : index
                   %pad = memref.alloca({size}) : memref<{shape}xindex>
                   memref.store %k, %pad[%c0] : memref<{shape}xindex>
                   %read = memref.load %pad[%c0] : memref<{shape}xindex>
                   return %read : index
                 }}"
            ));
        }
    }

    fn stack_buffer_in_callee(&mut self) {
        let (one, four, k) = (self.index(1), self.index(4), self.name());
        self.line(format!("scf.for {k} = {one} to {four} step {one} {{"));
        let callee = self.dice.word("fixed computed");
        let result = self.temporary(format!("func.call @{callee}_scratch({k}) : (index) -> index"));
        self.line(format!("vector.print {result} : index\n}}"));
    }

    /// A constant, which may be hidden in memory.
    fn extreme(&mut self, number: i64) -> String {
        let constant = self.temporary(format!("arith.constant {number} : index"));
        if self.dice.below(3) == 0 {
            return constant;
        }
        let cell = self.temporary("memref.alloc() : memref<index>");
        self.line(format!("memref.store {constant}, {cell}[] : memref<index>"));
        self.temporary(format!("memref.load {cell}[] : memref<index>"))
    }

    /// A few iterations at an end of the range, or none between bounds that are far apart.
    fn extreme_loop(&mut self) {
        let (min, max, near) = (i64::MIN, i64::MAX, self.dice.below(7) as i64);
        let (lower, upper) = self.dice.pick(&[(max - near, max), (min, min + near), (near, min), (max, -near)]);
        let (lower, upper, step, i) = (self.extreme(lower), self.extreme(upper), 1 + self.dice.below(3), self.name());
        let head = match self.dice.below(2) {
            0 if self.depth == 0 => format!("affine.for {i} = {lower} to {upper} step {step}"),
            _ => format!("scf.for {i} = {lower} to {upper} step {}", self.index(step)),
        };
        self.line(format!("{BEYOND_MLIR_OPT}\n{head} {{\nvector.print {i} : index\n}}"));
    }

    fn extreme_division(&mut self) {
        let number = self.dice.pick(&[i64::MIN, i64::MIN + 1, i64::MAX]);
        let (dividend, operator) = (self.extreme(number), self.dice.word("ceildiv floordiv mod"));
        let map = format!("affine_map<(d0) -> (d0 {operator} {})>", self.dice.word("3 2 7"));
        let result = self.temporary(format!("affine.apply {map}({dividend})"));
        self.line(format!("{BEYOND_MLIR_OPT}\nvector.print {result} : index"));
    }

    /// Nothing leads to it, so its values may be defined in terms of themselves.
    fn unreachable_block(&mut self) {
        let (label, [a, b, n, i]) = (self.name().replace('%', "^"), [(); 4].map(|()| self.name()));
        let ty = "memref<4xindex>";
        self.line(format!("{BEYOND_MLIR_OPT}\ncf.br {label}\n{label}_dead:"));
        let definitions = match self.dice.below(3) {
            0 => format!("{a} = memref.alloc() : {ty}\n{n} = arith.constant 1 : index"),
            1 => format!("{a} = memref.cast {a} : {ty} to {ty}\n{n} = arith.addi {n}, {n} : index"),
            _ => format!(
                "{a} = memref.cast {b} : {ty} to {ty}\n{b} = memref.cast {a} : {ty} to {ty}
                 {n} = affine.apply affine_map<(d0) -> (d0 + 1)>({n})"
            ),
        };
        self.line(definitions);
        for _ in 0..2 {
            self.line(format!("affine.for {i} = 0 to 4 {{\naffine.store {n}, {a}[{i} + symbol({n})] : {ty}\n}}"));
        }
        self.line(format!("linalg.fill ins({n} : index) outs({a} : {ty})"));
        let next = self.dice.pick(&["", "_dead"]);
        self.line(format!("cf.br {label}{next}\n{label}:"));
    }
}
