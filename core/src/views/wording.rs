//! The names of the IR on show, for the texts that were written before anyone chose how to print it.

use super::{dependences, loop_names, views};
use crate::analysis::dependence::{Access, Hazard};
use crate::diagnostic::as_sentence;
use crate::formats::PrintOptions;
use crate::session::scene::Scene;
use crate::session::{Session, StageRecord};

views! {
    /// What the rest of the page says, in the names of one listing.
    pub struct Wording {
        /// The stage of that listing.
        pub stage: usize,
        /// If the options of its pass speak of loops: a name for each loop that they reach.
        pub loop_names: Vec<String>,
        /// For each stage, its hazards. Empty if the names are the readable ones, which they have already.
        pub hazards: Vec<Vec<HazardWording>>,
    }

    pub struct HazardWording {
        /// For the [`Problem`], and for the [`HazardView`].
        pub remark: String,
        pub sentence: String,
    }
}

pub(crate) fn wording(session: &Session, scene: &Scene, print_options: PrintOptions) -> Wording {
    let quote = |access: &Access| match scene.now.ir.is_live(access.op) {
        true => Hazard::quote(&scene.now.ir, access, Some(scene.now.names(print_options))),
        false => Hazard::quote(session.last(), access, None),
    };
    let of_hazard = |hazard: &Hazard| {
        let remark = hazard.requoted(quote);
        HazardWording { sentence: as_sentence(&remark), remark }
    };
    let of_stage = |stage: &StageRecord| stage.hazards.iter().map(of_hazard).collect();
    let hazards = if print_options.exact { session.stages.iter().map(of_stage).collect() } else { Vec::new() };
    let loop_names = loop_names::of_pass(session, scene, || dependences::usual_nest(session, scene), print_options);
    Wording { stage: scene.position.stage, loop_names, hazards }
}
