//! Buffers, their accesses, and linalg ops on them.

use super::control::typed;
use super::{Kind, Type, Writer, joined};

impl Writer {
    /// Mostly that of a buffer in scope.
    pub(super) fn buffer_type(&mut self) -> Type {
        let known = self.scope.iter().rev().find(|(_, ty)| ty.is_buffer() && !ty.shape.is_empty());
        known.map(|(_, ty)| ty.clone()).filter(|_| self.dice.below(4) < 3).unwrap_or_else(|| {
            let (shape, element) = (self.dice.pick(&[&[3, 5][..], &[4, 4], &[7], &[2, 1, 3]]), self.element());
            self.shaped_buffer(shape, element)
        })
    }

    fn shaped_buffer(&mut self, shape: &[usize], element: &'static str) -> Type {
        let kind = self.dice.pick(&[Kind::Buffer, Kind::Buffer, Kind::DynamicBuffer, Kind::StridedBuffer]);
        Type { kind, shape: shape.into(), element }
    }

    /// A buffer that overlaps no other, and holds varied numbers.
    pub(super) fn new_buffer(&mut self, ty: &Type) -> String {
        let (allocate, step) = (self.dice.word("memref.alloc memref.alloca"), 1 + self.dice.below(2));
        let name = match ty.kind {
            Kind::StridedBuffer => {
                let shape = ty.shape.iter().map(|size| size * step + 1).collect();
                let whole_type = Type { kind: Kind::StridedBuffer, shape, ..ty.clone() };
                let plain = Type { kind: Kind::Buffer, ..whole_type.clone() };
                let whole = self.temporary(format!("{allocate}() : {plain}"));
                let whole = self.temporary(format!("memref.cast {whole} : {plain} to {whole_type}"));
                let [offsets, sizes, strides] = [vec![1; ty.shape.len()], ty.shape.clone(), vec![step; ty.shape.len()]]
                    .map(|numbers| self.indices(&numbers));
                self.define(ty, format!("memref.subview {whole}[{offsets}] [{sizes}] [{strides}] : {ty} to {ty}"))
            }
            Kind::DynamicBuffer => {
                let sizes = self.indices(&ty.shape);
                self.define(ty, format!("{allocate}({sizes}) : {ty}"))
            }
            _ => self.define(ty, format!("{allocate}() : {ty}")),
        };
        let (ivs, seed) = (self.open_loops(ty), self.dice.below(5));
        let dims = joined((0..ty.shape.len()).map(|dim| format!("d{dim}")), ", ");
        let sum = joined((0..ty.shape.len()).map(|dim| format!("d{dim} * {} + ", 2 * dim + 1)), "");
        let mut number = self.temporary(format!("affine.apply affine_map<({dims}) -> ({sum}{seed} - 4)>({ivs})"));
        if ty.element != "index" {
            let integer = if ty.is_float() { "i32" } else { ty.element };
            number = self.temporary(format!("arith.index_cast {number} : index to {integer}"));
        }
        if ty.is_float() {
            number = self.temporary(format!("arith.sitofp {number} : i32 to {}", ty.element));
        }
        self.line(format!("affine.store {number}, {name}[{ivs}] : {ty}\n{}", "}".repeat(ty.shape.len())));
        name
    }

    pub(super) fn print_buffer(&mut self, name: &str, ty: &Type) {
        let ivs = self.open_loops(ty);
        let number = self.temporary(format!("affine.load {name}[{ivs}] : {ty}"));
        self.line(format!("vector.print {number} : {}\n{}", ty.element, "}".repeat(ty.shape.len())));
    }

    fn open_loops(&mut self, ty: &Type) -> String {
        let ivs: Vec<_> = ty.shape.iter().map(|_| self.name()).collect();
        for (iv, size) in ivs.iter().zip(&ty.shape) {
            self.line(format!("affine.for {iv} = 0 to {size} {{"));
        }
        ivs.join(", ")
    }

    fn indices(&mut self, numbers: &[usize]) -> String {
        joined(numbers.iter().map(|&number| self.index(number)), ", ")
    }

