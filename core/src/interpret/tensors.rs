//! Tensors at run time. Each is a value of its own, yet a loop that updates one must not copy it in every iteration.
//! So the last op to use a tensor takes it from its slot, and may then change it.

use crate::interpret::{Array, Datum, Machine, Trap};
use crate::ir::{Ir, List, Op, Scalar, Value, format_shape};
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Array {
    /// Where an element of a tensor lies.
    pub fn checked_position(&self, index: &[i64]) -> Result<usize, Trap> {
        match index.len() == self.shape.len() && index.iter().zip(&self.shape).all(|(i, &size)| (0..size).contains(i)) {
            true => Ok(self.position(index)),
            false => {
                Err(format!("the index {index:?} is out of bounds for a tensor of shape {}", format_shape(&self.shape)))
            }
        }
    }
}

impl Machine<'_> {
    /// The sizes of a tensor or of a memref.
    pub fn sizes(&mut self, value: Value) -> Result<List<i64>, Trap> {
        match self.ir.is_tensor(self.ir.ty(value)) {
            true => Ok(self.array(value)?.shape[..].into()),
            false => Ok(self.view(value)?.shape[..].into()),
        }
    }

    /// As [`Machine::data`], for operands that the current op does not look at again.
    pub fn hand_on(&mut self, values: &[Value]) -> List<Datum> {
        let mut data = List::new();
        for &value in values {
            data.push(self.get(value).clone());
            self.let_go(value);
        }
        data
    }

    /// An operand of the current op, to make its result from.
    pub fn take_tensor(&mut self, value: Value) -> Result<Array, Trap> {
        let tensor = self.array(value)?;
        self.let_go(value);
        self.unshared(tensor)
    }

    pub fn unshared(&mut self, tensor: Rc<Array>) -> Result<Array, Trap> {
        Rc::try_unwrap(tensor).or_else(|shared| self.reserve(&shared.shape).map(|_| Array::clone(&shared)))
    }

    /// A tensor with one number in every element.
    pub fn filled(&mut self, shape: &[i64], element: Scalar) -> Result<Array, Trap> {
        if shape.iter().any(|&size| size < 0) {
            return Err(format!("a tensor cannot have the negative size in {shape:?}"));
        }
        self.reserve(shape).map(|_| Array::cycling(shape, &[element]))
    }

    /// Empties the slot of a value that nothing reads before it is set again.
    pub fn forget(&mut self, value: Value) {
        let dropped = self.state.empty_slot(value);
        self.state.live_elements = self.state.live_elements.saturating_sub(dropped.owned_elements());
    }

    fn let_go(&mut self, value: Value) {
        let ir = self.ir;
        let Datum::Array(array) = &self.state.values[value] else { return };
        if ir.is_tensor(ir.ty(value))
            && self.state.last_users.get_or_init(|| last_users(ir)).get(&value) == Some(&Some(self.current))
        {
            // The caller holds the one other reference, if the elements were counted here.
            let counted = if Rc::strong_count(array) == 2 { array.elements.len() } else { 0 };
            self.state.live_elements = self.state.live_elements.saturating_sub(counted);
            self.state.empty_slot(value);
        }
    }
}

/// For each tensor, the op after which it is sure to be dead, if that uses it just once.
fn last_users(ir: &Ir) -> FxHashMap<Value, Option<Op>> {
    let mut last = FxHashMap::default();
    let mut previous = FxHashMap::default();
    for op in ir.preorder(ir.module(), |_| true) {
        let block = ir.block_of(op);
        // In a region of several blocks, the order of the text is not that of a run.
        let is_alone = || {
            block.and_then(|block| ir.region_of(block)).is_some_and(|region| ir.region_blocks(region).nth(1).is_none())
        };
        for &tensor in ir.operands(op).iter().filter(|&&operand| ir.is_tensor(ir.ty(operand))) {
            let is_repeated = previous.insert(tensor, op) == Some(op);
            let is_last = !is_repeated && ir.defining_block(tensor) == block && is_alone();
            last.insert(tensor, is_last.then_some(op));
        }
    }
    last
}
