//! Breaking a long line of code. The page does it itself, since a long listing must know its height without being drawn.

use super::segments::{Marks, segments};
use yew::prelude::*;

/// JetBrains Mono at the size of `--code-size`.
const LETTER_WIDTH: f64 = 7.5;
const FEWEST_COLUMNS: usize = 12;
const HANG: usize = 4;

pub fn columns_in(width: i32) -> usize {
    ((f64::from(width) / LETTER_WIDTH) as usize).max(FEWEST_COLUMNS)
}

#[derive(Debug, Default, PartialEq)]
pub struct Wrapping {
    /// Where each further row starts, in UTF-16 units.
    pub breaks: Vec<u32>,
    /// The indentation of those rows.
    pub hang: usize,
    /// So many of the leading spaces are left out, or a deep nest would leave no room for its text.
    pub outdent: usize,
    /// The columns that are left in the last row.
    pub room: usize,
}

/// A place where a row may start.
#[derive(Clone, Copy)]
struct Stop {
    offset: u32,
    column: usize,
    cost: usize,
}

impl Wrapping {
    pub fn of(text: &str, columns: usize) -> Wrapping {
        let indent = text.len() - text.trim_start_matches(' ').len();
        let outdent = indent.saturating_sub(columns / 3);
        let hang = indent - outdent + HANG.min(columns / 10);
        let room = (columns + outdent).saturating_sub(text.len());
        let mut wrapping = Wrapping { breaks: Vec::new(), hang, outdent, room };
        if text.len() - outdent <= columns {
            return wrapping;
        }
        let mut stops: Vec<Stop> = Vec::new();
        let mut limit = columns + outdent;
        let mut here = Stop { offset: indent as u32, column: indent, cost: 0 };
        let mut depth = 0_usize;
        let mut previous = None;
        for (at, letter) in text[indent..].char_indices() {
            // A break further left than the hang would gain nothing.
            if let Some(cost) = previous.and_then(|previous| cost(previous, &text[indent + at..], depth))
                && here.column > outdent + wrapping.hang
            {
                stops.push(Stop { cost: cost + 9 * depth, ..here });
            }
            let width = if letter < '\u{2e80}' { 1 } else { 2 };
            // A space may hang over the edge.
            while here.column + width > limit && letter != ' ' {
                let best = stops
                    .iter()
                    .rev()
                    .min_by_key(|stop| stop.cost + (limit.saturating_sub(stop.column)) * 40 / columns);
                let best = best.copied().unwrap_or(here);
                wrapping.breaks.push(best.offset);
                limit = best.column + columns - wrapping.hang;
                stops.retain(|stop| stop.offset > best.offset);
            }
            match letter {
                '(' | '[' | '{' | '<' => depth += 1,
                '>' if previous == Some('-') => {}
                ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
                _ => {}
            }
            here.offset += letter.len_utf16() as u32;
            here.column += width;
            previous = Some(letter);
        }
        Wrapping { room: limit.saturating_sub(here.column), ..wrapping }
    }

    pub fn rows(&self) -> usize {
        self.breaks.len() + 1
    }

    /// Plain text, with its breaks.
    pub fn draw(&self, text: &str) -> Html {
        let segments = segments(text, &[], &Marks { breaks: &self.breaks, ..Marks::default() });
        segments.into_iter().map(|it| html! { <>if it.starts_row { {self.row_break()} }{it.text}</> }).collect()
    }

    /// Generated content, so that a copied line is still one line.
    pub fn row_break(&self) -> Html {
        html! { <span class="row-break" data-break={format!("\n{:1$}", "", self.hang)} /> }
    }
}

/// How bad it is to break between a letter and the rest. A clause reads best from its first word on.
fn cost(previous: char, rest: &str, depth: usize) -> Option<usize> {
    const CLAUSES: [&str; 8] = [": ", "-> ", "to ", "ins(", "outs(", "step ", "iter_args(", "loc("];
    match previous {
        ' ' if rest.starts_with(' ') => None,
        ' ' if rest.starts_with("= ") || rest == "{" => Some(30),
        ' ' if CLAUSES.iter().any(|clause| rest.starts_with(clause)) => Some(if depth == 0 { 0 } else { 12 }),
        ' ' if rest.starts_with('{') => Some(2),
        ' ' => Some(9),
        '>' if rest.starts_with('(') => Some(9),
        '(' | '[' | '<' if !rest.starts_with([')', ']']) => Some(22),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str, columns: usize) -> Vec<String> {
        let wrapping = Wrapping::of(text, columns);
        let units: Vec<u16> = text.encode_utf16().collect();
        let edges = [&[wrapping.outdent as u32][..], &wrapping.breaks, &[units.len() as u32]].concat();
        let row = |(index, edge): (usize, &[u32])| {
            let hang = " ".repeat(if index == 0 { 0 } else { wrapping.hang });
            hang + String::from_utf16(&units[edge[0] as usize..edge[1] as usize]).unwrap().trim_end()
        };
        edges.windows(2).enumerate().map(row).collect()
    }

    #[test]
    fn a_line_breaks_before_a_clause_and_hangs() {
        let text = "  linalg.matmul ins(%a, %b : memref<8x8xf64>, memref<8x8xf64>) outs(%c : memref<8x8xf64>)";
        assert_eq!(rows(text, 76), [&text[..62], "      outs(%c : memref<8x8xf64>)"]);
        assert_eq!(rows("%0 = arith.addf %first, %second : tensor<2x3xf64>", 45)[1], "    : tensor<2x3xf64>");
    }

    #[test]
    fn every_row_fits_and_nothing_is_lost() {
        let mut dice = fastrand::Rng::with_seed(1);
        let words = ["%a", " ", " ", ", ", " : ", "(", ")", "<", "…", "😀", "averyveryverylongwordindeed", "    "];
        for _ in 0..500 {
            let text: String = (0..dice.usize(..60)).map(|_| words[dice.usize(..words.len())]).collect();
            let text = " ".repeat(dice.usize(..90)) + &text;
            let columns = dice.usize(FEWEST_COLUMNS..80);
            let rows = rows(&text, columns);
            assert!(rows.iter().all(|row| row.encode_utf16().count() <= columns), "{columns}: {rows:#?}");
            assert_eq!(rows.concat().replace(' ', ""), text.replace(' ', ""));
        }
    }
}
