use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NARROW: [i32; 2] = [380, 600];
/// The second is low enough for most graphs to be cut into columns.
const ROOMS: [[i32; 2]; 2] = [NARROW, [4000, 300]];
const ROOT: Item = Item { parent: 0, role: Role::Frame, width: 0, height: 0 };

fn node(parent: usize, role: Role) -> Item {
    Item { parent, role, width: 112, height: 40 }
}

fn link(from: usize, to: usize) -> Link {
    Link { from, to, bundle: 0 }
}

/// Any tree, with links between any two items: backward, across frames and onto themselves too.
fn graphs() -> impl Strategy<Value = (Vec<Item>, Vec<Link>)> {
    let roles =
        prop_oneof![5 => Just(Role::Plain), 2 => Just(Role::Source), 1 => Just(Role::Alone), 2 => Just(Role::Frame)];
    let items = prop::collection::vec((roles, 40..200, 20..44, prop::bool::weighted(0.2)), 1..40);
    let links = prop::collection::vec((0..1000usize, 0..1000usize, 0..2u64), 0..50);
    (items, links).prop_map(|(specs, ends)| {
        let (mut items, mut parent) = (vec![ROOT], 0);
        for (role, width, height, closes_frame) in specs {
            items.push(Item { parent, role, width, height });
            if role == Role::Frame {
                parent = items.len() - 1;
            } else if closes_frame {
                parent = items[parent].parent;
            }
        }
        let pick = |end: usize| 1 + end % (items.len() - 1);
        let links = ends.into_iter().map(|(from, to, bundle)| Link { from: pick(from), to: pick(to), bundle });
        let links = links.filter(|link| !holds(&items, link.from, link.to) && !holds(&items, link.to, link.from));
        let links = links.collect();
        (items, links)
    })
}

fn holds(items: &[Item], frame: usize, mut item: usize) -> bool {
    while item > frame {
        item = items[item].parent;
        if item == frame {
            return true;
        }
    }
    false
}

