//! An index that is a number or a value.

use super::{DYNAMIC, Ir, List, Value};

/// An index that is known either at compile time or at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mixed {
    Static(i64),
    Dynamic(Value),
}

impl Mixed {
    /// A list in which each [`DYNAMIC`] stands for the next of the values.
    pub fn join(numbers: &[i64], values: &[Value]) -> List<Mixed> {
        let mut values = values.iter().copied();
        let entry = |&number: &i64| match number {
            DYNAMIC => values.next().map(Mixed::Dynamic),
            _ => Some(Mixed::Static(number)),
        };
        numbers.iter().filter_map(entry).collect()
    }

    /// The number, or [`DYNAMIC`], as a type or an attribute has it.
    pub fn number(self) -> i64 {
        if let Mixed::Static(number) = self { number } else { DYNAMIC }
    }

    pub fn as_value(self) -> Option<Value> {
        if let Mixed::Dynamic(value) = self { Some(value) } else { None }
    }

    /// Static, if it is a constant's result.
    pub fn folded(self, ir: &Ir) -> Mixed {
        let constant = self.as_value().and_then(|value| ir.constant_int(value));
        constant.filter(|&number| number != DYNAMIC).map_or(self, Mixed::Static)
    }
}
