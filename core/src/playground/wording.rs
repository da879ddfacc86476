//! The names of the IR on show, for the texts that were written before anyone chose how to print it.

use super::scene::Scene;
use super::session::{Session, StageRecord};
use super::timeline::as_sentence;
use super::{HazardWording, Spelling, Wording, dependences, loop_names};
use crate::analysis::dependence::Access;
use crate::rewrite::Hazard;

pub(super) fn wording(session: &Session, scene: &Scene, spelling: Spelling) -> Wording {
    let quote = |access: &Access| match scene.now.ir.is_live(access.op) {
        true => Hazard::quote(&scene.now.ir, access, Some(scene.now.names(spelling))),
        false => Hazard::quote(session.last(), access, None),
    };
    let of_hazard = |hazard: &Hazard| {
        let remark = hazard.requoted(quote);
        HazardWording { sentence: as_sentence(&remark), remark }
    };
    let of_stage = |stage: &StageRecord| stage.hazards.iter().map(of_hazard).collect();
    let hazards = if spelling.exact { session.stages.iter().map(of_stage).collect() } else { Vec::new() };
    let loop_names = loop_names::of_pass(session, scene, || dependences::usual_nest(session, scene), spelling);
    Wording { stage: scene.position.stage, loop_names, hazards }
}
