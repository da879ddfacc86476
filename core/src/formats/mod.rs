//! What users store and pass around: pipelines, links, slides, lessons and tables of answers. Whatever a release wrote must keep opening.

mod answers;
mod bookmark;
mod course;
mod deck;
mod display;
pub(crate) mod dump_log;
mod encoding;
mod glossary;
pub(crate) mod lesson;
mod link;
pub(crate) mod pasted;
pub(crate) mod pipeline;
mod program;
mod sizes;

pub(crate) use answers::write_table;
pub use answers::{Answer, BYTE_ORDER_MARK, read_answers};
pub use bookmark::{Bookmark, SavedPosition, SavedSelection, SavedStep};
pub use course::{Course, CoursePart};
pub use deck::{Deck, Slide};
pub use display::{IrMode, PrintOptions};
pub use dump_log::{DUMP_MARK, LogReader, OpCount, is_log};
pub use encoding::encoding_of;
pub use glossary::{Glossary, Term};
pub use lesson::{Cue, Goal, Lesson, LessonLink, Listing, Mistake, Pane, Role, View};
pub use link::{Link, LinkError};
pub use pasted::{CHUNK_MARKER, chunks, split_command};
pub use pipeline::{PassEntry, default_pipeline, format_pipeline, parse_pipeline};
pub use program::Program;
pub use sizes::{Size, script_size_ranges};
