//! The page's end of the worker: one job at a time, and a new worker whenever the old one has died or been given up on.

use super::thread::{Report, Thread};
use crate::runner::tasks::ToWorker;
use crate::state::{Action, Job, Worker};
use crate::wire;
use gloo::timers::callback::Interval;
use toyground_core::playground::Request;
use yew::Callback;

/// The time after which a job counts as hung.
const LIMIT_SECONDS: u32 = 30;
/// The time for which a job may keep a newer program waiting.
const PATIENCE_SECONDS: u32 = 2;

/// Carries the number of the worker that it is from, since a dead worker's last words may arrive late.
pub struct WorkerEvent(u32, Happening);

enum Happening {
    Report(Report),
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
    thread: Thread,
    is_ready: bool,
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
            Happening::Report(Report::Loading(bytes)) => Some(Action::Worker(Worker::Loading(bytes))),
            Happening::Report(Report::Ready) => {
                self.connection.as_mut()?.is_ready = true;
                self.send();
                None
            }
            Happening::Report(Report::Answer(bytes)) => match wire::unpack(&bytes) {
                Some(response) => Some(Action::Worker(Worker::Answered(self.finish()?, response))),
                None => self.fail("The compiler's answer could not be read; reloading the page may help.".into()),
            },
            Happening::Report(Report::Error) if is_ready => {
                self.fail("The compiler crashed, and was restarted.".into())
            }
            Happening::Report(Report::Error) => self.fail("The compiler could not be loaded.".into()),
            Happening::SecondPassed => {
                self.seconds_on_job += 1;
                if is_outdated && self.seconds_on_job >= PATIENCE_SECONDS && self.holds_up_compiling() {
                    return self.replace_worker();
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
        let reporter = self.reporter();
        match Thread::spawn(move |report| reporter.emit(Happening::Report(report))) {
            Some(thread) => self.connection = Some(Connection { thread, is_ready: false }),
            None => self.reporter().emit(Happening::Report(Report::Error)),
        }
    }

    fn send(&mut self) {
        let (Some(connection), Some(job)) = (&self.connection, &self.job) else { return };
        let report = self.reporter();
        let is_sent = match job {
            Job::ReadLog { file, from } => connection.thread.send_piece(&file.blob, *from),
            _ => job.request().is_some_and(|request| connection.thread.send(&ToWorker::Request(request))),
        };
        if !is_sent {
            report.emit(Happening::Report(Report::Error));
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

    /// The job is dropped. If the state still wants it, it goes to the next worker.
    fn replace_worker(&mut self) -> Option<Action> {
        self.connection = None;
        self.finish().map(|_| Action::Worker(Worker::Replaced))
    }

    fn fail(&mut self, why: String) -> Option<Action> {
        self.connection = None;
        Some(Action::Worker(Worker::Failed(self.finish()?, why)))
    }
}
