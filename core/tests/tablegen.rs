//! Runs each file under `tablegen/` and compares the result with the `.expected` file beside it.
//!
//! A line `// -----` starts another case. A case is TableGen, whose patterns are tested; or, after a line such as
//! `// mlir opt cse`, TableGen and a program. The verbs are `opt`, `generic`, `trace` and `run`.
//!
//! Where real MLIR is installed, it must accept all the TableGen that we accept.

#[expect(dead_code, reason = "each test uses its own part of this module")]
mod real_mlir;

use std::path::{Path, PathBuf};
use toyground_core::driver::{Module, PrintOptions, Report, Source, TableGen, TableGenFile};
use toyground_core::playground::{Language, parse_pipeline};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tablegen")
}

fn include(_: &str, name: &str) -> Result<TableGenFile, String> {
    let text = std::fs::read_to_string(folder().join("included").join(name)).map_err(|_| format!("no `{name}`"))?;
    Ok(TableGenFile { name: name.into(), text })
}

fn check_file(name: &str) {
    let path = folder().join(name).with_extension("td");
    let text = std::fs::read_to_string(&path).unwrap();
    let results: Vec<_> =
        text.split("// -----\n").map(|case| run_case(case).unwrap_or_else(|it| it.to_string())).collect();
    expect_test::expect_file![path.with_extension("expected")].assert_eq(&results.join("// -----\n"));
}

macro_rules! files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check_file(stringify!($name));
        }
    )*};
}
files!(formats, meanings, mistakes, patterns, soundness);

fn run_case(case: &str) -> Result<String, Report> {
    let marks = [("\n// toy ", Language::Toy), ("\n// mlir ", Language::Mlir)];
    let split = marks.into_iter().find_map(|(mark, language)| Some((case.split_once(mark)?, language)));
    let td = split.map_or(case, |((td, _), _)| td);
    let files = [TableGenFile { name: "case.td".into(), text: td.into() }];
    let tablegen = TableGen { files: &files, includer: &include };
    let Some(((_, rest), language)) = split else {
        let checks = tablegen.check_patterns()?;
        assert_mlir_tblgen_accepts(td);
        let verdicts = checks.text.lines().filter(|line| line.starts_with(char::is_uppercase));
        return Ok(checks.remarks.to_string() + &verdicts.flat_map(|line| [line, "\n"]).collect::<String>());
    };
    let (command, program) = rest.split_once('\n').unwrap();
    let (verb, pipeline) = command.split_once(' ').unwrap_or((command, ""));
    let load = |text, language| {
        let mut source = Source::new("case", text, language);
        source.tablegen = tablegen;
        source.load()
    };
    let mut module = load(program, language)?;
    assert_mlir_tblgen_accepts(td);
    let mut trace = String::new();
    for pass in parse_pipeline(pipeline).unwrap() {
        module.trace(&pass, &mut trace)?;
    }
    let [custom, generic] = [false, true].map(|generic| print(&module, generic));
    for text in [&custom, &generic] {
        assert_eq!(print(&load(text, Language::Mlir).unwrap_or_else(|it| panic!("{it}")), true), generic);
    }
    let step = |line: &str| {
        let step: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{}: {}\n", step["pattern"].as_str().unwrap(), step["sentence"].as_str().unwrap())
    };
    Ok(match verb {
        "generic" => generic,
        "trace" => trace.lines().map(step).collect::<String>() + &custom,
        "run" => {
            let (output, trap) = module.run();
            output + &trap.unwrap_or_default().to_string()
        }
        _ => custom,
    })
}

fn print(module: &Module, generic: bool) -> String {
    let mut options = PrintOptions::default();
    options.generic = generic;
    module.print(options)
}

fn assert_mlir_tblgen_accepts(td: &str) {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tablegen/library");
    let includes = [real_mlir::prefix().join("include"), library, folder().join("included")];
    let includes = includes.map(|path| format!("-I{}", path.display()));
    let generator = if td.contains(": Pat") { "-gen-rewriters" } else { "-gen-op-defs" };
    let flags: Vec<_> = includes.iter().map(String::as_str).chain([generator]).collect();
    if let Some(Err(complaint)) = real_mlir::tool("mlir-tblgen", &flags, td) {
        panic!("{complaint}\nin:\n{td}");
    }
}

#[test]
fn what_explodes_meets_a_limit() {
    let lines = |count: usize, line: &dyn Fn(usize) -> String| (1..=count).map(|n| line(n) + "\n").collect::<String>();
    let base = "include \"mlir/IR/PatternBase.td\"\ninclude \"toy/Ops.td\"\n";
    let bombs = [
        format!(
            "class C0;\n{}",
            lines(40, &|n| format!("class C{n} {{ list<C{0}> both = [C{0}<>, C{0}<>]; }}", n - 1))
        ),
        format!("class C0;\n{}", lines(100, &|n| format!("class C{n} : C{};", n - 1))),
        format!("defvar s0 = \"ab\";\n{}", lines(40, &|n| format!("defvar s{n} = s{0} # s{0};", n - 1))),
        format!("defvar l0 = [1];\n{}", lines(40, &|n| format!("defvar l{n} = [l{0}, l{0}];", n - 1))),
        format!("defvar l0 = [1];\n{}", lines(100, &|n| format!("defvar l{n} = [l{}];", n - 1))),
        format!("defvar deep = {};", "[".repeat(100_000)),
        format!(
            "{base}def P0 : CPred<\"true\">;\n{}def Q : Pat<(NegOp $x), (replaceWithValue $x), [(Constraint<P40> $x)]>;",
            lines(40, &|n| format!("def P{n} : And<[P{0}, P{0}]>;", n - 1))
        ),
        format!("{base}def Q : Pat<(NegOp $x), (NativeCodeCall<\"{}\"> $x)>;", "(".repeat(10_000)),
        "include \"loop.td\"".into(),
        " ".repeat(2 << 20),
    ];
    for td in bombs {
        let message = run_case(&td).unwrap_err().to_string();
        assert!(message.lines().next().unwrap().contains("limit of"), "{message}");
    }
}
