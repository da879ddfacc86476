//! How an op's semantics read and set the values of a running program.

use super::{Array, Datum, Machine, Trap, View};
use crate::ir::{List, Scalar, Value};
use std::rc::Rc;

impl Machine<'_> {
    pub fn set(&mut self, value: Value, datum: Datum) {
        if let Some(watcher) = &mut self.watcher {
            watcher.on_value(value, &datum, self.state.calls.last().map(|call| call.op));
        }
        if let (Datum::Scalar(old), Datum::Scalar(new)) = (&mut self.state.values[value], &datum) {
            *old = *new;
            return;
        }
        self.state.live_elements += datum.owned_elements();
        let dropped = std::mem::replace(&mut self.state.values[value], datum);
        self.state.live_elements = self.state.live_elements.saturating_sub(dropped.owned_elements());
    }

    pub fn get(&self, value: Value) -> &Datum {
        &self.state.values[value]
    }

    pub fn data(&self, values: &[Value]) -> List<Datum> {
        values.iter().map(|&value| self.get(value).clone()).collect()
    }

    pub fn scalar(&self, value: Value) -> Scalar {
        if let Datum::Scalar(scalar) = self.get(value) { *scalar } else { Scalar::Undefined }
    }

    /// An integer that decides what happens next, such as an index, a bound or a condition.
    pub fn int(&self, value: Value) -> Result<i64, Trap> {
        match self.scalar(value) {
            Scalar::Int(value) => Ok(value),
            _ => Err("this depends on an uninitialized value".into()),
        }
    }

    pub fn ints(&self, values: &[Value]) -> Result<List<i64>, Trap> {
        // Every access comes here, and collecting into a `Result` is twice as slow.
        let mut ints = List::new();
        for &value in values {
            ints.push(self.int(value)?);
        }
        Ok(ints)
    }

    /// A tensor or a vector. Midway through a lowering, a memref may stand for one.
    pub fn array(&mut self, value: Value) -> Result<Rc<Array>, Trap> {
        match (self.get(value).clone(), self.ir.shape(self.ir.ty(value))) {
            (Datum::Array(array), _) => Ok(array),
            (Datum::MemRef(view), _) => self.load_all(&view).map(Rc::new),
            (_, Some(shape)) => self.undefined(shape).map(Rc::new),
            _ => Err("this uses an uninitialized tensor".into()),
        }
    }

    pub fn undefined(&mut self, shape: &[i64]) -> Result<Array, Trap> {
        self.reserve(shape).map(|_| Array::cycling(shape, &[Scalar::Undefined]))
    }

    pub fn view(&self, value: Value) -> Result<Rc<View>, Trap> {
        if let Datum::MemRef(view) = self.get(value) {
            Ok(Rc::clone(view))
        } else {
            Err("this uses an uninitialized memref".into())
        }
    }
}
