//! The facade that the page talks to: plain requests in, plain views out.
//!
//! The worker owns a [`Playground`] and answers each [`Request`] with one [`Response`]. The free functions are light
//! enough for the page's own thread.

mod proofread;
mod request;
mod server;

pub use proofread::Proofs;
pub use request::{Request, Response};
pub use server::Playground;

pub use crate::course::*;
pub use crate::diagnostic::Severity;
pub use crate::formats::*;
pub use crate::interpret::{CacheShape, Compute, HeapUse, Traffic};
pub use crate::rewrite::OptionKind;
pub use crate::session::*;
pub use crate::sort::SharedSort;
pub use crate::source::{Language, TextRange};
pub use crate::text::script::script_start;
pub use crate::views::*;
