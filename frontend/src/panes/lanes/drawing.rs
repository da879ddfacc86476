//! The picture, in SVG. Each kind of lane has its own line and its own mark, as well as its own colour.

use super::geometry::{CELL_HEIGHT, CELL_WIDTH, Geometry, Point, detail_lines};
use crate::state::WatchLanes;
use toyground_core::playground::{Caption, LaneKind, LanePicture, LaneView, MemrefSlice, Phase};
use yew::prelude::*;

const MOST_ZOOM: f64 = 2.8;
/// Below this, the picture scrolls.
const LEAST_ZOOM: f64 = 0.62;
const ARROW_HEAD: f64 = 7.0;

pub fn drawing(picture: &LanePicture, watch: &Callback<WatchLanes>) -> Html {
    let at = Geometry::of(picture);
    let lanes = || picture.lanes.iter().enumerate();
    let style = format!("max-width: {:.0}px; min-width: {:.0}px", at.width * MOST_ZOOM, at.width * LEAST_ZOOM);
    let class =
        classes!("lane-picture", picture.is_write.then_some("writes"), (picture.step > 0).then_some("stepping"));
    html! {
        <svg {class} {style} viewBox={format!("0 0 {} {}", at.width, at.height)}>
            {caption(if picture.is_on_tensor { "tensor" } else { "memref" }, &picture.memref, at.captions, at.slices[0].y)}
            if let Some((temporary, top)) = picture.temporary.as_ref().zip(at.temporary_top) {
                {caption("temporary", temporary, at.captions, top)}
            }
            {caption("vector", &picture.vector, at.captions, at.vector_top)}
            for (index, slice) in picture.slices.iter().enumerate() { {grid(index, slice, &at)} }
            if let Some(corner) = at.padding {
                <g class="padding">{cell_box(corner)}{label("padding", corner.moved(CELL_WIDTH / 2.0, -6.0))}</g>
            }
            for (_, lane) in lanes().filter(|(_, lane)| lane.kind != LaneKind::Broadcast || lane.copy == Phase::AtWork) {
                <g class={classes!(kind_class(lane.kind), phase_class(lane.copy))}>{marked_box(at.cell(lane.cell), lane.kind)}</g>
            }
            for (index, lane) in lanes() { {lane_with_arrows(index, lane, picture, &at, watch)} }
            // Numbers come last, so that no arrow strikes them out.
            for (index, slice) in picture.slices.iter().enumerate() {
                for (place, text) in cells(index, slice) { {number(text, at.cell(place))} }
            }
            if let Some(corner) = at.padding { {number(picture.padding.as_deref(), corner)} }
        </svg>
    }
}

pub fn legend(picture: &LanePicture) -> Html {
    let kinds = [
        (LaneKind::Copied, "copied"),
        (LaneKind::Broadcast, "broadcast"),
        (LaneKind::Padded, if picture.is_write { "out of bounds" } else { "padded: out of bounds" }),
        (LaneKind::Masked, "masked"),
    ];
    let middle = CELL_HEIGHT / 2.0;
    let corner = Point { x: 46.0, y: 0.0 };
    html! {
        <ul class={classes!("lane-legend", picture.is_write.then_some("writes"))} aria-label="Legend">
            for (kind, name) in kinds.into_iter().filter(|(kind, _)| !picture.is_write || *kind != LaneKind::Broadcast) {
                <li>
                    <svg class={kind_class(kind)} viewBox="0 -1 88 32" aria-hidden="true">
                        {line(format!("M0 {middle}H42"), kind)}{marked_box(corner, kind)}
                    </svg>
                    {name}
                </li>
            }
        </ul>
    }
}

fn cells(index: usize, slice: &MemrefSlice) -> impl Iterator<Item = ([usize; 3], Option<&str>)> {
    slice.cells.iter().enumerate().flat_map(move |(row, cells)| {
        cells.iter().enumerate().map(move |(column, text)| ([index, row, column], text.as_deref()))
    })
}

fn grid(index: usize, slice: &MemrefSlice, at: &Geometry) -> Html {
    let title = at.slices[index].moved(slice.columns.len() as f64 * CELL_WIDTH / 2.0, -21.0);
    html! {
        <g>
            <text class="index" x={title.x.to_string()} y={title.y.to_string()} font-size="10.5">{&slice.label}</text>
            for (column, text) in slice.columns.iter().enumerate() {
                {label(text, at.cell([index, 0, column]).moved(CELL_WIDTH / 2.0, -6.0))}
            }
            for (row, text) in slice.rows.iter().enumerate() { {label(text, at.cell([index, row, 0]).moved(-11.0, 19.0))} }
            for (place, text) in cells(index, slice) {
                <g class={if text.is_some() { "inside" } else { "outside" }}>{cell_box(at.cell(place))}</g>
            }
        </g>
    }
}

