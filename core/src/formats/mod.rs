//! What users store and pass around: pipelines, links and slides. Whatever a release wrote must keep opening.

mod bookmark;
mod deck;
mod display;
pub(crate) mod dump_log;
mod encoding;
mod link;
pub(crate) mod pasted;
pub(crate) mod pipeline;
mod program;
mod sizes;

pub use bookmark::{Bookmark, SavedPosition, SavedSelection, SavedStep};
pub use deck::{Deck, Slide};
pub use display::{IrMode, PrintOptions};
pub use dump_log::{DUMP_MARK, LogReader, OpCount, is_log};
pub use encoding::encoding_of;
pub use link::{Link, LinkError};
pub use pasted::{CHUNK_MARKER, chunks, split_command};
pub use pipeline::{PassEntry, default_pipeline, format_pipeline, parse_pipeline};
pub use program::Program;
pub use sizes::{Size, script_size_ranges};
