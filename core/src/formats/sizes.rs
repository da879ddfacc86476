//! The sizes of a schedule: the numbers that a sweep varies, and that the editor nudges.

use crate::passes::transform;
use std::ops::Range;

use super::Program;
use crate::source::{Span, TextRange, Utf16Index};
use crate::text::lexer::{TokenKind, token_at};
use crate::text::script::script_start;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Size {
    /// As `tile_sizes[1], line 12` or `tile-sizes[0], pass 3`.
    pub name: String,
    pub value: u32,
    place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Place {
    Script(Span),
    /// The bytes of one option's value.
    Pipeline {
        pass: usize,
        option: usize,
        bytes: Range<usize>,
    },
}

impl Size {
    pub const MOST: u32 = 1 << 20;

    /// In a script, a size of 0 makes no loop, and so changes the number of the op's results.
    pub fn least(&self) -> u32 {
        matches!(self.place, Place::Script(_)).into()
    }
}

/// Where the sizes of the script in this file stand. The text need not compile.
pub fn script_size_ranges(text: &str) -> Vec<TextRange> {
    let index = Utf16Index::new(text);
    let range =
        |size: Size| if let Place::Script(span) = size.place { Some(TextRange::of(span, &index)) } else { None };
    script_sizes(text).into_iter().filter_map(range).collect()
}

/// Those other than 0 in `tile_sizes [4, 8]`, `num_threads [2]` and `factor = 2`.
fn script_sizes(text: &str) -> Vec<Size> {
    let mut sizes = Vec::new();
    // A script may also stand in its program's own module.
    let Some(mut position) = script_start(text).or_else(|| text.find("transform.named_sequence")) else { return sizes };
    // The line of the offset `counted`.
    let (mut line, mut counted) = (1, 0);
    // The keyword whose sizes are being read.
    let mut keyword = None;
    let mut depth = 0;
    let mut index = 0;
    loop {
        let token = token_at(text, position);
        let written = &text[token.span.range()];
        position = token.span.end as usize;
        match (token.kind, written) {
            (TokenKind::End, _) => return sizes,
            (TokenKind::Word, "tile_sizes" | "num_threads" | "factor") => {
                (keyword, depth, index) = (Some(written), 0, 0)
            }
            (TokenKind::Comment, _) | (_, "=") => {}
            (_, "[") => depth += 1,
            (_, "]") if depth > 1 => depth -= 1,
            (_, ",") if depth > 0 => index += 1,
            (TokenKind::Value | TokenKind::Hash, _) if depth > 0 => {}
            (TokenKind::Integer, _) => {
                if let (Some(keyword), Ok(value @ 1..)) = (keyword, written.parse()) {
                    line += text[counted..position].matches('\n').count();
                    counted = position;
                    let subscript = if depth > 0 { format!("[{index}]") } else { String::new() };
                    let name = format!("{keyword}{subscript}, line {line}");
                    sizes.push(Size { name, value, place: Place::Script(token.span) });
                }
                keyword = keyword.filter(|_| depth > 0);
            }
            _ => keyword = None,
        }
    }
}

impl Program {
    /// Those of its script if that runs, and then the tile sizes of the passes that are switched on.
    pub fn sizes(&self) -> Vec<Size> {
        let runs_script = self.passes.iter().any(|entry| entry.enabled && entry.name == transform::INTERPRETER.name);
        let mut sizes = if runs_script { script_sizes(&self.source) } else { Vec::new() };
        for (pass, entry) in self.passes.iter().enumerate().filter(|(_, entry)| entry.enabled) {
            let options = entry.options.iter().enumerate();
            for (option, (key, list)) in options.filter(|(_, (key, _))| key == "tile-sizes" || key == "tile-size") {
                let mut start = 0;
                for (index, written) in list.split(',').enumerate() {
                    let place = Place::Pipeline { pass, option, bytes: start..start + written.len() };
                    let name = format!("{key}[{index}], pass {}", pass + 1);
                    sizes.extend(written.parse().ok().map(|value| Size { name, value, place }));
                    start += written.len() + 1;
                }
            }
        }
        sizes
    }

    /// Each pair is a place in [`Program::sizes`] and its new value. One that the size cannot take is left out.
    pub fn with_sizes(&self, values: &[(usize, u32)]) -> Program {
        let mut program = self.clone();
        // From the back, so that the places of the others hold.
        for (index, size) in self.sizes().into_iter().enumerate().rev() {
            let Some((_, value)) = values.iter().find(|&&(at, value)| at == index && value >= size.least()) else {
                continue;
            };
            let (text, bytes) = match size.place {
                Place::Script(span) => (&mut program.source, span.range()),
                Place::Pipeline { pass, option, bytes } => (&mut program.passes[pass].options[option].1, bytes),
            };
            text.replace_range(bytes, &value.to_string());
        }
        program
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{format_pipeline, parse_pipeline};
    use crate::source::Language;

    const SOURCE: &str = "def main() { var factor = 3; } # é
module attributes {transform.with_named_sequence} {
  // tile_sizes [9]
  %a, %b:2 = tile %op tile_sizes [4, 0, %n#1, [8]] interchange = [1, 0]
  forall %a num_threads [2] unroll %b#1 {factor = 5, other = 6}
  tile_sizes [-1] tile_sizes [7, ";

    fn program() -> Program {
        Program::new(
            SOURCE,
            Language::Toy,
            parse_pipeline("transform-interpreter,linalg-tile{tile-sizes=0,16 interchange=1,0}").unwrap(),
        )
    }

    #[test]
    fn sizes_are_found_in_the_script_and_in_the_pipeline() {
        let found: Vec<_> = program().sizes().iter().map(|size| format!("{}: {}", size.name, size.value)).collect();
        let expected = [
            "tile_sizes[0], line 4: 4",
            "tile_sizes[3], line 4: 8",
            "num_threads[0], line 5: 2",
            "factor, line 5: 5",
            "tile_sizes[0], line 6: 7",
            "tile-sizes[0], pass 2: 0",
            "tile-sizes[1], pass 2: 16",
        ];
        assert_eq!(found, expected);
        assert_eq!(script_size_ranges(SOURCE)[0].from as usize, SOURCE.find("4, 0").unwrap() - 1, "é is one unit");
    }

    #[test]
    fn only_the_sizes_change_and_none_in_a_script_to_zero() {
        let changed = program().with_sizes(&[(0, 128), (1, 16), (2, 0), (5, 32), (6, 0), (99, 1)]);
        assert_eq!(changed.source, SOURCE.replace("[4, 0, %n#1, [8]]", "[128, 0, %n#1, [16]]"));
        assert_eq!(
            format_pipeline(&changed.passes),
            "transform-interpreter,linalg-tile{tile-sizes=32,0 interchange=1,0}"
        );
    }
}