fn lane_with_arrows(
    index: usize,
    lane: &LaneView,
    picture: &LanePicture,
    at: &Geometry,
    watch: &Callback<WatchLanes>,
) -> Html {
    let in_vector = at.in_vector(index);
    let in_temporary = at.in_temporary(index);
    let top = |corner: Point| corner.moved(CELL_WIDTH / 2.0, -1.0);
    let bottom = |corner: Point| corner.moved(CELL_WIDTH / 2.0, CELL_HEIGHT - 3.0);
    let first_stop = top(in_temporary.unwrap_or(in_vector));
    let copy = match at.far_end(lane) {
        Some(corner) => arrow(bottom(corner), first_stop, picture.is_write, lane.kind),
        None => dead_end(first_stop, lane.kind),
    };
    let held = |corner, text: &Option<String>| {
        html! { <g class={text.is_none().then_some("empty")}>{marked_box(corner, lane.kind)}{number(text.as_deref(), corner)}</g> }
    };
    let step = lane.step;
    let name = lane.index.iter().map(i64::to_string).collect::<Vec<_>>().join(",");
    let sentence = lane.sentence.replace('`', "");
    html! {
        <g class={classes!("lane", kind_class(lane.kind))} role="img" aria-label={sentence.clone()}
            onclick={watch.reform(move |_| WatchLanes::Seek(step))}>
            <g class={phase_class(lane.copy)}>
                {copy}
                if let Some(corner) = in_temporary {
                    <g class="in-temporary">{held(corner, &lane.temporary_value)}</g>
                }
            </g>
            <g class={phase_class(if in_temporary.is_some() { lane.vector_access } else { lane.copy })}>
                if let Some(corner) = in_temporary {
                    {arrow(bottom(corner).moved(0.0, 4.0), top(in_vector), picture.is_write, LaneKind::Copied)}
                }
                <g class="in-vector">{held(in_vector, &lane.value)}</g>
            </g>
            {label(&name, in_vector.moved(CELL_WIDTH / 2.0, CELL_HEIGHT + 14.0))}
        </g>
    }
}

/// It leaves and arrives upright.
fn arrow(upper: Point, lower: Point, points_up: bool, kind: LaneKind) -> Html {
    let (tail, tip, back) = if points_up { (lower, upper, ARROW_HEAD) } else { (upper, lower, -ARROW_HEAD) };
    let neck = tip.moved(0.0, back);
    let middle = (tail.y + tip.y) / 2.0;
    let curve = format!("M{} {}C{0} {middle} {2} {middle} {2} {3}", tail.x, tail.y, neck.x, neck.y);
    html! {
        <g class={classes!("arrow", kind_class(kind))}>
            {line(curve, kind)}
            <circle class="head" cx={tail.x.to_string()} cy={tail.y.to_string()} r="2.2" />
            <path class="head" d={format!("M{} {}l-3.6 {back}h7.2Z", tip.x, tip.y)} />
        </g>
    }
}

/// The way of a lane that is not written stops at a bar.
fn dead_end(from: Point, kind: LaneKind) -> Html {
    html! {
        <g class="arrow">
            {line(format!("M{} {}v-26", from.x, from.y), kind)}
            <path class="head" d={format!("M{} {}h14v-2.5h-14Z", from.x - 7.0, from.y - 26.0)} />
        </g>
    }
}

/// A broadcast's line is double.
fn line(path: String, kind: LaneKind) -> Html {
    html! {
        <>
            <path class={classes!("way", kind_class(kind))} d={path.clone()} />
            if kind == LaneKind::Broadcast { <path class="way-core" d={path} /> }
        </>
    }
}

fn marked_box(corner: Point, kind: LaneKind) -> Html {
    let mark = match kind {
        LaneKind::Copied => "",
        LaneKind::Broadcast => "M3 3H37V27H3Z",
        LaneKind::Padded => "M0 10 10 0M0 20 20 0M0 30 30 0M10 30 40 0M20 30 40 10M30 30 40 20",
        LaneKind::Masked => "M0 0 40 30M40 0 0 30",
    };
    html! {
        <g class="marked">
            {cell_box(corner)}
            <path class="mark" d={mark} transform={format!("translate({} {})", corner.x, corner.y)} />
        </g>
    }
}

fn cell_box(Point { x, y }: Point) -> Html {
    html! { <rect x={x.to_string()} y={y.to_string()} width={CELL_WIDTH.to_string()} height={CELL_HEIGHT.to_string()} /> }
}

/// A long number is set smaller, so that it stays in its cell.
fn number(text: Option<&str>, corner: Point) -> Option<Html> {
    let text = text?.to_owned();
    let Point { x, y } = corner.moved(CELL_WIDTH / 2.0, CELL_HEIGHT / 2.0);
    let size = (60.0 / text.len() as f64).min(13.0);
    Some(
        html! { <text class="value" x={x.to_string()} y={y.to_string()} font-size={format!("{size:.1}")}>{text}</text> },
    )
}

fn label(text: &str, Point { x, y }: Point) -> Html {
    let size = (64.0 / text.len().max(1) as f64).min(10.0);
    html! { <text class="index" x={x.to_string()} y={y.to_string()} font-size={format!("{size:.1}")}>{text.to_owned()}</text> }
}

fn caption(role: &'static str, caption: &Caption, right: f64, top: f64) -> Html {
    html! {
        <g class="tier" transform={format!("translate({right} {top})")}>
            <text class="role" y="-4">{role}</text>
            <text class="name" y="12">{&caption.name}</text>
            for (line, text) in detail_lines(&caption.detail).enumerate() {
                <text class="detail" y={(27 + 14 * line).to_string()}>{text.to_owned()}</text>
            }
        </g>
    }
}

fn kind_class(kind: LaneKind) -> &'static str {
    match kind {
        LaneKind::Copied => "copied",
        LaneKind::Broadcast => "broadcast",
        LaneKind::Padded => "padded",
        LaneKind::Masked => "masked",
    }
}

fn phase_class(phase: Phase) -> &'static str {
    match phase {
        Phase::Waiting => "waiting",
        Phase::AtWork => "at-work",
        Phase::Done => "passed",
    }
}
