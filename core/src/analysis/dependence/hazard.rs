//! A dependence that stands in the way of a pass, kept so that the page can draw it.

use super::{Access, Schedule};
use crate::ir::{Ir, Op};
use crate::text::Names;

/// A change that would break a dependence. It speaks of the IR as it is after so many steps.
#[derive(Clone)]
pub(crate) struct Hazard {
    pub steps_before: usize,
    pub schedule: Schedule,
    /// The source and the sink of the dependence.
    pub accesses: [Op; 2],
    /// The pass makes the change all the same, as its next step.
    pub is_forced: bool,
    pub message: String,
    /// The words of the message that stand for an access, in order.
    pub quotes: Vec<(String, Access)>,
}

impl Hazard {
    /// "the load of `%A[%i]`". With no names, and for an op that is no load and no store, its kind and its line.
    pub fn quote(ir: &Ir, access: &Access, names: Option<&Names>) -> String {
        match names.filter(|_| ir.is_element_access(access.op)) {
            Some(names) if access.is_write => format!("the store to `{}`", access.format(ir, names)),
            Some(names) => format!("the load of `{}`", access.format(ir, names)),
            None => format!("the `{}` on line {}", ir.op_name(access.op), ir.source.line(ir.span(access.op).start)),
        }
    }

    /// The message, with other words for the accesses.
    pub fn requoted(&self, quote: impl Fn(&Access) -> String) -> String {
        let mut message = String::new();
        let mut rest = self.message.as_str();
        for (old, access) in &self.quotes {
            if let Some((before, after)) = rest.split_once(old) {
                message += before;
                message += &quote(access);
                rest = after;
            }
        }
        message + rest
    }
}
