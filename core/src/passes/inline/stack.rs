//! A stack buffer is freed when its function returns. Once it is inlined, that is much later.

use crate::ir::{Ir, Op};
use crate::limits;
use std::borrow::Cow;

/// How many bytes a copy of the callee adds to its caller's stack, however often it runs.
pub(super) fn frame_bytes(ir: &Ir, callee: Op) -> Result<i64, Cow<'static, str>> {
    let mut bytes = 0_i64;
    for op in ir.walk(callee) {
        let Some(size) = ir.interfaces(op).stack_bytes else { continue };
        let size = size(ir, op).filter(|_| ir.parent(op) == Some(callee)).ok_or(
            "how much room the function takes on the stack is not fixed, and only its return gives that room back",
        )?;
        bytes = bytes.saturating_add(size);
    }
    Ok(bytes)
}

/// What inlining has added to the stack of one function.
#[derive(Default)]
pub(super) struct Frame {
    pub is_recursive: bool,
    pub bytes: i64,
}

impl Frame {
    pub fn check_room(&self, more: i64) -> Result<(), Cow<'static, str>> {
        let limit = limits::INLINED_STACK_BYTES;
        if more > 0 && self.is_recursive {
            return Err("the caller is recursive, so the function's stack buffers would pile up, level by level".into());
        }
        if self.bytes.saturating_add(more) > limit {
            return Err(format!("its stack buffers would take the caller past the limit of {limit} bytes").into());
        }
        Ok(())
    }
}
