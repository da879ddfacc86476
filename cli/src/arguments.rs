//! The command line. Pass flags, and toyc's flags with one dash, are taken care of before clap sees the rest.

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use std::ffi::OsString;
use std::path::PathBuf;
use toyground_core::driver::PrintOptions;
use toyground_core::driver::{Report, check_pass};
use toyground_core::playground::CHUNK_MARKER;
use toyground_core::playground::{CacheShape, PassEntry, parse_pipeline};

const PASS_HELP: &str = "Passes:\n  --PASS[=OPTIONS]        Run a pass, in the order given: --cse, \"--canonicalize=max-iterations=1\"\n  \
    --pass-pipeline=PASSES  Run these passes: --pass-pipeline='inline,cse'\n\n`toyground opt --list-passes` lists them.";

/// Compiles, transforms and runs programs in Toy and MLIR.
#[derive(Parser)]
#[command(name = "toyground", version)]
struct CommandLine {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
pub enum Verb {
    /// Stand in for the tutorial's toyc-chN
    Compile(Compile),
    /// Stand in for mlir-opt: apply passes and print the IR
    #[command(after_help = PASS_HELP)]
    Opt(Opt),
    /// Apply passes, then run `main`
    #[command(after_help = PASS_HELP)]
    Run {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        entry: Entry,
        #[arg(long, value_enum, default_value = "interpreter")]
        engine: Engine,
        #[command(flatten)]
        stats: Stats,
    },
    /// Apply passes, then write a WebAssembly module that exports `main`
    #[command(after_help = PASS_HELP)]
    Wasm(Wasm),
    /// Apply passes, and print one line of JSON for each rewrite
    #[command(after_help = PASS_HELP)]
    Trace(Input),
    /// Apply passes, and write the use-def graph
    #[command(after_help = PASS_HELP)]
    Graph {
        #[command(flatten)]
        input: Input,
        #[arg(long, value_enum, default_value = "svg")]
        format: GraphFormat,
        /// Write the graph to this file
        #[arg(short, value_name = "OUT")]
        output: Option<PathBuf>,
    },
    /// Read what --mlir-print-ir-after-all wrote, and print one line of JSON for each stage
    Log(Log),
    /// Test each pattern of a TableGen file, and show a counterexample if it has one
    Verify {
        /// A .td file, or - for standard input
        file: PathBuf,
        /// A TableGen file to read before it. It may be given several times
        #[arg(long, value_name = "FILE")]
        td: Vec<PathBuf>,
    },
    /// Print a link that opens the file, with these passes, in the page
    #[command(after_help = PASS_HELP)]
    Link {
        #[command(flatten)]
        input: Input,
        /// Where the page is hosted
        #[arg(long, value_name = "URL", default_value = "http://localhost:8080/")]
        base: String,
    },
    /// Check a lesson, or write its copy for students
    Lesson(LessonArguments),
    /// Mark a table of names and links against a lesson, and write CSV
    Grade(Grade),
    /// What `grade` runs for each answer
    #[command(hide = true)]
    AnswerRequest,
}

#[derive(Args)]
pub struct LessonArguments {
    /// A lesson's file, or the slug of a built-in one
    pub lesson: PathBuf,
    /// Write the lesson without its solution and its further tests
    #[arg(long)]
    pub for_students: bool,
    /// Write a link to that copy, for the page that is hosted here
    #[arg(long, value_name = "URL")]
    pub link: Option<String>,
    /// Write to this file
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Grade {
    /// A lesson's file, or the slug of a built-in one
    pub lesson: PathBuf,
    /// CSV with the columns `name` and `link`, or - for standard input. Files that students handed in may follow
    #[arg(required = true, value_name = "ANSWERS.csv")]
    pub answers: Vec<PathBuf>,
    /// Fail an answer that takes longer to check
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub time_limit: u64,
    /// Write the marks to this file, in the form that Excel reads
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Input {
    /// A .toy or .mlir file, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// The input's language. Without it, a .mlir file and standard input are MLIR, and all else is Toy
    #[arg(short = 'x', value_enum)]
    pub language: Option<InputLanguage>,
    /// A TableGen file with ops and patterns of your own. It may be given several times
    #[arg(long, value_name = "FILE")]
    pub td: Vec<PathBuf>,
    /// Keep the ops, types and attributes that Toyground does not know. Only opt and compile need to be told
    #[arg(long)]
    pub allow_unregistered_dialect: bool,
    /// Have MLIRGen put Toy's scalar variables in slots, for --mem2reg to promote. The tutorial has no such flag
    #[arg(long)]
    pub slots: bool,
}

/// The flags of `mlir-runner`.
#[derive(Args)]
pub struct Entry {
    /// Start at this function, and not at `main`
    #[arg(short = 'e', long = "entry-point", value_name = "NAME")]
    pub name: Option<String>,
    /// Check that it returns this type. A result is printed in any case
    #[arg(long, value_name = "TYPE", value_parser = ["void", "i32", "i64", "f32"])]
    pub entry_point_result: Option<String>,
    /// It changes nothing: the functions of mlir-runner's libraries are built in
    #[arg(long, value_name = "FILES")]
    shared_libs: Vec<String>,
    /// It changes nothing: only passes optimize
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "1", "2", "3"])]
    level: Option<String>,
}