fn overlap(a: &Rect, b: &Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

fn reads_before(a: &Rect, b: &Rect) -> bool {
    a.bottom() <= b.y || (a.y < b.bottom() && a.right() <= b.x)
}

/// A curve between two waypoints stays within the rectangle that they span.
fn hull(a: Point, b: Point) -> Rect {
    Rect { x: a.x.min(b.x), y: a.y.min(b.y), width: (a.x - b.x).abs(), height: (a.y - b.y).abs() }
}

fn touches(point: Point, rect: &Rect) -> bool {
    (rect.x..=rect.right()).contains(&point.x) && (point.y == rect.y || point.y == rect.bottom())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn items_lie_inside_their_frame_and_apart((items, links) in graphs(), room in 0..2usize) {
        let rects = lay_out(&items, &links, ROOMS[room]).rects;
        for (index, item) in items.iter().enumerate().skip(1) {
            let (rect, frame) = (&rects[index], &rects[item.parent]);
            prop_assert!(frame.x < rect.x && rect.right() < frame.right());
            prop_assert!(frame.y + items[item.parent].height <= rect.y && rect.bottom() < frame.bottom());
            prop_assert!(rect.width >= item.width && rect.height >= item.height);
            for other in (1..index).filter(|&other| !holds(&items, other, index)) {
                prop_assert!(!overlap(rect, &rects[other]), "{index} overlaps {other}");
            }
        }
    }

    #[test]
    fn links_join_their_ends_and_go_round_all_else((items, links) in graphs(), room in 0..2usize) {
        let Drawing { rects, routes } = lay_out(&items, &links, ROOMS[room]);
        for (link, route) in links.iter().zip(&routes) {
            prop_assert!(touches(route[0], &rects[link.from]) && touches(route[route.len() - 1], &rects[link.to]));
            for (index, item) in items.iter().enumerate().skip(1) {
                let is_entered = holds(&items, index, link.from) || holds(&items, index, link.to);
                let title = Rect { width: item.width, height: item.height, ..rects[index] };
                let obstacle = if is_entered { title } else { rects[index] };
                let hits = route.windows(2).any(|pair| overlap(&hull(pair[0], pair[1]), &obstacle));
                prop_assert!(!hits, "{link:?} runs through {index}");
            }
        }
    }

    #[test]
    fn survivors_keep_their_order((items, links) in graphs(), erased in any::<u64>(), rewired in any::<u64>()) {
        let survives = |item: &usize| items[*item].role == Role::Frame || erased >> item & 1 == 0;
        let survivors: Vec<usize> = (0..items.len()).filter(survives).collect();
        let renumber = |item: usize| survivors.binary_search(&item).ok();
        let moved = |&item: &usize| Item { parent: renumber(items[item].parent).unwrap(), ..items[item] };
        let items_after: Vec<Item> = survivors.iter().map(moved).collect();
        let kept = links.iter().enumerate().filter(|(index, _)| rewired >> index & 1 == 0);
        let relink = |link: &Link| Some(Link { from: renumber(link.from)?, to: renumber(link.to)?, ..*link });
        let links_after: Vec<Link> = kept.filter_map(|(_, link)| relink(link)).collect();

        let (before, after) = (lay_out(&items, &links, NARROW).rects, lay_out(&items_after, &links_after, NARROW).rects);
        let fixed = || survivors.iter().copied().enumerate().filter(|&(_, item)| items[item].role != Role::Source);
        for (new_a, a) in fixed() {
            for (new_b, b) in fixed().filter(|&(_, b)| 0 < a && a < b && items[a].parent == items[b].parent) {
                prop_assert!(reads_before(&before[a], &before[b]) && reads_before(&after[new_a], &after[new_b]));
            }
        }
    }
}

#[test]
fn a_chain_is_straight_and_its_source_sinks_to_its_user() {
    let items = [ROOT, node(0, Role::Source), node(0, Role::Plain), node(0, Role::Alone), node(0, Role::Plain)];
    let Drawing { rects, routes } = lay_out(&items, &[link(2, 3), link(1, 4)], NARROW);
    assert!(rects[3].bottom() < rects[1].y && rects[1].bottom() < rects[4].y);
    assert!(routes.iter().all(|route| route.len() == 2 && route[0].x == route[1].x));
}

#[test]
fn links_that_would_cross_take_opposite_sides_and_nested_ones_nest() {
    let items: Vec<Item> = [ROOT].into_iter().chain([node(0, Role::Alone); 7]).collect();
    let lane = |route: &Vec<Point>| route.iter().map(|point| point.x).max_by_key(|x| x.abs()).unwrap();

    let lanes: Vec<i32> = lay_out(&items, &[link(1, 5), link(3, 7)], NARROW).routes.iter().map(lane).collect();
    assert!(lanes[0] * lanes[1] < 0, "{lanes:?}");
    let lanes: Vec<i32> = lay_out(&items, &[link(1, 7), link(3, 5)], NARROW).routes.iter().map(lane).collect();
    assert!(lanes[0].abs() > lanes[1].abs(), "{lanes:?}");
}

#[test]
fn deep_nesting_needs_no_stack() {
    const DEPTH: usize = 20_000;
    let mut items = vec![ROOT, node(0, Role::Plain), node(0, Role::Frame)];
    items.extend((2..DEPTH).map(|parent| node(parent, Role::Frame)));
    let Drawing { rects, routes } = lay_out(&items, &[link(1, DEPTH)], NARROW);
    assert!(touches(routes[0][routes[0].len() - 1], &rects[DEPTH]));
}

#[test]
fn independent_frames_share_a_row_where_there_is_room() {
    let items = [ROOT, node(0, Role::Frame), node(1, Role::Plain), node(0, Role::Frame), node(3, Role::Plain)];
    let rects = lay_out(&items, &[], NARROW).rects;
    assert!(rects[1].y == rects[3].y && rects[1].right() < rects[3].x);
    for rects in [lay_out(&items, &[], [240, 600]).rects, lay_out(&items, &[link(2, 4)], NARROW).rects] {
        assert!(rects[1].bottom() < rects[3].y);
    }
}

#[test]
fn a_long_chain_fills_a_wide_room_in_columns() {
    let items: Vec<Item> = [ROOT, node(0, Role::Frame)].into_iter().chain([node(1, Role::Plain); 30]).collect();
    let links: Vec<Link> = (2..31).map(|item| link(item, item + 1)).collect();
    let rects = lay_out(&items, &links, [1400, 600]).rects;
    assert!(rects[0].width <= 1400 && rects[0].height <= 600, "{:?}", rects[0]);
    assert!(rects[2..].windows(2).all(|pair| pair[0].bottom() < pair[1].y || pair[0].right() < pair[1].x));
}
