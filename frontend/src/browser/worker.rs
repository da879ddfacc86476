//! The page's end of the worker: one job at a time, and a new worker whenever the old one has died or been given up on.

use crate::state::{Action, Job};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Interval;
use toyground_core::playground::Request;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, Worker};
use yew::Callback;

const WORKER_URL: &str = concat!("start-worker.js?build=", env!("BUILD_ID"));
/// The time after which a job counts as hung.
const LIMIT_SECONDS: u32 = 30;
/// The time for which a job may keep a newer program waiting.
const PATIENCE_SECONDS: u32 = 2;

/// The compiler runs in one, and compiled code in another.
pub fn spawn() -> Result<Worker, wasm_bindgen::JsValue> {
    Worker::new(WORKER_URL)
}

/// Carries the number of the worker that it is from, since a dead worker's last words may arrive late.
pub struct WorkerEvent(u32, Happening);

enum Happening {
    Message(String),
    Error,
    SecondPassed,
}

pub struct Compiler {
    on_event: Callback<WorkerEvent>,
    workers_started: u32,
    connection: Option<Connection>,
    job: Option<Job>,
    /// Counted in ticks, not read from the clock, so that a laptop's sleep is no hang.
    seconds_on_job: u32,
    ticker: Option<Interval>,
}

struct Connection {
    worker: Worker,
    is_ready: bool,
    _listeners: [EventListener; 2],
}

impl Compiler {
    pub fn new(on_event: Callback<WorkerEvent>) -> Self {
        Compiler { on_event, workers_started: 0, connection: None, job: None, seconds_on_job: 0, ticker: None }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn start(&mut self, job: Job) {
        self.job = Some(job);
        match &self.connection {
            Some(_) => self.send(),
            None => self.connect(),
        }
    }

    /// `is_outdated` says that the program has changed since the job began.
    pub fn handle(&mut self, WorkerEvent(sender, happening): WorkerEvent, is_outdated: bool) -> Option<Action> {
        if sender != self.workers_started {
            return None;
        }
        let is_ready = self.connection.as_ref().is_some_and(|connection| connection.is_ready);
        match happening {
            Happening::Message(_) if !is_ready => {
                self.connection.as_mut()?.is_ready = true;
                self.send();
                None
            }
            Happening::Message(text) => match serde_json::from_str(&text) {
                Ok(response) => Some(Action::Answered(self.finish()?, response)),
                Err(_) => self.fail("The compiler's answer could not be read; reloading the page may help.".into()),
            },
            Happening::Error if is_ready => self.fail("The compiler crashed, and was restarted.".into()),
            Happening::Error => self.fail("The compiler could not be loaded.".into()),
            Happening::SecondPassed => {
                self.seconds_on_job += 1;
                if is_outdated && self.seconds_on_job >= PATIENCE_SECONDS && self.holds_up_compiling() {
                    self.connection = None;
                    return self.finish().map(|_| Action::WorkerReplaced);
                }
                (self.seconds_on_job >= LIMIT_SECONDS).then_some(())?;
                self.fail(format!("The compiler reached the limit of {LIMIT_SECONDS} seconds, and was restarted."))
            }
        }
    }

    /// A compilation itself is left to finish, or steady typing would never let one end.
    fn holds_up_compiling(&self) -> bool {
        matches!(&self.job, Some(Job::Ask(request)) if *request != Request::Catalog)
    }

    fn connect(&mut self) {
        self.workers_started += 1;
        let report = self.reporter();
        let Ok(worker) = spawn() else { return report.emit(Happening::Error) };
        let on_message = EventListener::new(&worker, "message", {
            let report = report.clone();
            move |event| {
                let text = event.unchecked_ref::<MessageEvent>().data().as_string();
                report.emit(Happening::Message(text.unwrap_or_default()));
            }
        });
        let options = EventListenerOptions::enable_prevent_default();
        let on_error = EventListener::new_with_options(&worker, "error", options, move |event| {
            event.prevent_default();
            report.emit(Happening::Error);
        });
        self.connection = Some(Connection { worker, is_ready: false, _listeners: [on_message, on_error] });
    }

    fn send(&mut self) {
        let (Some(connection), Some(job)) = (&self.connection, &self.job) else { return };
        let report = self.reporter();
        let text = serde_json::to_string(&job.request()).unwrap_or_default();
        if connection.worker.post_message(&text.into()).is_err() {
            report.emit(Happening::Error);
        }
        self.seconds_on_job = 0;
        self.ticker = Some(Interval::new(1000, move || report.emit(Happening::SecondPassed)));
    }

    fn reporter(&self) -> Callback<Happening> {
        let sender = self.workers_started;
        self.on_event.reform(move |happening| WorkerEvent(sender, happening))
    }

    fn finish(&mut self) -> Option<Job> {
        self.ticker = None;
        self.job.take()
    }

    fn fail(&mut self, why: String) -> Option<Action> {
        self.connection = None;
        Some(Action::Failed(self.finish()?, why))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
