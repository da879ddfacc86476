//! Parsed Markdown, as its worker sends it to the page. Both binaries include this file.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Node {
    Text(String),
    /// With the name of its tag. It has no attributes.
    Element(String, Vec<Node>),
    NumberedList {
        start: u64,
        items: Vec<Node>,
    },
    Link {
        destination: String,
        label: Vec<Node>,
    },
    CodeBlock {
        /// What follows the opening fence.
        info: String,
        text: String,
    },
}
