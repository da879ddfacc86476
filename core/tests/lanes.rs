//! The Lanes view, against lanes that are worked out apart from it.

mod compiling;

use LaneKind::*;
use toyground_core::playground::*;

const LOWER: &str = "lower-vector-transfers";
const CHAIN: &str = "inline,canonicalize,toy-shape-inference,canonicalize,cse,toy-to-linalg,\
                     linalg-tile{tile-sizes=3,5,2},linalg-vectorize{vector-size=4},lower-vector-transfers";
const PRODUCT: &str = "def main() {\nvar a = range(7, 5);\nvar b = range(5, 11);\nvar c = a @ b;\nprint(c);\n}";
const PADDED: &str = include_str!("../../frontend/examples/padded-read.mlir");

struct Page {
    playground: Playground,
    position: Position,
    selection: Option<Selection>,
    playhead: LanePlayhead,
}

impl Page {
    /// At the last stage.
    fn open(source: &str, passes: &str) -> Page {
        let playground = compiling::compiled(source, passes);
        Page { playground, position: Position::new(usize::MAX, None), selection: None, playhead: Default::default() }
    }

    /// `%m` is a memref of this shape whose cells hold their own row-major positions.
    fn counting(shape: &[usize], body: &str, passes: &str) -> Page {
        let ty = format!("memref<{}i32>", shape.iter().map(|size| format!("{size}x")).collect::<String>());
        let source = format!(
            "memref.global \"private\" @g : {ty} = dense<{}>\nfunc.func @main() {{\n%m = memref.get_global @g : {ty}\n\
             %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%pad = arith.constant -1 : i32\n{}\nreturn\n}}",
            literal(shape, 0),
            body.replace("MEMREF", &ty)
        );
        Page::open(&source, passes)
    }

    fn view(&mut self) -> LanesView {
        let (position, selection, playhead) = (self.position.clone(), self.selection, self.playhead);
        match self.playground.answer(Request::Lanes {
            position,
            selection,
            playhead,
            print_options: PrintOptions::default(),
        }) {
            Response::Lanes(view) => view,
            other => panic!("{other:?}"),
        }
    }

    fn at(&mut self, step: usize) -> LanePicture {
        self.playhead.step = step;
        self.view().picture.unwrap()
    }

    /// The first lines of the ops that a step lights.
    fn lit_lines(&mut self, step: usize) -> Vec<String> {
        let (ops, position) = (self.at(step).ops, self.position.clone());
        let request = Request::Ir { position, mode: IrMode::Plain, print_options: PrintOptions::default() };
        let Response::Ir(view) = self.playground.answer(request) else { panic!("no IR") };
        let is_lit = |line: &Line| line.op_name.is_some() && line.op.is_some_and(|op| ops.contains(&op));
        view.lines.into_iter().filter(is_lit).map(|line| line.text).collect()
    }
}

fn literal(shape: &[usize], position: usize) -> String {
    let Some((size, inner)) = shape.split_first() else { return position.to_string() };
    format!("[{}]", (0..*size).map(|index| literal(inner, position * size + index)).collect::<Vec<_>>().join(", "))
}

fn kinds(picture: &LanePicture) -> Vec<LaneKind> {
    picture.lanes.iter().map(|lane| lane.kind).collect()
}

fn joined<'a>(texts: impl Iterator<Item = &'a Option<String>>) -> String {
    texts.map(|text| text.as_deref().unwrap_or("_")).collect::<Vec<_>>().join(" ")
}

fn values(picture: &LanePicture) -> String {
    joined(picture.lanes.iter().map(|lane| &lane.value))
}

/// What the cell at the far end of each arrow holds.
fn cells(picture: &LanePicture) -> String {
    joined(picture.lanes.iter().map(|lane| &picture.slices[lane.cell[0]].cells[lane.cell[1]][lane.cell[2]]))
}

