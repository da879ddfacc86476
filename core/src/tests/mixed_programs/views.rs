//! Other views of a buffer, vector accesses, and the ops that split and join indices.

use super::{Kind, Type, Writer};

impl Writer {
    pub(super) fn view_op(&mut self) {
        let element = self.element();
        let [square, flat] =
            [&[4, 4][..], &[16]].map(|shape| Type { kind: Kind::Buffer, shape: shape.into(), element });
        let index = Type::scalar("index");
        match self.dice.below(7) {
            0 => {
                let source = self.value(&square);
                self.define(&flat, format!("memref.collapse_shape {source} [[0, 1]] : {square} into {flat}"));
            }
            1 => {
                let source = self.value(&flat);
                self.define(
                    &square,
                    format!("memref.expand_shape {source} [[0, 1]] output_shape [4, 4] : {flat} into {square}"),
                );
            }
            2 => self.transposed_view(&Type { kind: Kind::StridedBuffer, ..square }),
            3 => {
                let ty = self.buffer_type();
                let (source, unranked) = (self.value(&ty), format!("memref<*x{}>", ty.element));
                let hidden = self.temporary(format!("memref.cast {source} : {ty} to {unranked}"));
                self.define(&index, format!("memref.rank {hidden} : {unranked}"));
                self.define(&ty, format!("memref.cast {hidden} : {unranked} to {ty}"));
            }
            4 => {
                let position = self.index_below(24);
                let split = format!("affine.delinearize_index {position} into (4, 6) : index, index");
                self.with_results(&[index.clone(), index.clone()], |writer| writer.line(split));
                let [row, column] = [4, 6].map(|size| self.index_below(size));
                self.define(&index, format!("affine.linearize_index [{row}, {column}] by (4, 6) : index"));
            }
            _ => self.vector_access(&flat),
        }
    }

    fn transposed_view(&mut self, ty: &Type) {
        let source = self.value(ty);
        let [base, offset, rows, columns, down, across] = [(); 6].map(|()| self.name());
        let start = format!("memref<{}>", ty.element);
        self.line(format!(
            "{base}, {offset}, {rows}, {columns}, {down}, {across} = memref.extract_strided_metadata {source} \
             : {ty} -> {start}, index, index, index, index, index"
        ));
        let numbers = format!("offset: [{offset}], sizes: [{columns}, {rows}], strides: [{across}, {down}]");
        self.define(ty, format!("memref.reinterpret_cast {base} to {numbers} : {start} to {ty}"));
    }

    fn vector_access(&mut self, buffer: &Type) {
        let row = Type::vector(&[3], buffer.element);
        let flags = row.of("i1");
        let (source, at, fixed) = (self.value(buffer), self.index_below(14), self.dice.below(14));
        let (vector, mask) = (self.value(&row), self.value(&flags));
        match self.dice.below(6) {
            0 => _ = self.define(&row, format!("vector.load {source}[{at}] : {buffer}, {row}")),
            1 => self.line(format!("vector.store {vector}, {source}[{at}] : {buffer}, {row}")),
            2 => {
                _ = self.define(
                    &row,
                    format!("vector.maskedload {source}[{at}], {mask}, {vector} : {buffer}, {flags}, {row} into {row}"),
                )
            }
            3 => self.line(format!("vector.maskedstore {source}[{at}], {mask}, {vector} : {buffer}, {flags}, {row}")),
            4 => _ = self.define(&row, format!("affine.vector_load {source}[{fixed}] : {buffer}, {row}")),
            _ => self.line(format!("affine.vector_store {vector}, {source}[{fixed}] : {buffer}, {row}")),
        }
    }
}
