//! The views of one program, asked for as the page asks for them.
#![allow(dead_code, reason = "each test file uses some of it")]

use toyground_core::playground::*;

pub const EXACT: PrintOptions = PrintOptions { exact: true, generic: false, locations: false };

pub struct Page {
    playground: Playground,
    source: String,
    pub timeline: Timeline,
    pub problems: Vec<Problem>,
    pub position: Position,
    pub selection: Option<Selection>,
    pub print_options: PrintOptions,
}

macro_rules! ask {
    ($playground:expr, $request:expr => $variant:ident) => {
        match $playground.answer($request) {
            Response::$variant(view) => view,
            other => panic!("{other:?}"),
        }
    };
}

impl Page {
    /// At the last stage.
    pub fn open(source: &str, passes: &str) -> Page {
        let language = if source.starts_with("def") { Language::Toy } else { Language::Mlir };
        let program = Program::new(source, language, parse_pipeline(passes).unwrap());
        let mut playground = Playground::default();
        let compiled = ask!(playground, Request::Compile { program, bookmark: Bookmark::default() } => Compiled);
        let timeline = compiled.timeline.unwrap_or_else(|| panic!("{:?}", compiled.problems));
        Page {
            playground,
            source: source.into(),
            position: Position::new(timeline.stages.len() - 1, None),
            timeline,
            problems: compiled.problems,
            selection: None,
            print_options: PrintOptions::default(),
        }
    }

    /// Puts the caret just inside the first place with this text.
    pub fn select(&mut self, text: &str) -> &mut Page {
        let from = self.source.find(text).unwrap() as u32 + 1;
        self.selection = Some(Selection::Source(TextRange { from, to: from }));
        self
    }

    pub fn ir(&mut self) -> IrView {
        self.ir_in(IrMode::Changes)
    }

    pub fn ir_in(&mut self, mode: IrMode) -> IrView {
        let request = Request::Ir { position: self.position.clone(), mode, print_options: self.print_options };
        ask!(self.playground, request => Ir)
    }

    pub fn loops(&mut self) -> LoopsView {
        ask!(self.playground, Request::Loops { position: self.position.clone(), print_options: self.print_options } => Loops)
    }

    pub fn steps(&mut self) -> Vec<StepView> {
        ask!(self.playground, Request::Steps { position: self.position.clone(), print_options: self.print_options } => Steps)
            .steps
    }

    pub fn inspection(&mut self) -> Inspection {
        let Page { selection, print_options, .. } = *self;
        ask!(self.playground, Request::Inspect { position: self.position.clone(), selection, print_options } => Inspection)
    }

    pub fn contents(&mut self) -> Contents {
        let request = Request::Contents { position: self.position.clone(), selection: self.selection.unwrap() };
        ask!(self.playground, request => Contents)
    }

    pub fn dependences(&mut self, choice: Option<usize>) -> DependencesView {
        let request =
            Request::Dependences { position: self.position.clone(), choice, print_options: self.print_options };
        ask!(self.playground, request => Dependences)
    }

    pub fn iterations(&mut self, nest: usize, iteration: usize) -> IterationsView {
        let Page { selection, print_options, .. } = *self;
        let mut playhead = Playhead::default();
        playhead.nest = Some(nest);
        playhead.iteration = iteration;
        playhead.cell = Some(CellId::default());
        let request = Request::Iterations { position: self.position.clone(), selection, playhead, print_options };
        ask!(self.playground, request => Iterations)
    }

    pub fn lanes(&mut self) -> LanesView {
        let Page { selection, print_options, .. } = *self;
        let playhead = LanePlayhead::default();
        ask!(self.playground, Request::Lanes { position: self.position.clone(), selection, playhead, print_options } => Lanes)
    }

    pub fn copies(&mut self) -> CopiesView {
        ask!(self.playground, Request::Copies { position: self.position.clone() } => Copies)
    }

    pub fn memory(&mut self) -> MemoryView {
        ask!(self.playground, Request::Memory { stage: self.position.stage } => Memory)
    }

    pub fn lowering(&mut self) -> LoweringView {
        ask!(self.playground, Request::Lowering { position: self.position.clone() } => Lowering)
    }

    pub fn traffic(&mut self) -> Vec<StageTraffic> {
        ask!(self.playground, Request::Traffic { stage: self.position.stage, cache: CacheShape::default() } => Traffic)
    }
}
