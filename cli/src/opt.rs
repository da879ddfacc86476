//! The verb `opt`, with the flags by which `mlir-opt` runs a test.

use crate::arguments::Opt;
use crate::arguments::OptEmit;
use crate::dumps::Dumper;
use crate::expectations;
use crate::io::{self, SourceText};
use crate::timing::Timings;
use toyground_core::driver::{Message, Report, Source, pass_class};
use toyground_core::playground::{CHUNK_MARKER, Language, PassEntry, chunks};

struct Run<'a> {
    arguments: &'a Opt,
    passes: &'a [PassEntry],
    dumper: Dumper<'a>,
    timings: Timings,
    /// Those of the current chunk, if they are to be verified.
    messages: Vec<Message>,
}

/// A chunk that fails does not keep the others from running.
pub fn opt(arguments: &Opt, passes: &[PassEntry]) -> Result<(), Report> {
    let text = SourceText::read(&arguments.input)?;
    let mut source = text.source();
    source.keeps_unknown = arguments.input.allow_unregistered_dialect;
    let ranges = match &arguments.split_input_file {
        Some(_) if source.language == Language::Toy => {
            return Err(Report::unlocated("only MLIR can be split, and this input is Toy"));
        }
        Some(marker) => chunks(source.text, marker),
        None => std::iter::once(0..source.text.len()).collect(),
    };
    let dumper = Dumper::new(&arguments.printing);
    let mut run = Run { arguments, passes, dumper, timings: Timings::default(), messages: Vec::new() };
    let mut outputs = Vec::new();
    let mut has_failed = false;
    let mut line = 1;
    let mut counted_to = 0;
    for range in ranges {
        line += source.text[std::mem::replace(&mut counted_to, range.start)..range.start].matches('\n').count() as u32;
        // It is given alone, so that a chunk costs no more than its own length.
        let chunk = source.part(range, line);
        let output = run.chunk(chunk).inspect_err(|error| run.report(error)).ok();
        has_failed |= match arguments.verify_diagnostics {
            Some(verified) => {
                !expectations::check(source.name, chunk.text, line, &std::mem::take(&mut run.messages), verified)?
            }
            None => output.is_none(),
        };
        outputs.push(output);
    }
    if outputs.iter().any(Option::is_some) && !(has_failed && arguments.output.is_some()) {
        let append = |text: String, next: String| text + CHUNK_MARKER + "\n" + &next;
        let text = outputs.into_iter().map(Option::unwrap_or_default).reduce(append).unwrap_or_default();
        io::write(arguments.output.as_deref(), &text)?;
    }
    if arguments.mlir_timing {
        io::complain(&run.timings.report());
    }
    if has_failed { Err(Report::default()) } else { Ok(()) }
}

impl Run<'_> {
    fn chunk(&mut self, source: Source) -> Result<String, Report> {
        let mut module = self.timings.time("Parser", || source.load())?;
        self.report(&module.remarks);
        for pass in self.passes {
            let remarks = self.timings.time(&pass_class(&pass.name), || self.dumper.apply(&mut module, pass))?;
            self.report(&remarks);
        }
        if self.arguments.emit == OptEmit::Llvm {
            return module.to_llvm_ir();
        }
        // `mlir-opt` ends with a blank line.
        Ok(self.timings.time("Output", || module.print(self.arguments.printing.options()) + "\n"))
    }

    fn report(&mut self, report: &Report) {
        match self.arguments.verify_diagnostics {
            Some(_) => self.messages.extend_from_slice(report.messages()),
            None => io::complain(report),
        }
    }
}
