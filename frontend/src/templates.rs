//! What an empty TableGen tab offers to start from. The texts are in `frontend/templates/`.

use toyground_core::playground::{Language, Program, parse_pipeline};

pub struct Template {
    pub title: &'static str,
    pub summary: &'static str,
    td: &'static str,
    /// A program for it to work on.
    source: &'static str,
    language: Language,
    passes: &'static str,
}

const TO_LOOPS: &str = "apply-patterns,inline,toy-shape-inference,canonicalize,toy-to-affine";

pub static TEMPLATES: [Template; 4] = [
    Template {
        title: "A pattern for Toy",
        summary: "Rewrites `a + -b` as `a - b`",
        td: include_str!("../templates/toy-pattern.td"),
        source: include_str!("../templates/toy-pattern.toy"),
        language: Language::Toy,
        passes: TO_LOOPS,
    },
    Template {
        title: "An op for Toy",
        summary: "Defines `mean(a, b)`, and lowers it",
        td: include_str!("../templates/toy-op.td"),
        source: include_str!("../templates/toy-op.toy"),
        language: Language::Toy,
        passes: TO_LOOPS,
    },
    Template {
        title: "A pattern with a constraint",
        summary: "Turns a product with a power of two into a shift",
        td: include_str!("../templates/constraint.td"),
        source: include_str!("../templates/constraint.mlir"),
        language: Language::Mlir,
        passes: "apply-patterns",
    },
    Template {
        title: "A dialect and its lowering",
        summary: "Two ops, taken to `arith` and on to LLVM",
        td: include_str!("../templates/dialect.td"),
        source: include_str!("../templates/dialect.mlir"),
        language: Language::Mlir,
        passes: "apply-patterns{illegal=geo},convert-to-llvm",
    },
];

impl Template {
    pub fn program(&self) -> Program {
        let passes = parse_pipeline(self.passes).unwrap_or_default();
        Program { td: self.td.into(), ..Program::new(self.source, self.language, passes) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;
    use std::process::{Command, Stdio};
    use toyground_core::playground::*;

    /// Where real MLIR is installed.
    fn assert_mlir_tblgen_accepts(td: &str) {
        let library = concat!(env!("CARGO_MANIFEST_DIR"), "/../core/src/tablegen/library");
        for generator in ["-gen-op-defs", "-gen-rewriters"] {
            let mut command = Command::new("/usr/lib/llvm-22/bin/mlir-tblgen");
            command.args(["-I", "/usr/lib/llvm-22/include", "-I", library, generator]);
            let Ok(mut child) = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
            else {
                return;
            };
            child.stdin.take().unwrap().write_all(td.as_bytes()).unwrap();
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success(), "{generator}: {}\nin:\n{td}", String::from_utf8_lossy(&output.stderr));
        }
    }

    #[test]
    fn each_template_fires_keeps_the_output_and_is_real_tablegen() {
        for template in &TEMPLATES {
            let mut playground = Playground::default();
            let request = Request::Compile { program: template.program(), bookmark: Bookmark::default() };
            let Response::Compiled(Compiled { problems, timeline, .. }) = playground.answer(request) else { panic!() };
            assert_eq!(problems, [], "{}", template.title);
            let timeline = timeline.unwrap();
            assert!(
                !timeline.pattern_uses.is_empty() && timeline.pattern_uses.iter().all(|it| it.count > 0),
                "{}",
                template.title
            );
            let mut outputs = Vec::new();
            for stage in 0..timeline.stages.len() {
                let Response::Ran(RunView { output, trap: None, .. }) = playground.answer(Request::Run { stage })
                else {
                    panic!()
                };
                outputs.push(output);
            }
            outputs.dedup();
            assert!(outputs.len() == 1 && !outputs[0].is_empty(), "{outputs:?}");
            for index in 0..timeline.pattern_uses.len() {
                let Response::PatternCheck(check) =
                    playground.answer(Request::CheckPattern { td: template.td.into(), index })
                else {
                    panic!()
                };
                assert_eq!(check.soundness, Soundness::NoCounterexample, "{}", check.sentence);
            }
            assert_mlir_tblgen_accepts(template.td);
        }
    }
}
