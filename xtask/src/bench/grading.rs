//! Marking a class of 300, beside one of 30.

use super::{folder, median, release_command};
use crate::process::{announce, command, root};
use anyhow::{Result, ensure};
use std::fs;
use std::path::Path;
use std::time::Instant;

const CLASSES: [usize; 2] = [30, 300];
const RUNS: usize = 3;
const RIGHT: &str = "print(a + a);";
/// The ends of the programs of each ten students: right, wrong, cheating, broken and endless.
const ENDINGS: [&str; 10] = [
    RIGHT,
    RIGHT,
    RIGHT,
    RIGHT,
    RIGHT,
    "print(a);",
    "print(a + a + a);",
    "var b = a + a; print([2, 4]);",
    "print(a + );",
    "while (0 < 1) {} print(a + a);",
];

pub fn grading() -> Result<()> {
    let toyground = release_command()?;
    announce("Timing toyground grade");
    let mut samples = CLASSES.map(|_| Vec::new());
    for _ in 0..RUNS {
        for (students, samples) in CLASSES.into_iter().zip(&mut samples) {
            samples.push(milliseconds_to_mark(students, &toyground)?);
        }
    }
    let [small, large] = samples.map(median);
    let [few, many] = CLASSES;
    println!("{few} answers: {small:.0} ms; {many} answers: {large:.0} ms; ratio {:.1}, at most 15", large / small);
    Ok(())
}

fn milliseconds_to_mark(students: usize, toyground: &Path) -> Result<f64> {
    let endings = ENDINGS.iter().cycle().take(students);
    let mut table = String::from("name,link\n");
    for (student, ending) in endings.clone().enumerate() {
        let source = format!("def main() {{ var a = [1, 2]; var own{student} = 0; {ending} }}");
        table += &format!("Student {student},\"#source={}&passes=canonicalize\"\n", source.replace(' ', "%20"));
    }
    let answers = folder()?.join("answers.csv");
    fs::write(&answers, table)?;

    let start = Instant::now();
    let output =
        command(toyground).arg("grade").arg(root().join("frontend/templates/lesson.md")).arg(answers).output()?;
    let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
    let summary = format!("{} of {students} solved\n", endings.filter(|&&ending| ending == RIGHT).count());
    ensure!(output.stderr == summary.as_bytes(), "wrong marks: {}", String::from_utf8_lossy(&output.stderr));
    Ok(milliseconds)
}
