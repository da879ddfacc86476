//! An edge's route as the data of an SVG path.

use super::Point;
use std::fmt::Write;

/// A path can morph only into one with as many curves, so each is padded to a multiple of this.
const CURVES: usize = 6;
/// How far a line goes on as it turns round.
const TURN: i32 = 8;

/// Its two handles, and its end.
type Curve = [(i32, i32); 3];

pub fn edge_path(route: &[Point]) -> String {
    let Some(&start) = route.first() else { return String::new() };
    let curves = curves(route);
    let padding = std::iter::repeat_n([(start.x, start.y); 3], curves.len().next_multiple_of(CURVES) - curves.len());
    let mut text = format!("M{} {}", start.x, start.y);
    for [a, b, end] in padding.chain(curves) {
        let _ = write!(text, "C{} {} {} {} {} {}", a.0, a.1, b.0, b.1, end.0, end.1);
    }
    text
}

fn curves(route: &[Point]) -> Vec<Curve> {
    let mut curves = Vec::new();
    let mut heading = 1;
    for (from, to) in route.iter().zip(&route[1..]).filter(|(from, to)| from != to) {
        if from.y == to.y {
            let y = from.y + heading * TURN;
            let corner = ((to.x - from.x) / 2).clamp(-TURN, TURN);
            let [left, right] = [from.x + corner, to.x - corner];
            curves.push([(from.x, y), (from.x, y), (left, y)]);
            curves.push([(left, y), (right, y), (right, y)]);
            curves.push([(to.x, y), (to.x, y), (to.x, to.y)]);
            heading = -heading;
        } else {
            // Long handles round the corners, and keep the curve within the gap between two rows.
            let handle = (to.y - from.y) * 7 / 10;
            curves.push([(from.x, from.y + handle), (to.x, to.y - handle), (to.x, to.y)]);
            heading = (to.y - from.y).signum();
        }
    }
    curves
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_routes_have_equally_many_curves_and_keep_their_ends() {
        let route = [(0, 0), (0, 10), (40, 30), (40, 50)].map(|(x, y)| Point { x, y });
        let (short, long) = (edge_path(&route[..2]), edge_path(&route));
        assert_eq!(short.matches('C').count(), long.matches('C').count());
        assert!(long.starts_with("M0 0C") && long.ends_with("C0 24 40 16 40 30C40 44 40 36 40 50"), "{long}");
    }

    #[test]
    fn a_line_turns_below_the_bottom_and_above_the_top() {
        let route = [(0, 0), (0, 100), (40, 100), (40, 0), (80, 0), (80, 20)].map(|(x, y)| Point { x, y });
        let heights: Vec<i32> = curves(&route).iter().map(|curve| curve[2].1).collect();
        assert_eq!(heights, [100, 108, 108, 100, 0, -8, -8, 0, 20]);
    }
}