#[derive(Args)]
pub struct Log {
    /// The log, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Print the whole module after this stage. They count from 1
    #[arg(long, value_name = "N")]
    pub stage: Option<usize>,
    /// Mark what that stage changed
    #[arg(long, requires = "stage")]
    pub changes: bool,
    /// Follow the op on this line of that stage through the others
    #[arg(long, value_name = "LINE", requires = "stage", conflicts_with = "changes")]
    pub follow: Option<u32>,
    /// List the stages that make or remove this op, any op of a dialect such as `linalg.`, or any text
    #[arg(long, value_name = "OP", conflicts_with = "stage")]
    pub find: Option<String>,
}

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub input: Input,
    /// What to print
    #[arg(long, value_enum)]
    pub emit: Emit,
    /// Run the chapter's optimizations
    #[arg(long)]
    pub opt: bool,
    /// The chapter whose compiler to match
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u8).range(1..=7))]
    pub chapter: u8,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct Opt {
    #[command(flatten)]
    pub input: Input,
    /// Write the IR to this file
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// With `llvm`, write LLVM IR, as mlir-translate does. Any op that is still to be lowered gets advice
    #[arg(long, value_enum, default_value = "mlir")]
    pub emit: OptEmit,
    /// List the passes and their options
    #[arg(long)]
    pub list_passes: bool,
    /// Take each part between two `// -----` lines, or lines of this marker, as a program of its own
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true, default_missing_value = CHUNK_MARKER)]
    pub split_input_file: Option<String>,
    /// Compare the messages with the source's `expected-error {{…}}` comments
    #[arg(long, value_enum, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    pub verify_diagnostics: Option<Verified>,
    /// It changes nothing: every pass is verified
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    verify_each: Option<String>,
    /// It changes nothing: there is only one thread
    #[arg(long)]
    mlir_disable_threading: bool,
    /// Print to standard error how long each pass takes
    #[arg(long)]
    pub mlir_timing: bool,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct Wasm {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub entry: Entry,
    /// Write the module to this file, or with - to standard output
    #[arg(short, value_name = "OUT", required_unless_present = "text")]
    pub output: Option<PathBuf>,
    /// Write the text format instead of bytes
    #[arg(long)]
    pub text: bool,
    /// Also catch uninitialized values and freed buffers, as `run` does, at some cost in speed
    #[arg(long)]
    pub all_checks: bool,
}

#[derive(Args)]
pub struct Stats {
    /// Print the loads and stores, and a simulated cache's hits and misses, to standard error
    #[arg(long)]
    pub stats: bool,
    /// Print the allocations, the peak and the copied bytes of the heap, and each leak, to standard error
    #[arg(long, conflicts_with = "stats")]
    pub memory: bool,
    /// The size of the cache of `--stats`
    #[arg(long, value_name = "BYTES", requires = "stats", default_value_t = CacheShape::default().size())]
    pub cache_size: u32,
    /// The size of its lines
    #[arg(long, value_name = "BYTES", requires = "stats", default_value_t = CacheShape::default().line())]
    pub cache_line: u32,
    /// The lines in each of its sets; 0 makes it fully associative
    #[arg(long, value_name = "N", requires = "stats", default_value_t = CacheShape::default().ways())]
    pub cache_ways: u32,
}

#[derive(Args, Default)]
pub struct Printing {
    /// Print ops in generic form
    #[arg(long)]
    pub mlir_print_op_generic: bool,
    /// Print locations
    #[arg(long)]
    pub mlir_print_debuginfo: bool,
    /// Print maps and locations in place, with no aliases
    #[arg(long)]
    pub mlir_print_local_scope: bool,
    /// Print the IR to standard error after each pass
    #[arg(long)]
    pub mlir_print_ir_after_all: bool,
    /// Or before each
    #[arg(long)]
    pub mlir_print_ir_before_all: bool,
    /// Or after these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',', value_parser = pass_name)]
    pub mlir_print_ir_after: Vec<String>,
    /// Or before these
    #[arg(long, value_name = "PASSES", value_delimiter = ',', value_parser = pass_name)]
    pub mlir_print_ir_before: Vec<String>,
    /// Print it after a pass only if that has changed it
    #[arg(long)]
    pub mlir_print_ir_after_change: bool,
    /// Print it after a pass only if that has failed
    #[arg(long)]
    pub mlir_print_ir_after_failure: bool,
    /// Print the whole module, even for a pass on functions
    #[arg(long)]
    pub mlir_print_ir_module_scope: bool,
    /// Write each dump to a file in this folder, and not to standard error
    #[arg(long, value_name = "FOLDER")]
    pub mlir_print_ir_tree_dir: Option<PathBuf>,
}