#[test]
fn padded_and_masked_lanes_are_told_apart_before_and_after_lowering() {
    for passes in ["", LOWER] {
        let picture = Page::open(PADDED, passes).at(0);
        assert_eq!(kinds(&picture), [Copied, Masked, Copied, Copied, Copied, Padded, Padded, Padded]);
        assert_eq!((&*values(&picture), &*cells(&picture)), ("5 -1 11 13 17 -1 -1 -1", "5 7 11 13 17 _ _ _"));
        assert_eq!(picture.lanes[5].sentence, "Lane 5 is padded: `%row[7]` is out of bounds, so it gets -1.");
        assert_eq!(picture.temporary.is_some(), passes == LOWER);
    }
}

#[test]
fn a_lowered_read_fills_the_temporary_and_then_the_vector() {
    let mut page = Page::open(PADDED, LOWER);
    let third = page.at(3);
    assert_eq!(joined(third.lanes.iter().map(|lane| &lane.temporary_value)), "5 -1 11 _ _ _ _ _");
    assert_eq!((&*values(&third), third.last_step), ("_ _ _ _ _ _ _ _", 9));
    assert_eq!(values(&page.at(usize::MAX)), "5 -1 11 13 17 -1 -1 -1");
    let lit = [
        (3, &["memref.load %row", "memref.store"][..]),
        (6, &["scf.if", "memref.store"]),
        (9, &["memref<vector<8xi32>>"]),
    ];
    for (step, expected) in lit {
        let lines = page.lit_lines(step);
        assert_eq!(lines.len(), expected.len(), "{lines:?}");
        assert!(lines.iter().zip(expected).all(|(line, part)| line.contains(part)), "{lines:?}");
    }
}

#[test]
fn a_lowered_write_changes_one_cell_a_step() {
    let body = "%v = arith.constant dense<[7, 8, 9]> : vector<3xi32>\n\
                vector.transfer_write %v, %m[%c1] : vector<3xi32>, MEMREF";
    let mut page = Page::counting(&[3], body, LOWER);
    assert_eq!([1, 2, 3, 4, 0].map(|step| cells(&page.at(step))), ["1 2 _", "7 2 _", "7 8 _", "7 8 _", "7 8 _"]);
    assert_eq!(page.at(4).sentence, "Lane 2 is not written: `%m[3]` is out of bounds.");
}

#[test]
fn maps_transpose_and_broadcast() {
    let read = |map| {
        let body = format!(
            "%v = vector.transfer_read %m[%c0, %c1], %pad {{permutation_map = affine_map<(i, j) -> {map}>}} \
             : MEMREF, vector<2x3xi32>"
        );
        Page::counting(&[3, 4], &body, LOWER).at(0)
    };
    let (transposed, repeated) = (read("(j, i)"), read("(0, j)"));
    assert_eq!([values(&transposed), cells(&transposed)], ["1 5 9 2 6 10"; 2]);
    assert_eq!(transposed.temporary.unwrap().detail, "memref<6xi32>");
    assert_eq!([values(&repeated), cells(&repeated)], ["1 2 3 1 2 3"; 2]);
    assert_eq!(kinds(&repeated), [Copied, Copied, Copied, Broadcast, Broadcast, Broadcast]);
}

#[test]
fn a_large_transfer_is_shown_through_a_window_that_follows_the_step() {
    let body = "%v = vector.transfer_read %m[%c0, %c0, %c0], %pad : MEMREF, vector<2x19x3xi32>";
    let mut page = Page::counting(&[2, 20, 30], body, "");
    for lane in 0..2 * 19 * 3 {
        let picture = page.at(lane + 1);
        let shown = picture.lanes.iter().find(|shown| shown.copy == Phase::AtWork).unwrap();
        assert_eq!(shown.value, Some((lane / 57 * 600 + lane / 3 % 19 * 30 + lane % 3).to_string()));
        assert_eq!(values(&picture), cells(&picture));
        assert_eq!(picture.slices[0].label, format!("[{}, :, :]", lane / 57));
        assert_eq!((picture.slices[0].rows.len(), picture.slices[0].columns.len()), (6, 12));
    }
}

