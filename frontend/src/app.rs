//! The root component. It runs the reducer, and after each action brings the worker, storage and address bar into line.

mod classroom;
mod saving;

use crate::announcements::announcements;
use crate::browser::shelf::BrowserShelf;
use crate::browser::worker::{Compiler, WorkerEvent};
use crate::browser::{address, clipboard, dom, download, offline, upload};
use crate::classroom::{EmbedBar, PresentBar, slide};
use crate::header::Header;
use crate::panes::{ChosenPanes, GraphPicture, Workspace, pane_tabs};
use crate::passes::Passes;
use crate::shared::Shared;
use crate::state::{Action, Effect, Notice, Panel, SIZES, State, Theme};
use crate::storage::Storage;
use crate::store::Store;
use crate::widgets::{Notices, OpTooltip};
use crate::{examples, keys};
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document_element, window};
use toyground_core::playground::{Bookmark, Language};
use yew::prelude::*;

/// Answers come in quick succession, and are drawn together: first the code, then what it does. None waits longer than this.
const REDRAW_MILLISECONDS: u32 = 50;

pub struct App {
    state: Shared<State>,
    dispatch: Callback<Action>,
    compiler: Compiler,
    runner: crate::runner::Runner,
    storage: Storage<BrowserShelf>,
    has_shown_first_view: bool,
    pending_redraw: Option<Timeout>,
    _listeners: Vec<EventListener>,
}

pub enum Message {
    Action(Action),
    Worker(WorkerEvent),
    ClickOutsidePanel,
    AnotherTabSaved,
    Redraw,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        // An embedded page is a guest: it neither reads nor changes what the visitor keeps.
        let is_embedded = address::option("embed").is_some();
        let storage = match is_embedded {
            true => Storage::new(BrowserShelf::NONE, BrowserShelf::NONE),
            false => Storage::new(BrowserShelf::local(), BrowserShelf::session()),
        };
        let first_visit = || (examples::first(Language::Toy), Bookmark::default(), Default::default());
        let (document, bookmark, layout) = storage.resume().unwrap_or_else(first_visit);
        let mut state = State::default();
        state.apply(Action::Open(document, bookmark));
        (state.layout, state.theme) = (layout, asked_theme().or(storage.theme()));
        state.is_embedded = is_embedded;
        storage.resume_lecture(&mut state);
        state.tutorial.progress = storage.progress();
        let resumed = state.clone();
        state.apply(Action::OpenFragment(address::fragment()));
        show_theme(state.theme);

        let dispatch = context.link().callback(Message::Action);
        let compiler = Compiler::new(context.link().callback(Message::Worker));
        let _listeners = listen(context.link(), &dispatch);
        let mut app = App {
            state: Shared::new(state),
            dispatch,
            compiler,
            runner: Default::default(),
            storage,
            has_shown_first_view: false,
            pending_redraw: None,
            _listeners,
        };
        crate::tutorial::keep_in_step(&mut app.state, &resumed, &mut app.storage);
        app.save_lecture_since(&resumed);
        app.keep_worker_busy();
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let is_answer = matches!(message, Message::Worker(_));
        let action = match message {
            Message::Action(action) => Some(action),
            Message::Worker(event) => self.compiler.handle(event, self.state.needs_compiling()),
            Message::ClickOutsidePanel => {
                self.state.panel.as_ref().filter(|panel| !panel.stays_open()).map(|_| Action::ShowPanel(None))
            }
            Message::AnotherTabSaved => {
                self.rescue_draft();
                return true;
            }
            Message::Redraw => return true,
        };
        let Some(action) = action else { return false };
        let before = self.state.clone();
        if let Some(effect) = self.state.make_mut().apply(action) {
            self.perform(effect);
        }
        self.keep_worker_busy();
        self.save_changes_since(&before);
        // The files that the first view did not need may have the network now.
        if !(self.has_shown_first_view || self.compiler.is_busy() || self.state.is_embedded) {
            self.has_shown_first_view = true;
            offline::keep_site();
        }
        let can_wait = is_answer && self.compiler.is_busy() && before.awaited() == self.state.awaited();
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
        let store = Store { state: self.state.clone(), dispatch: self.dispatch.clone() };
        let (is_presenting, is_embedded) = (store.presentation.is_on, store.is_embedded);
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
                <main {class} {style} data-busy={self.compiler.is_busy().to_string()}
                    data-awaited={["code", "runs", "nothing"][self.state.awaited() as usize]}>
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
                {upload::picker(&store.dispatch)}
                <OpTooltip catalog={store.views.catalog.view().cloned()} />
                <Notices ..store />
            </>
        }
    }
}

impl App {
    fn keep_worker_busy(&mut self) {
        self.runner.follow(self.state.next_task(), &self.dispatch);
        if !self.compiler.is_busy()
            && let Some(job) = self.state.next_job()
        {
            self.compiler.start(job);
        }
    }

    fn perform(&mut self, effect: Effect) {
        match effect {
            Effect::Share(fragment) => {
                address::set_fragment(&fragment);
                self.share(fragment, false);
            }
            Effect::ShareDeck(fragment) => self.share(fragment, true),
            Effect::Download { name, text } => {
                download::save(&name, download::ANY_TYPE, text.as_bytes(), &self.dispatch)
            }
            Effect::OpenFile(opened) => self.open_file(opened),
            Effect::DeleteDeck(deck) => self.delete_deck(deck),
            Effect::RestoreDeck(deck) => self.restore_deck(deck),
            Effect::Copy { what, text } => self.copy(what, text),
            Effect::DeleteDraft(draft) => {
                self.storage.delete(&draft);
                self.list_drafts();
                let undo = Action::Perform(Effect::RestoreDraft(draft));
                self.state.make_mut().notice = Some(Notice::info("Draft deleted.").offering("Undo", undo));
            }
            Effect::RestoreDraft(draft) => {
                self.storage.put(draft);
                self.list_drafts();
            }
        }
    }

    fn copy(&self, what: &'static str, text: String) {
        let dispatch = self.dispatch.clone();
        wasm_bindgen_futures::spawn_local(async move {
            dispatch.emit(if clipboard::copy(&text).await {
                Action::Notify(Some(Notice::info(format!("{what} copied."))))
            } else {
                Action::ShowPanel(Some(Panel::CopyByHand(text)))
            });
        });
    }
}

fn listen(app: &html::Scope<App>, dispatch: &Callback<Action>) -> Vec<EventListener> {
    let (on_hash, on_storage, on_pointer) = (dispatch.clone(), app.clone(), app.clone());
    let mut listeners = vec![
        keys::listen(dispatch.clone()),
        EventListener::new(&window(), "hashchange", move |_| on_hash.emit(Action::OpenFragment(address::fragment()))),
        EventListener::new(&window(), "storage", move |_| on_storage.send_message(Message::AnotherTabSaved)),
        EventListener::new(&window(), "pointerdown", move |event| {
            if dom::closest(event, ".panel-anchor, .notices").is_none() {
                on_pointer.send_message(Message::ClickOutsidePanel);
            }
        }),
    ];
    listeners.extend(upload::listen_for_drops(dispatch));
    listeners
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
