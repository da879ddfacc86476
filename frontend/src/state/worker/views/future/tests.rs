use super::*;
use crate::state::{Action, Document, Origin, Present, Watch, WatchDependences, WatchLanes};
use crate::state::{Edit, Navigate, Worker};

/// All that the views are given with Predict on, at each position up to the stage `last`, and on each tab of Loops.
fn shown_up_to(last: usize, passes: &str) -> Vec<String> {
    let source = "def main() { var a = range(4, 4); print(transpose(transpose(a)) * a); }";
    let program = Program::new(source, Language::Toy, parse_pipeline(passes).unwrap());
    let mut state = State::default();
    let mut compiler = Playground::default();
    let mut act = |action| {
        state.apply(action);
        while let Some(job) = state.next_job() {
            let response = compiler.answer(job.request().unwrap());
            state.apply(Worker::Answered(job, Box::new(response)));
        }
        state.without_future().into_owned()
    };
    act(Action::Edit(Edit::Open(Document::new("", program, Origin::Provided), Bookmark::default())));
    act(Action::Navigate(Navigate::Select(Some(Selection::Source(TextRange { from: 64, to: 64 })))));
    act(Action::Present(Present::Predict(true)));
    let mut shown = Vec::new();
    for position in (0..=last).flat_map(|stage| [Some(0), None].map(|step| Position::new(stage, step))) {
        act(Action::Navigate(Navigate::Go(position)));
        for tab in [
            Action::Watch(Watch::Show(true)),
            Action::WatchDependences(WatchDependences::Show),
            Action::WatchLanes(WatchLanes::Show),
        ] {
            shown.push(describe(&act(tab)));
        }
    }
    shown
}

fn describe(state: &State) -> String {
    let views = &state.views;
    let stages: Vec<_> =
        state.stages().iter().map(|it| (it.status, &it.size, it.steps, &it.reason, &it.hazards)).collect();
    let loops = (views.loops.view(), views.iterations.view(), views.dependences.view(), views.lanes.view());
    // The handles of later ops are left in, since they light nothing up.
    let selection =
        state.inspection().map(|it| (&it.title, &it.subject, &it.history, it.later_history, &it.removed_by));
    let code = (views.ir.view(), views.graph.view(), views.steps.view(), selection);
    let runs: Vec<_> = views.runs.iter().map(Slot::view).collect();
    let rest = (state.text_stages(), state.problems(), state.chosen_stages(), state.hides_pane(PaneId::Loops));
    format!("{stages:?}\n{loops:?}\n{code:?}\n{runs:?}\n{rest:?}")
}

#[test]
fn what_is_shown_does_not_depend_on_what_later_passes_do() {
    let shown = |last, later: &str| shown_up_to(last, &format!("toy-shape-inference,canonicalize,{later}"));
    let idle = "cse,cse,cse";
    for later in ["toy-to-linalg,linalg-vectorize,cse", "toy-to-affine,affine-loop-unroll{unroll-factor=0},cse"] {
        for (one, other) in shown(3, idle).iter().zip(shown(3, later)) {
            assert_eq!(*one, other);
        }
        assert_ne!(shown(4, idle), shown(4, later), "a stage that has been reached is shown");
    }
}