impl Printing {
    pub fn options(&self) -> PrintOptions {
        let mut options = PrintOptions::default();
        options.generic = self.mlir_print_op_generic;
        options.locations = self.mlir_print_debuginfo;
        options.local_scope = self.mlir_print_local_scope;
        options
    }
}

fn pass_name(name: &str) -> Result<String, String> {
    check_pass(&PassEntry::new(name, "")).map(|()| name.into())
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Verified {
    All,
    /// An error that is not expected is no failure
    OnlyExpected,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum OptEmit {
    Mlir,
    Llvm,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GraphFormat {
    Svg,
    Dot,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum InputLanguage {
    Toy,
    Mlir,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Emit {
    /// The syntax tree
    Ast,
    /// The toy dialect
    Mlir,
    /// Affine loops
    MlirAffine,
    /// The LLVM dialect
    MlirLlvm,
    /// LLVM IR
    Llvm,
    /// What the lowered program prints
    Jit,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Engine {
    Interpreter,
    /// Compile to WebAssembly, and run that
    Wasm,
}

pub struct Invocation {
    pub verb: Verb,
    /// `None` if no flag named any.
    pub passes: Option<Vec<PassEntry>>,
}

pub enum Refusal {
    /// Also `--help` and `--version`.
    Usage(clap::Error),
    Report(Report),
}

pub fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Invocation, Refusal> {
    let mut for_clap: Vec<_> = arguments.by_ref().take(2).collect();
    let command = CommandLine::command();
    let verb = for_clap.get(1).and_then(|name| command.find_subcommand(name));
    let mut passes = None;
    while let Some(argument) = arguments.next() {
        // clap knows a flag of one letter with one dash only.
        let argument = argument
            .to_str()
            .filter(|text| matches!(text.split('=').next(), Some("--x" | "--e" | "--O0" | "--O1" | "--O2" | "--O3")))
            .map_or(argument.clone(), |text| text[1..].into());
        let flag = argument.to_str().and_then(long_flag).zip(verb);
        match flag {
            _ if argument == "--" => for_clap.extend([argument].into_iter().chain(arguments.by_ref())),
            Some(((name, _), verb))
                if matches!(verb.get_name(), "compile" | "verify" | "log" | "lesson" | "grade")
                    || name == "help"
                    || has_flag(verb, name) =>
            {
                for_clap.push(format!("--{}", argument.to_string_lossy().trim_start_matches('-')).into());
            }
            Some(((name, value), _)) => {
                let named = passes_named(name, value, &mut arguments)
                    .map_err(|why| Refusal::Report(Report::unlocated(&why)))?;
                passes.get_or_insert_with(Vec::new).extend(named);
            }
            None => for_clap.push(argument),
        }
    }
    let verb = CommandLine::try_parse_from(for_clap).map_err(Refusal::Usage)?.verb;
    Ok(Invocation { verb, passes })
}

/// The name and value of a flag that is longer than one letter, with one dash or two.
fn long_flag(argument: &str) -> Option<(&str, Option<&str>)> {
    let flag = argument.strip_prefix("--").or(argument.strip_prefix('-'))?;
    let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
    (name.len() > 1 && !matches!(name, "O0" | "O1" | "O2" | "O3")).then_some((name, value))
}

fn has_flag(verb: &clap::Command, name: &str) -> bool {
    verb.get_arguments().any(|argument| argument.get_long() == Some(name))
}

fn passes_named(
    name: &str,
    value: Option<&str>,
    rest: &mut impl Iterator<Item = OsString>,
) -> Result<Vec<PassEntry>, String> {
    let passes = match (name, value) {
        ("pass-pipeline", Some(pipeline)) => parse_pipeline(pipeline)?,
        ("pass-pipeline", None) => {
            parse_pipeline(&rest.next().ok_or("`--pass-pipeline` needs a value")?.to_string_lossy())?
        }
        _ if name.starts_with("mlir-") => return Err(format!("this command has no flag `--{name}`")),
        _ => vec![PassEntry::new(name, value.unwrap_or_default())],
    };
    passes.iter().try_for_each(check_pass).map(|()| passes)
}
