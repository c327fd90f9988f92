//! How long a learner waits for a grade, through `learn --plain`.
//!
//! A solution is the slowest entry to grade, because nothing stops its search early.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use crate::measure::{PROGRAM, run, seconds};
use crate::report::{Goal, Report};

const ROUNDS: usize = 5;
const LESSONS: usize = 39;
const STORMS: [usize; 2] = [23, 37];

/// One running copy, and the prompt that it is waiting at.
struct Dialogue {
    child: Child,
    output: BufReader<ChildStdout>,
    said: String,
}

impl Dialogue {
    fn open(lesson: usize, home: &tempfile::TempDir) -> Self {
        let mut command = Command::new(PROGRAM);
        command.args(["learn", "--plain", "--lessons", &lesson.to_string()]).env("RETRYLAB_HOME", home.path());
        // A lesson taken alone warns of those that it leans on.
        command.stderr(Stdio::null());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the program starts");
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let mut dialogue = Self { child, output, said: String::new() };
        dialogue.listen();
        dialogue
    }

    /// The seconds from typing a line to the next prompt.
    fn say(&mut self, line: &str) -> f64 {
        let start = Instant::now();
        writeln!(self.child.stdin.as_mut().expect("it is piped"), "{line}").expect("the program is listening");
        self.listen();
        start.elapsed().as_secs_f64()
    }

    fn listen(&mut self) {
        let mut said = Vec::new();
        while !["go on. ", "number: ", "or hint: ", "or quit: "].iter().any(|prompt| said.ends_with(prompt.as_bytes()))
        {
            assert!(self.output.read_until(b' ', &mut said).expect("the program talks") > 0, "it ended early");
        }
        self.said = String::from_utf8_lossy(&said).into_owned();
    }
}

/// The slowest of a lesson's challenges, if it has any.
fn slowest_grade(lesson: usize) -> Option<f64> {
    let home = tempfile::tempdir().expect("there is a temporary folder");
    let mut dialogue = Dialogue::open(lesson, &home);
    let mut grades = Vec::new();
    while !dialogue.said.contains("\nReference\n") {
        if dialogue.said.ends_with("or hint: ") {
            grades.push(dialogue.say("solution"));
            assert!(dialogue.said.contains("Solution:"), "{}", dialogue.said);
        }
        dialogue.say("skip");
    }
    drop(dialogue.child.stdin.take());
    dialogue.child.wait().expect("the program ends");
    grades.into_iter().reduce(f64::max)
}

pub fn measure(report: &mut Report) {
    println!("From `solution` to the next prompt: the grade, the saving of progress and the run told");
    let quickest = |lesson| (0..ROUNDS).filter_map(|_| slowest_grade(lesson)).reduce(f64::min);
    let slowest = (1..=LESSONS).filter(|lesson| !STORMS.contains(lesson)).filter_map(quickest).reduce(f64::max);
    report.hold("the slowest challenge but the storm, s", slowest.expect("there are challenges"), Goal::AtMost(0.3));
    let storms = STORMS.into_iter().filter_map(quickest).reduce(f64::max);
    report.hold("the storm, s", storms.expect("they have challenges"), Goal::AtMost(1.0));
    let [small, storm] = seconds([&|| run("run lost-reply"), &|| run("run storm --set store.queue=100")]);
    report.note("one run of the lost reply, as a whole process, s", small);
    report.note("one run of the mended storm, s", storm);
}
