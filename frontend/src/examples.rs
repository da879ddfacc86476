//! The programs in the menu. Their text is in `frontend/examples/`.

use crate::state::{Document, Origin};
use toyground_core::playground::{Language, Program, default_pipeline, parse_pipeline};

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    file: &'static str,
    source: &'static str,
    /// With `None`, the language's default pipeline.
    passes: Option<&'static str>,
}

macro_rules! example {
    ($file:literal, $title:literal, $summary:literal, $passes:expr) => {
        Example {
            title: $title,
            summary: $summary,
            file: $file,
            source: include_str!(concat!("../examples/", $file)),
            passes: $passes,
        }
    };
}

pub const EXAMPLES: &[Example] = &[
    example!("transposes.toy", "Two transposes cancel", "A pattern fires, and dead code goes", None),
    example!("first-loops.toy", "From a sum to loops", "The shortest way down the whole pipeline", None),
    example!("reshapes.toy", "Reshapes fold away", "Three patterns, one constant", Some("canonicalize,toy-to-affine")),
    example!("shapes.toy", "One function, two shapes", "Inlining, casts and shape inference", None),
    example!("duplicates.toy", "The same work twice", "CSE merges what inlining brings together", None),
    example!("dead-code.toy", "Work that nobody needs", "A chain of dead ops falls, last one first", None),
    example!("why-not.toy", "A pattern that cannot fire", "Ask why not, then mend the program", None),
    example!("structs.toy", "Structs leave no trace", "Accesses fold into constants", None),
    example!("cube.toy", "Three dimensions", "A deeper loop nest, and indices reversed", None),
    example!("folding.mlir", "Folding arithmetic", "Constants, identities and a call", Some("inline,canonicalize,cse")),
    example!("doubling.mlir", "Loops by hand", "Buffers, loads and block arguments", Some("canonicalize,cse")),
];

pub fn first(language: Language) -> Document {
    EXAMPLES.iter().find(|example| example.language() == language).map(Example::open).unwrap_or_default()
}

impl Example {
    pub fn language(&self) -> Language {
        if self.file.ends_with(".mlir") { Language::Mlir } else { Language::Toy }
    }

    pub fn open(&self) -> Document {
        let language = self.language();
        let passes =
            self.passes.map_or_else(|| default_pipeline(language), |text| parse_pipeline(text).unwrap_or_default());
        Document::new(self.title, Program { source: self.source.into(), language, passes }, Origin::Provided)
    }
}
