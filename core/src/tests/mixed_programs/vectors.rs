//! Ops of the vector dialect.

use super::{Type, Writer, joined};

impl Writer {
    pub(super) fn vector_type(&mut self) -> Type {
        Type::vector(self.dice.pick(&[&[3][..], &[2, 3], &[3, 2], &[6]]), self.element())
    }

    pub(super) fn vector_op(&mut self) {
        let ty = self.vector_type();
        let (vector, reversed) = (self.value(&ty), Vec::from_iter(ty.shape.iter().rev().copied()));
        let part =
            if ty.shape.len() == 1 { Type::scalar(ty.element) } else { Type::vector(&ty.shape[1..], ty.element) };
        // MLIR lowers a computed position only in the last dimension.
        let at = if ty.shape.len() == 1 { self.index_below(ty.shape[0]) } else { self.dice.below(2).to_string() };
        let (result, op) = match self.dice.below(7) {
            0 => (part.clone(), format!("extract {vector}[{at}] : {part} from {ty}")),
            1 => (ty.clone(), format!("insert {}, {vector}[{at}] : {part} into {ty}", self.value(&part))),
            2 => (ty.clone(), format!("broadcast {} : {part} to {ty}", self.value(&part))),
            3 if ty.is_float() && ty.bits() > 16 => {
                (ty.clone(), format!("fma {vector}, {} : {ty}", self.values(&vec![ty.clone(); 2]).join(", ")))
            }
            _ if ty.shape.len() == 1 => {
                let kinds = if ty.is_float() { "add mul minimumf maximumf" } else { "add mul minsi maxui and or xor" };
                let (kind, start) = (self.dice.word(kinds), self.value(&part));
                (part.clone(), format!("reduction <{kind}>, {vector}, {start} : {ty} into {part}"))
            }
            4 => {
                let result = Type::vector(&reversed, ty.element);
                (result.clone(), format!("transpose {vector}, [1, 0] : {ty} to {result}"))
            }
            _ => {
                let result = Type::vector(self.dice.pick(&[&[6][..], &reversed]), ty.element);
                (result.clone(), format!("shape_cast {vector} : {ty} to {result}"))
            }
        };
        self.define(&result, format!("vector.{op}"));
    }

    /// The ops that only move lanes.
    pub(super) fn lane_op(&mut self) {
        let element = self.element();
        let [row, grid, pair] = [&[3][..], &[2, 3], &[2]].map(|shape| Type::vector(shape, element));
        let scalar = Type::scalar(element);
        let (a, b, at) = (self.value(&row), self.value(&row), self.dice.below(2));
        match self.dice.below(6) {
  0 => {
   let picks = joined((0..3).map(|_| self.dice.below(6)), ", ");
   self.define(&row, format!("vector.shuffle {a}, {b} [{picks}] : {row}, {row}"));
  }
  1 => _ = self.define(&pair, format!("vector.extract_strided_slice {a} {{offsets = [{at}], sizes = [2], strides = [1]}} : {row} to {pair}")),
  2 => {
   let whole = self.value(&grid);
   self.define(&grid, format!("vector.insert_strided_slice {a}, {whole} {{offsets = [{at}, 0], strides = [1]}} : {row} into {grid}"));
  }
  3 => {
   let lanes = self.values(&vec![scalar; 3]).join(", ");
   self.define(&row, format!("vector.from_elements {lanes} : {row}"));
  }
  4 => self.with_results(&vec![scalar; 3], |writer| writer.line(format!("vector.to_elements {a} : {row}"))),
  _ => _ = self.define(&row.of("index"), format!("vector.step : {}", row.of("index"))),
 }
    }

    /// On integers, since MLIR adds floats in an order of its own.
    pub(super) fn contraction(&mut self) {
        let element = self.dice.word("i64 i32 i8");
        let [row, grid, pair] = [&[3][..], &[2, 3], &[2]].map(|shape| Type::vector(shape, element));
        let [x, matrix, y] = [&row, &grid, &pair].map(|ty| self.value(ty));
        let maps = joined(["i, k", "k", "i"].map(|map| format!("affine_map<(i, k) -> ({map})>")), ", ");
        let loops = format!("indexing_maps = [{maps}], iterator_types = [\"parallel\", \"reduction\"]");
        let kind = self.dice.word("add mul maxsi minui xor");
        match self.dice.below(3) {
            0 => self
                .define(&pair, format!("vector.contract {{{loops}}} {matrix}, {x}, {y} : {grid}, {row} into {pair}")),
            1 => self.define(&grid, format!("vector.outerproduct {y}, {x}, {matrix} : {pair}, {row}")),
            _ => self.define(&row, format!("vector.multi_reduction <{kind}>, {matrix}, {x} [0] : {grid} to {row}")),
        };
    }

    pub(super) fn transfer(&mut self) {
        let (buffer, mut ty) = (self.buffer_type(), self.vector_type());
        ty.shape.truncate(buffer.shape.len());
        ty.element = buffer.element;
        let (start, mut mask) = (self.cell(&buffer), String::new());
        if self.dice.below(3) == 2 {
            let sizes = joined(ty.shape.iter().map(|size| self.index_below(size + 2)), ", ");
            mask = format!(", {}", self.define(&ty.of("i1"), format!("vector.create_mask {sizes} : {}", ty.of("i1"))));
        }
        if self.dice.below(2) == 0 {
            let padding = self.value(&Type::scalar(ty.element));
            self.define(&ty, format!("vector.transfer_read {start}, {padding}{mask} : {buffer}, {ty}"));
        } else {
            let vector = self.value(&ty);
            self.line(format!("vector.transfer_write {vector}, {start}{mask} : {ty}, {buffer}"));
        }
    }
}
