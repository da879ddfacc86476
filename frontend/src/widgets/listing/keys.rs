//! What the keys select in a listing.

use toyground_core::playground::{Change, Line, OpId, Selection};

/// The row that `key` leads to from `row`, and what it selects there.
pub fn pick(lines: &[Line], row: Option<usize>, key: &str) -> Option<(usize, Selection)> {
    let mut stops = (0..lines.len()).filter(|&row| starts_op(&lines[row]));
    let row = match key {
        "ArrowDown" => stops.find(|&stop| Some(stop) > row),
        "ArrowUp" => stops.rfind(|&stop| row.is_none_or(|row| stop < row)),
        "Home" => stops.next(),
        "End" => stops.next_back(),
        digit => {
            let mention = lines[row?].values.get(digit.parse::<usize>().ok()?.checked_sub(1)?)?;
            return Some((row?, Selection::Value(mention.value)));
        }
    }?;
    Some((row, Selection::Op(lines[row].op?)))
}

pub fn row_of(lines: &[Line], op: OpId) -> Option<usize> {
    lines.iter().position(|line| starts_op(line) && line.op == Some(op))
}

fn starts_op(line: &Line) -> bool {
    line.op_name.is_some() && line.change != Change::Removed
}
