//! Laying out one frame, whose children already have their shapes.
//!
//! Coordinates count from the frame's top and from its axis, the vertical on which its rows are centred. Row 0 holds
//! the title, and an empty last row stands for the bottom border.

use super::Role;
use super::gaps::{self, Gap};
use super::hops::{End, Hop, Net};
use super::lanes::{self, Side, Span};
use super::ports::{self, Claim};
use super::{Item, Point, Rect, rows};
use rustc_hash::FxHashMap;

pub const PADDING: i32 = 10;

/// An item as its frame sees it.
pub struct Shape {
    pub left: i32,
    pub right: i32,
    pub height: i32,
    /// Where each net that goes on inside crosses the border.
    pub gates: FxHashMap<Net, i32>,
}

impl Shape {
    pub fn of_node(item: &Item) -> Shape {
        let left = -item.width / 2;
        Shape { left, right: left + item.width, height: item.height, gates: FxHashMap::default() }
    }

    pub fn width(&self) -> i32 {
        self.right - self.left
    }

    pub fn at(&self, origin: Point) -> Rect {
        Rect { x: origin.x + self.left, y: origin.y, width: self.width(), height: self.height }
    }
}

/// Where a frame's children are, and the points that each hop passes, in order.
pub struct Plan {
    pub origins: Vec<(usize, Point)>,
    pub waypoints: Vec<(Hop, Point)>,
}

pub fn arrange(
    frame: &Item,
    children: &[usize],
    hops: &[Hop],
    items: &[Item],
    shapes: &[Shape],
    row_width: i32,
) -> (Shape, Plan) {
    let mut rows = rows::fill(children, hops, items, shapes, row_width);
    let axes = rows::spread(&rows, hops, items, shapes);
    rows.insert(0, Vec::new());
    rows.push(Vec::new());
    let row_of = rows.iter().enumerate().flat_map(|(at, row)| row.iter().map(move |&child| (child, at))).collect();
    let grid = Grid { frame, items, shapes, rows, row_of, axes };

    let mut spans: Vec<Span> = hops.iter().map(|hop| grid.span(hop)).collect();
    let (left, right, lanes) = grid.place_lanes(&spans);
    let lane_of = |span: &Span| span.passed_rows().map(|_| lanes[&span.net]);
    grid.spread_ports(hops, &mut spans, lane_of);
    ports::straighten(hops, &mut spans);
    let gaps = gaps::plan(spans.iter().flat_map(|span| span.ramps(lane_of(span))).flatten(), grid.rows.len());
    let bands = grid.bands(&gaps);

    let top_of = |child: usize| {
        let (top, bottom) = bands[grid.row_of[&child]];
        let is_beside_frame = grid.rows[grid.row_of[&child]].iter().any(|&other| items[other].role == Role::Frame);
        if is_beside_frame { top } else { (top + bottom - shapes[child].height) / 2 }
    };
    let mut waypoints = Vec::new();
    let mut gates = FxHashMap::default();
    for (hop, span) in hops.iter().zip(&spans) {
        let mut pass = |x: i32, y: i32| waypoints.push((*hop, Point { x, y }));
        if let Some((child, x)) = hop.upper.child().zip(span.top_x) {
            pass(x, top_of(child) + shapes[child].height);
        }
        for ramp in span.ramps(lane_of(span)).into_iter().flatten() {
            let (above, below) = gaps[ramp.gap].insets(&ramp);
            pass(ramp.top, bands[ramp.gap].1 + above);
            pass(ramp.bottom, bands[ramp.gap + 1].0 - below);
        }
        if let Some((child, x)) = hop.lower.child().zip(span.bottom_x) {
            pass(x, top_of(child));
        }
        if hop.upper == End::Outside || hop.lower == End::Outside {
            gates.insert(hop.net, lanes[&hop.net]);
        }
    }
    let origins = children.iter().map(|&child| (child, Point { x: grid.axes[&child], y: top_of(child) })).collect();
    let height = bands.last().map_or(0, |&(_, bottom)| bottom);
    (Shape { left, right, height, gates }, Plan { origins, waypoints })
}

