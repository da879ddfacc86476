use super::{Document, Job, Move, PaneId, Split, Theme, Watch, WatchDependences, WatchLanes};
use crate::files::Opened;
use crate::shared::Shared;
use toyground_core::playground::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The editor's whole text.
    Edit(String),
    /// Names the program, which makes a draft of it.
    Rename(String),
    NewProgram,
    Open(Document, Bookmark),
    /// Opens the link in a URL's fragment, if it holds one.
    OpenFragment(String),
    SwitchLanguage(Language),
    SetPasses {
        passes: Vec<PassEntry>,
        /// The entry of `passes` whose stage to go to.
        show: Option<usize>,
    },

    /// Puts the editor's caret at this offset.
    MoveCaret(u32),
    /// The editor wants the name at this offset explained.
    Explain(u32),

    Go(Position),
    ShowText(TextKind),
    Move(Move),
    Select(Option<Selection>),
    Try(Trial),
    UndoTrial,

    /// Folds or opens a box of the graph.
    Fold(Fold),
    /// Anything done in the Iterations view.
    Watch(Watch),
    WatchLanes(WatchLanes),
    WatchDependences(WatchDependences),
    /// Running and timing compiled code.
    Execute(super::Execute),
    Learn(super::Learn),
    Present(super::Present),
    Slides(super::EditSlides),
    /// Asks for the graph as a file, or says that it has been made.
    SavePicture(Option<super::PictureFormat>),
    SetIrMode(IrMode),
    SetSpelling(Spelling),
    Resize(Split, f64),
    Maximize(Option<PaneId>),
    /// Brings a pane to the front, where the panes are tabs.
    ShowPane(PaneId),
    SetTheme(Theme),
    ShowPanel(Option<Panel>),
    Notify(Option<Notice>),
    Escape,

    Start(Errand),
    Perform(Effect),

    Answered(Job, Box<Response>),
    /// The worker crashed or hung on this job, and is gone. The text says which.
    Failed(Job, String),
    /// The worker was ended in the middle of a job that nobody waits for.
    WorkerReplaced,
    /// So many bytes of the compiler have arrived.
    CompilerLoading(u32),
    Retry,
}

/// Something that the learner asked for, and that needs an answer from the worker first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errand {
    Share,
    Copy(ExportFormat),
    Download(ExportFormat),
    EditFromHere,
}

/// What the reducer leaves to the browser.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Shows this fragment in the address bar, and copies the address.
    Share(String),
    ShareDeck(String),
    Copy {
        what: &'static str,
        text: String,
    },
    /// Moves the draft with this id to the trash.
    DeleteDraft(u64),
    DeleteDeck(u64),
    /// Takes the item with this id out of the trash.
    Restore(u64),
    /// Deletes these items of the trash for good.
    Purge(Vec<u64>),
    BackUp,
    OpenFile(Opened),
    Download {
        name: String,
        text: String,
    },
}

/// The menu or popover that is open.
#[derive(Clone, Debug, PartialEq)]
pub enum Panel {
    Programs,
    Export,
    Keys,
    Steps,
    WhyNot,
    Pipeline,
    Slides,
    Share(Sharing),
    /// Text that the clipboard did not take.
    CopyByHand(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sharing {
    pub fragment: String,
    pub is_deck: bool,
    pub is_copied: bool,
}

impl Panel {
    /// These are used together with the panes, so a click elsewhere leaves them open.
    pub fn stays_open(&self) -> bool {
        matches!(self, Panel::WhyNot | Panel::Pipeline | Panel::Slides)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    /// A warning stays until it is dismissed.
    pub is_warning: bool,
    /// There is more to read or to do than a word of confirmation needs time for.
    pub is_long: bool,
    /// A button's label, and what it does.
    pub offer: Option<(&'static str, Shared<Action>)>,
}

impl Notice {
    pub fn info(text: impl Into<String>) -> Self {
        Notice { text: text.into(), is_warning: false, is_long: false, offer: None }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Notice { is_warning: true, ..Notice::info(text) }
    }

    pub fn lasting(self) -> Self {
        Notice { is_long: true, ..self }
    }

    pub fn offering(self, label: &'static str, action: Action) -> Self {
        Notice { offer: Some((label, Shared::new(action))), ..self.lasting() }
    }
}
