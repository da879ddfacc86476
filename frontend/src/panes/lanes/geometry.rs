//! Where everything lies. The memref is at the top, the vector at the bottom, and each tier has its caption to its left.

use toyground_core::playground::{LanePicture, LaneView};

pub const CELL_WIDTH: f64 = 40.0;
pub const CELL_HEIGHT: f64 = 30.0;
/// The width of one character of a caption's second line.
const CHARACTER: f64 = 6.3;
const ROW_LABELS: f64 = 26.0;
const COLUMN_LABELS: f64 = 34.0;
const BETWEEN_VECTOR_ROWS: f64 = 10.0;
const BESIDE_PADDING: f64 = 34.0;
const MARGIN: f64 = 14.0;

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn moved(self, right: f64, down: f64) -> Point {
        Point { x: self.x + right, y: self.y + down }
    }
}

/// Each point is the top left corner of a cell.
pub struct Geometry {
    pub width: f64,
    pub height: f64,
    /// Where the captions end.
    pub captions: f64,
    pub slices: Vec<Point>,
    pub padding: Option<Point>,
    pub temporary_top: Option<f64>,
    pub vector_top: f64,
    lane_lefts: Vec<f64>,
}

impl Geometry {
    pub fn of(picture: &LanePicture) -> Geometry {
        let captions = [Some(&picture.memref), picture.temporary.as_ref(), Some(&picture.vector)].into_iter().flatten();
        let lines = captions
            .flat_map(|caption| detail_lines(&caption.detail).map(str::len).chain([caption.name.len() * 4 / 3]));
        let captions = lines.max().unwrap_or(0) as f64 * CHARACTER + MARGIN;

        let (rows, columns) = picture.slices.first().map_or((0, 0), |slice| (slice.rows.len(), slice.columns.len()));
        let slice_width = ROW_LABELS + columns as f64 * CELL_WIDTH;
        let slice_height = rows as f64 * CELL_HEIGHT;
        let grids_width = picture.slices.len() as f64 * slice_width - ROW_LABELS;
        let has_padding = picture.padding.is_some() && picture.lanes.iter().any(|lane| !lane.kind.touches_memory());
        let top_width = grids_width + if has_padding { BESIDE_PADDING + CELL_WIDTH } else { 0.0 };

        let mut lane_lefts = vec![0.0];
        for lane in picture.lanes.iter().skip(1) {
            let gap = if lane.index.last() == Some(&0) { BETWEEN_VECTOR_ROWS } else { 0.0 };
            lane_lefts.push(lane_lefts[lane_lefts.len() - 1] + CELL_WIDTH + gap);
        }
        let lanes_width = lane_lefts[lane_lefts.len() - 1] + CELL_WIDTH;

        let left = captions + ROW_LABELS;
        let room = top_width.max(lanes_width);
        let first = Point { x: left + (room - top_width) / 2.0, y: COLUMN_LABELS };
        let first_stop = COLUMN_LABELS + slice_height + if picture.temporary.is_some() { 84.0 } else { 110.0 };
        let temporary_top = picture.temporary.as_ref().map(|_| first_stop);
        let vector_top = temporary_top.map_or(first_stop, |top| top + CELL_HEIGHT + 44.0);
        Geometry {
            width: left + room + MARGIN,
            height: vector_top + CELL_HEIGHT + 26.0,
            captions,
            slices: (0..picture.slices.len()).map(|slice| first.moved(slice as f64 * slice_width, 0.0)).collect(),
            padding: has_padding.then(|| first.moved(top_width - CELL_WIDTH, slice_height - CELL_HEIGHT)),
            temporary_top,
            vector_top,
            lane_lefts: lane_lefts.into_iter().map(|x| x + left + (room - lanes_width) / 2.0).collect(),
        }
    }

    pub fn cell(&self, [slice, row, column]: [usize; 3]) -> Point {
        self.slices[slice].moved(column as f64 * CELL_WIDTH, row as f64 * CELL_HEIGHT)
    }

    pub fn in_vector(&self, lane: usize) -> Point {
        Point { x: self.lane_lefts[lane], y: self.vector_top }
    }

    pub fn in_temporary(&self, lane: usize) -> Option<Point> {
        Some(Point { x: self.lane_lefts[lane], y: self.temporary_top? })
    }

    /// Where a lane's arrow ends in the memref's tier. A lane that is not written has no such end.
    pub fn far_end(&self, lane: &LaneView) -> Option<Point> {
        if lane.kind.touches_memory() { Some(self.cell(lane.cell)) } else { self.padding }
    }
}

/// A caption's detail is broken before each phrase that follows a comma.
pub fn detail_lines(detail: &str) -> impl Iterator<Item = &str> {
    detail.splitn(2, ", ")
}