/// The children, once each has a row and an x.
struct Grid<'a> {
    frame: &'a Item,
    items: &'a [Item],
    shapes: &'a [Shape],
    rows: Vec<rows::Row>,
    row_of: FxHashMap<usize, usize>,
    axes: FxHashMap<usize, i32>,
}

impl Grid<'_> {
    fn span(&self, hop: &Hop) -> Span {
        let x = |end: End, at_top: bool| match end {
            // From above, a frame is met at its title. For a node, this is its middle.
            End::At(child) if at_top => Some(self.axes[&child] + self.shapes[child].left + self.items[child].width / 2),
            End::At(child) => Some(self.axes[&child]),
            End::Inside(child) => Some(self.axes[&child] + self.shapes[child].gates[&hop.net]),
            End::Outside => None,
        };
        Span {
            net: hop.net,
            top_row: hop.upper.child().map_or(0, |child| self.row_of[&child]),
            top_x: x(hop.upper, false),
            bottom_row: hop.lower.child().map_or(self.rows.len() - 1, |child| self.row_of[&child]),
            bottom_x: x(hop.lower, true),
            goes_on: matches!(hop.lower, End::Inside(_)),
        }
    }

    /// The frame's left and right borders, and the x of each lane.
    fn place_lanes(&self, spans: &[Span]) -> (i32, i32, FxHashMap<Net, i32>) {
        let reach = |of_child: &dyn Fn(usize) -> i32| -> Vec<i32> {
            self.rows.iter().map(|row| row.iter().map(|&child| of_child(child)).fold(0, i32::max)).collect()
        };
        let is_column = self.frame.role == Role::Column;
        let mut lanes = lanes::choose_sides(spans, self.rows.len(), is_column);
        let left_reach = reach(&|child| -(self.axes[&child] + self.shapes[child].left));
        let left = -(lanes::place(&mut lanes, Side::Left, &left_reach, is_column) + PADDING).max(self.frame.width / 2);
        let mut right_reach = reach(&|child| self.axes[&child] + self.shapes[child].right);
        right_reach[0] = (left + self.frame.width - PADDING / 2).max(0);
        let right = lanes::place(&mut lanes, Side::Right, &right_reach, is_column) + PADDING;
        (left, right, lanes.iter().map(|lane| (lane.net, lane.x)).collect())
    }

    /// A net leaves an item at one point, while each link has its own point of arrival.
    fn spread_ports(&self, hops: &[Hop], spans: &mut [Span], lane_of: impl Fn(&Span) -> Option<i32>) {
        let width = |item: usize| self.items[item].width;
        let leaving = hops.iter().zip(&*spans).enumerate().filter_map(|(index, (hop, span))| {
            let End::At(item) = hop.upper else { return None };
            Some(Claim { hop: index, item, line: hop.net, toward: lane_of(span).or(span.bottom_x)? })
        });
        let offsets = ports::spread(leaving, hops.len(), width);
        for (span, offset) in spans.iter_mut().zip(offsets) {
            span.top_x = span.top_x.map(|x| x + offset);
        }

        let arriving = hops.iter().zip(&*spans).enumerate().filter_map(|(index, (hop, span))| {
            let End::At(item) = hop.lower else { return None };
            Some(Claim { hop: index, item, line: index, toward: lane_of(span).or(span.top_x)? })
        });
        let offsets = ports::spread(arriving, hops.len(), width);
        for (span, offset) in spans.iter_mut().zip(offsets) {
            span.bottom_x = span.bottom_x.map(|x| x + offset);
        }
    }

    /// The top and bottom of each row.
    fn bands(&self, gaps: &[Gap]) -> Vec<(i32, i32)> {
        let mut top = 0;
        let band = |(at, row): (usize, &rows::Row)| {
            let tallest = row.iter().map(|&child| self.shapes[child].height).max().unwrap_or(0);
            let band = (top, top + if at == 0 { self.frame.height } else { tallest });
            top = band.1 + gaps[at].height(at == 0);
            band
        };
        self.rows.iter().enumerate().map(band).collect()
    }
}
