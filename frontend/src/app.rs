//! The root component. It hands each action to the [`Tab`], and then does what only the browser can.

mod browser;
mod double_press;
mod effects;
mod listeners;
mod tab;

use crate::announcements::announcements;
use crate::browser::web_storage::WebStorage;
use crate::browser::worker::{Compiler, WorkerEvent};
use crate::browser::{address, course, offline, upload};
use crate::classroom::{EmbedBar, PresentBar, slide};
use crate::header::Header;
use crate::panes::{ChosenPanes, GraphPicture, Workspace, pane_tabs};
use crate::passes::Passes;
use crate::state::{Action, Edit, Learn, Overlay, SIZES, State, Theme};
use crate::storage::Storage;
use crate::store::Store;
use crate::widgets::{Notices, OpTooltip};
use browser::Window;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::document_element;
use tab::Tab;
use yew::prelude::*;

/// Answers come in quick succession, and are drawn together: first the code, then what it does. None waits longer than this.
const REDRAW_MILLISECONDS: u32 = 50;
/// Firefox puts the request for persistent storage to the visitor, so it waits for work to keep, and for a pause in it.
const PERSISTENCE_PAUSE_MILLISECONDS: u32 = 2_000;

pub struct App {
    tab: Tab<WebStorage, Window>,
    dispatch: Callback<Action>,
    compiler: Compiler,
    runner: crate::runner::Runner,
    is_fetching_course: bool,
    has_shown_first_view: bool,
    pending_redraw: Option<Timeout>,
    pending_persistence: Option<Timeout>,
    has_asked_for_persistence: bool,
    _listeners: Vec<EventListener>,
}

#[expect(clippy::large_enum_variant, reason = "nearly every message is an action")]
pub enum Message {
    Action(Action),
    Worker(WorkerEvent),
    AddressChanged,
    ClickOutsidePanel,
    AnotherTabSaved,
    PausedWork,
    Redraw,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        // An embedded page is a guest: it neither reads nor changes what the visitor keeps.
        let is_embedded = address::option("embed").is_some();
        let storage = match is_embedded {
            true => Storage::new(WebStorage::NONE, WebStorage::NONE),
            false => Storage::new(WebStorage::local(), WebStorage::session()),
        };
        let mut tab = Tab::load(storage, Window, is_embedded);
        tab.state.make_mut().theme = asked_theme().or(tab.state.theme);
        show_theme(tab.state.theme);

