//! Small parts that several panes use.

mod field;
mod icon;

mod listing;

mod notices;
mod popover;
mod rows;
mod segments;
mod size;
mod text;
mod tooltip;
mod wrap;

pub use field::Field;
pub use icon::{Icon, icon_button};
pub use listing::{Highlights, Lines, Listing, part_class, parts_of};
pub use notices::Notices;
pub use popover::{Popover, use_returning_focus};
pub use rows::{Rows, use_visible_rows};
pub use size::use_size;
pub use text::{code, code_in, counted, grouped, prose, tablegen_code, toggle};
pub use tooltip::OpTooltip;
pub use wrap::{Wrapping, columns_in};
