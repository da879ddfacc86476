//! Small parts that several panes use.

mod field;
mod icon;
mod lines;
mod listing;
mod listing_keys;
mod listing_row;
mod notices;
mod popover;
mod rows;
mod segments;
mod text;
mod tooltip;

pub use field::Field;
pub use icon::{Icon, icon_button};
pub use lines::Lines;
pub use listing::{Highlights, Listing};
pub use notices::Notices;
pub use popover::{Popover, use_returning_focus};
pub use rows::{reveal_rows, use_visible_rows};
pub use text::{code, code_in, counted, grouped, prose, toggle};
pub use tooltip::OpTooltip;