#[test]
fn lanes_may_lie_anywhere_outside() {
    for (start, expected) in [(-2, "-1 -1 0 1"), (i64::MIN, "-1 -1 -1 -1"), (i64::MAX, "-1 -1 -1 -1")] {
        let body = format!(
            "%i = arith.constant {start} : index\n%v = vector.transfer_read %m[%i], %pad : MEMREF, vector<4xi32>"
        );
        let picture = Page::counting(&[3], &body, "").at(0);
        assert_eq!([values(&picture), cells(&picture).replace('_', "-1")], [expected; 2]);
    }
}

#[test]
fn a_transfer_that_does_not_run_says_why() {
    let body = "%v = vector.transfer_read %m[%c1], %pad {in_bounds = [true]} : MEMREF, vector<4xi32>";
    let view = Page::counting(&[3], body, "").view();
    assert!(view.picture.is_none() && view.notes[0].contains("`in_bounds` is promised"), "{view:?}");
    assert!(Page::open(PRODUCT, "").view().notes[0].contains("`linalg-vectorize` makes them"));
}

#[test]
fn the_selection_leads_to_the_transfers_of_a_tiled_product() {
    let mut page = Page::open(PRODUCT, CHAIN);
    let at = PRODUCT.find('@').unwrap() as u32;
    page.selection = Some(Selection::Source(TextRange { from: at, to: at }));
    let lowered = page.view();
    assert!(lowered.transfers[lowered.transfer].ends_with("line 4"), "{lowered:?}");

    page.position.stage = 8;
    assert_eq!(page.view().stage_with_transfers, Some(9));
    page.position.stage = 9;
    assert_eq!(page.view().transfers, lowered.transfers);

    // 7 rows, 5 terms, and 2 + 2 + 1 vectors across tiles of 5, 5 and 1.
    page.playhead.transfer = lowered.transfers.iter().position(|label| label.contains("from %b"));
    let first = page.view();
    assert_eq!((first.run_count, first.next_partial_run), (7 * 5 * 5, Some(1)));
    page.playhead.run = usize::MAX;
    assert_eq!((page.view().run, kinds(&page.at(0))), (174, vec![Copied, Padded, Padded, Padded]));
}

#[test]
fn the_iterations_view_counts_a_transfer_as_one_access() {
    let Page { mut playground, position, .. } =
        Page::open(PRODUCT, CHAIN.trim_end_matches(LOWER).trim_end_matches(','));
    let request = Request::Iterations {
        position,
        selection: None,
        playhead: Default::default(),
        print_options: Default::default(),
    };
    let Response::Iterations(view) = playground.answer(request) else { panic!("no iterations") };
    let [scalar, vector] = [0, 1].map(|stage| view.traffic[stage].traffic.stores);
    // A row of 5 takes 2 vectors, and one of 11 takes 5. `c` is written once for its zeros and once a term.
    assert_eq!((scalar, vector), (7 * 5 + 5 * 11 + 6 * 7 * 11, 7 * 2 + 5 * 5 + 6 * 7 * 5));
}

#[test]
fn the_lanes_stay_the_same_through_every_rewrite_of_the_lowering_and_its_cleanup() {
    let mut page = Page::open(PRODUCT, &format!("{CHAIN},canonicalize,cse"));
    (page.playhead.transfer, page.playhead.run) = (Some(4), 1);
    for (stage, step) in (10..=12).flat_map(|stage| (0..7).map(Some).chain([None]).map(move |step| (stage, step))) {
        page.position = Position::new(stage, step);
        let picture = page.at(0);
        assert_eq!(values(&picture), "4 0 0 0", "{stage} {step:?}");
        assert_eq!(picture.temporary.is_some(), stage > 10 || step.is_none_or(|step| step >= 4), "{stage} {step:?}");
    }
}

#[test]
fn a_transfer_may_have_no_dimension_or_be_peeled() {
    let single = Page::counting(&[], "%v = vector.transfer_read %m[], %pad : MEMREF, vector<i32>", LOWER).at(0);
    assert_eq!([values(&single), cells(&single)], ["0"; 2]);

    let body = "%v = vector.transfer_read %m[%c0, %c1], %pad : MEMREF, vector<2x3xi32>";
    let mut page = Page::counting(&[2, 3], body, "convert-vector-to-scf");
    page.playhead.run = 1;
    assert_eq!(values(&page.at(0)), "4 5 -1");
}
