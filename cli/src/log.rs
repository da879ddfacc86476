//! The verb `log`.

use crate::arguments::Log;
use crate::io;
use toyground_core::driver::{PassLog, Report};

pub fn log(arguments: &Log) -> Result<(), Report> {
    let (name, reader) = io::read_log(&arguments.file)?;
    let log = PassLog::new(&name, reader)?;
    io::print(&match *arguments {
        Log { stage: Some(stage), follow: Some(line), .. } => log.follow(stage, line)?,
        Log { stage: Some(stage), changes: true, .. } => log.changes(stage)?,
        Log { stage: Some(stage), .. } => {
            let (text, warnings) = log.text(stage)?;
            io::complain(&warnings);
            text
        }
        Log { find: Some(ref query), .. } => log.search(query),
        _ => log.stages(),
    })
}