        let dispatch = context.link().callback(Message::Action);
        let compiler = Compiler::new(context.link().callback(Message::Worker));
        let _listeners = listeners::listen(context.link(), &dispatch);
        let mut app = App {
            tab,
            dispatch,
            compiler,
            runner: Default::default(),
            is_fetching_course: false,
            has_shown_first_view: false,
            pending_redraw: None,
            pending_persistence: None,
            has_asked_for_persistence: false,
            _listeners,
        };
        app.start_work();
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let is_answer = matches!(message, Message::Worker(_));
        self.is_fetching_course &= !matches!(message, Message::Action(Action::Learn(Learn::Fetched(_))));
        let action = match message {
            Message::Action(action) => Some(action),
            Message::Worker(event) => self.compiler.handle(event, self.tab.state.needs_compiling()),
            // It is read only now: messages may wait, and the visitor may have gone back or forward again since.
            Message::AddressChanged => Some(Edit::OpenFragment(address::fragment()).into()),
            Message::ClickOutsidePanel => self
                .tab
                .state
                .panel
                .as_ref()
                .filter(|panel| !panel.stays_open())
                .map(|_| Action::Overlay(Overlay::ShowPanel(None))),
            Message::AnotherTabSaved => {
                self.tab.catch_up();
                self.start_work();
                return true;
            }
            Message::PausedWork => {
                self.has_asked_for_persistence = true;
                browser::ask_for_persistent_storage();
                None
            }
            Message::Redraw => return true,
        };
        let Some(action) = action else { return false };
        let before = self.tab.state.clone();
        if let Some(effect) = self.tab.apply(action) {
            self.perform(effect);
        }
        self.start_work();
        if self.tab.state.theme != before.theme {
            show_theme(self.tab.state.theme);
        }
        self.plan_persistence(context);
        // The files that the first view did not need may have the network now.
        if !(self.has_shown_first_view || self.compiler.is_busy() || self.tab.state.is_embedded) {
            self.has_shown_first_view = true;
            offline::keep_site();
        }
        let can_wait = is_answer && self.compiler.is_busy() && before.awaited() == self.tab.state.awaited();
        if can_wait && self.pending_redraw.is_none() {
            let app = context.link().clone();
            self.pending_redraw = Some(Timeout::new(REDRAW_MILLISECONDS, move || app.send_message(Message::Redraw)));
        }
        !can_wait
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.pending_redraw = None;
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let store = Store { state: State::on_show(&self.tab.state), dispatch: self.dispatch.clone() };
        let is_presenting = store.presentation.is_on;
        let is_embedded = store.is_embedded;
        let class = classes!(is_presenting.then_some("presenting"), is_embedded.then_some("embedded"));
        let style = is_presenting.then(|| format!("--size: {}", SIZES[store.presentation.size]));
        html! {
            <>
                if is_embedded {
                    <EmbedBar ..store.clone() />
                } else if is_presenting {
                    <PresentBar ..store.clone() />
                } else {
                    <Header ..store.clone() />
                    <crate::tutorial::TutorialPanel ..store.clone() />
                }
                <main {class} {style} data-busy={(self.compiler.is_busy() || self.is_fetching_course).to_string()}
                    data-awaited={["code", "runs", "nothing"][self.tab.state.awaited() as usize]}>
                    {slide(&store)}
                    <Passes ..store.clone() />
                    if is_presenting || is_embedded {
                        <ChosenPanes ..store.clone() />
                    } else {
                        {pane_tabs(&store)}
                        <Workspace ..store.clone() />
                    }
                </main>
                {announcements(&store)}
                <GraphPicture ..store.clone() />
                {upload::pickers(&store.dispatch)}
                <OpTooltip names={store.names()} />
                <Notices ..store />
            </>
        }
    }
}

impl App {
    /// Whatever the state wants and lacks.
    fn start_work(&mut self) {
        let files = self.tab.state.missing_course_files();
        if !files.is_empty() && !std::mem::replace(&mut self.is_fetching_course, true) {
            let dispatch = self.dispatch.clone();
            wasm_bindgen_futures::spawn_local(async move {
                dispatch.emit(Learn::Fetched(course::fetch(files).await).into())
            });
        }
        self.runner.follow(self.tab.state.next_task(), &self.dispatch);
        if !self.compiler.is_busy()
            && let Some(job) = self.tab.state.next_job()
        {
            self.compiler.start(job);
        }
    }

    /// A question from the browser has no place in a lecture.
    fn plan_persistence(&mut self, context: &Context<Self>) {
        if self.has_asked_for_persistence || self.tab.state.presentation.is_on || self.tab.state.is_embedded {
            self.pending_persistence = None;
        } else if std::mem::take(&mut self.tab.has_saved_work) {
            let app = context.link().clone();
            let ask = move || app.send_message(Message::PausedWork);
            self.pending_persistence = Some(Timeout::new(PERSISTENCE_PAUSE_MILLISECONDS, ask));
        }
    }
}

/// With `?theme=dark`, a page that embeds this one has it match its own colours.
fn asked_theme() -> Option<Theme> {
    serde_json::from_value(address::option("theme")?.into()).ok()
}

fn show_theme(theme: Option<Theme>) {
    if let Some(theme) = theme {
        let _ = document_element().set_attribute("data-theme", if theme == Theme::Dark { "dark" } else { "light" });
    }
}
