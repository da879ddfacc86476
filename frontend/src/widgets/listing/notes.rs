//! The notes after the lines of a listing: which line each follows, and where they break into further rows.

use crate::widgets::Wrapping;
use std::collections::HashMap;
use toyground_core::playground::{Change, Line, LineNote, OpId};
use yew::prelude::*;

/// The columns of a note's margin and padding, as in the style sheet.
const FRAME: usize = 2;

/// By the index of their line.
#[derive(Default, PartialEq)]
pub struct Notes(Vec<Vec<LineNote>>);

impl Notes {
    pub fn new(lines: &[Line], notes: &[LineNote]) -> Notes {
        if notes.is_empty() {
            return Notes::default();
        }
        let mut lines_of: HashMap<OpId, Vec<usize>> = notes.iter().map(|note| (note.op, Vec::new())).collect();
        for (index, line) in lines.iter().enumerate() {
            if let Some(own) = line.op.and_then(|op| lines_of.get_mut(&op))
                && !matches!(line.change, Change::Removed | Change::Vacated)
            {
                own.push(index);
            }
        }
        let mut by_line = vec![Vec::new(); lines.len()];
        for note in notes {
            let own = &lines_of[&note.op];
            let mentions = |index: &&usize| lines[**index].values.iter().any(|it| Some(it.value) == note.value);
            if let Some(&index) = own.iter().find(mentions).or(own.first()) {
                by_line[index].push(note.clone());
            }
        }
        Notes(by_line)
    }

    pub fn of_line(&self, index: usize) -> &[LineNote] {
        self.0.get(index).map_or(&[], Vec::as_slice)
    }
}

/// The rows of a line together with its notes.
pub fn rows(wrapping: &Wrapping, notes: &[LineNote], columns: usize) -> usize {
    wrapping.rows() + lay_out(wrapping, notes, columns).filter(|&(_, starts_row)| starts_row).count()
}

pub fn draw(wrapping: &Wrapping, notes: &[LineNote], columns: usize) -> Html {
    let draw = |(note, (width, starts_row)): (&LineNote, (usize, bool))| {
        html! {
            <>
                if starts_row { {wrapping.row_break()} }
                <span class={classes!("line-note", note.is_new.then_some("new"))} title={note.text.clone()}
                    style={format!("max-width: {}ch", width - 1)} data-value={note.value.map(|value| value.0.to_string())}>
                    {&note.text}
                </span>
            </>
        }
    };
    notes.iter().zip(lay_out(wrapping, notes, columns)).map(draw).collect()
}

/// The columns that each note gets, and whether it starts a row. One that is too long for any row is cut off.
fn lay_out(wrapping: &Wrapping, notes: &[LineNote], columns: usize) -> impl Iterator<Item = (usize, bool)> {
    let whole_row = columns - wrapping.hang;
    let mut room = wrapping.room;
    notes.iter().map(move |note| {
        let width = whole_row.min(note.text.chars().count() + FRAME);
        let starts_row = width > room;
        room = if starts_row { whole_row } else { room } - width;
        (width, starts_row)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use toyground_core::playground::{Mention, TextRange, ValueId};

    fn note(value: Option<u32>, text: &str) -> LineNote {
        LineNote { op: OpId(1), value: value.map(ValueId), text: text.into(), is_new: false }
    }

    #[test]
    fn a_note_follows_the_line_of_its_op_that_has_its_value() {
        let line = |op, change, value| {
            let mut line = Line::default();
            (line.op, line.change) = (Some(OpId(op)), change);
            line.values.push(Mention { range: TextRange::default(), value: ValueId(value) });
            line
        };
        let lines =
            [line(1, Change::Removed, 7), line(1, Change::Same, 6), line(2, Change::Same, 7), line(1, Change::Same, 7)];
        let notes = Notes::new(&lines, &[note(Some(7), "argument"), note(None, "op"), note(Some(8), "unnamed")]);
        assert_eq!([0, 1, 2, 3].map(|index| notes.of_line(index).len()), [0, 2, 0, 1]);
    }

    #[test]
    fn notes_that_do_not_fit_take_further_rows() {
        let wrapping = Wrapping::of("%a = arith.constant 1", 30);
        let rows_with =
            |texts: &[&str]| rows(&wrapping, &texts.iter().map(|text| note(None, text)).collect::<Vec<_>>(), 30);
        assert_eq!(rows_with(&["%a = 10"]), 1);
        assert_eq!(rows_with(&["%a = 100", "%b = 2"]), 2);
        assert_eq!(rows_with(&[&"long ".repeat(40), "%b = 2"]), 3);
    }
}
