//! From verified IR to code in another language. A back end changes only its own copy of the IR.

pub(crate) mod llvm;
pub(crate) mod wasm;