    pub(super) fn cell(&mut self, ty: &Type) -> String {
        let buffer = self.value(ty);
        format!("{buffer}[{}]", joined(ty.shape.iter().map(|&size| self.index_below(size)), ", "))
    }

    pub(super) fn buffer_op(&mut self) {
        let ty = self.buffer_type();
        let element = Type::scalar(ty.element);
        match self.dice.below(8) {
            0 => {
                let (source, target) = (self.value(&ty), self.new_buffer(&ty));
                self.line(format!("memref.copy {source}, {target} : {ty} to {ty}"));
            }
            1 => {
                let (buffer, dim) = (self.value(&ty), self.index_below(ty.shape.len()));
                self.define(&Type::scalar("index"), format!("memref.dim {buffer}, {dim} : {ty}"));
            }
            2 => {
                let (buffer, alias) = (self.value(&ty), Type { kind: Kind::StridedBuffer, ..ty.clone() });
                self.define(&alias, format!("memref.cast {buffer} : {ty} to {alias}"));
            }
            _ => {
                // A load on either side of a store, which may be to the same cell.
                let (read, written, number) = (self.cell(&ty), self.cell(&ty), self.value(&element));
                self.define(&element, format!("memref.load {read} : {ty}"));
                self.line(format!("memref.store {number}, {written} : {ty}"));
                self.define(&element, format!("memref.load {read} : {ty}"));
            }
        }
    }

    pub(super) fn linalg_op(&mut self) {
        let [m, n, k] = [(); 3].map(|()| self.dice.pick(&[3, 1, 4, 5]));
        let (op, shapes): (_, &[&[usize]]) = match self.dice.below(12) {
            0 => ("copy", &[&[m, n], &[m, n]]),
            1 => ("transpose", &[&[m, n], &[n, m]]),
            2 | 3 => ("matmul", &[&[m, k], &[k, n], &[m, n]]),
            4 => ("batch_matmul", &[&[2, m, k], &[2, k, n], &[2, m, n]]),
            5 => ("matvec", &[&[m, k], &[k], &[m]]),
            6 => ("dot", &[&[k], &[k], &[]]),
            7 => ("conv_1d", &[&[m + k - 1], &[k], &[m]]),
            8 => ("conv_2d", &[&[m + 1, n + k - 1], &[2, k], &[m, n]]),
            9 => ("fill", &[&[m, n]]),
            _ => ("generic", &[&[n, m], &[n], &[m, n]]),
        };
        // MLIR's named ops do no arithmetic on indices.
        let element = Some(self.element()).filter(|&element| element != "index").unwrap_or("i64");
        let mut types: Vec<_> = shapes.iter().map(|shape| self.shaped_buffer(shape, element)).collect();
        let mut output_type = types.pop().unwrap();
        if op == "transpose" {
            output_type.kind = types[0].kind;
        }
        types.extend((op == "fill").then(|| Type::scalar(element)));
        let (inputs, output) = (self.values(&types).join(", "), self.new_buffer(&output_type));
        let operands = format!("ins({inputs} : {}) outs({output} : {output_type})", joined(&types, ", "));
        match op {
            "generic" => self.generic(&operands, Type::scalar(element)),
            "transpose" => self.line(format!("linalg.transpose {operands} permutation = [1, 0]")),
            _ => self.line(format!("linalg.{op} {operands}")),
        }
    }

    fn generic(&mut self, operands: &str, element: Type) {
        let maps = joined(["j, i", "j", "i, j"].map(|map| format!("affine_map<(i, j) -> ({map})>")), ", ");
        let attrs = format!("indexing_maps = [{maps}], iterator_types = [\"parallel\", \"parallel\"]");
        self.with_results(&[], |writer| {
            let types = vec![element.clone(); 3];
            let arguments = writer.arguments(&types);
            writer.line(format!("linalg.generic {{{attrs}}} {operands} {{\n^bb0({}):", typed(&arguments, &types)));
            (0..=writer.dice.below(4)).for_each(|_| writer.arithmetic(&element));
            writer.terminator("linalg.yield", &types[..1]);
            writer.line("}");
        });
    }
}
