//! Everything that can happen to the state, by feature. Each feature's module has its actions, and reduces them.

use super::{
    Arrange, BrowserEffect, Edit, EditSlides, EditTableGen, Effect, Execute, Export, Grade, Learn, Navigate, Overlay,
    Present, Race, ReadLog, StepThrough, StorageEffect, Watch, WatchDependences, WatchLanes, WatchMemory, Worker,
    Write,
};

/// Declares the enum, and lets a feature's action stand wherever an `Action` is wanted.
macro_rules! actions {
    ($($(#[$doc:meta])* $variant:ident($feature:ty),)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Action {
            $($(#[$doc])* $variant($feature),)*
        }

        $(impl From<$feature> for Action {
            fn from(action: $feature) -> Action {
                Action::$variant(action)
            }
        })*
    };
}

actions! {
    Edit(Edit),
    EditTableGen(EditTableGen),
    ReadLog(ReadLog),
    Navigate(Navigate),
    Arrange(Arrange),
    /// Anything done in the Iterations view.
    Watch(Watch),
    WatchLanes(WatchLanes),
    WatchDependences(WatchDependences),
    WatchMemory(WatchMemory),
    /// Running and timing compiled code.
    Execute(Execute),
    /// Setting schedules against each other.
    Race(Race),
    /// Stepping through a run of the interpreter.
    StepThrough(StepThrough),
    Learn(Learn),
    /// Writing a lesson.
    Write(Write),
    Grade(Grade),
    Present(Present),
    Slides(EditSlides),
    Export(Export),
    Overlay(Overlay),
    Worker(Worker),
    /// It changes no state, and passes straight through.
    Perform(Effect),
}

impl From<StorageEffect> for Action {
    fn from(effect: StorageEffect) -> Action {
        Action::Perform(Effect::Storage(effect))
    }
}

impl From<BrowserEffect> for Action {
    fn from(effect: BrowserEffect) -> Action {
        Action::Perform(Effect::Browser(effect))
    }
}
