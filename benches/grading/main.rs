//! How long a learner waits for a grade, through `learn --plain`. Exits with 1 if a figure misses its goal.
//!
//! A solution is the slowest entry to grade, because nothing stops its search early.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, ExitCode, Stdio};
use std::time::Instant;

const PROGRAM: &str = env!("CARGO_BIN_EXE_retrylab");
const ROUNDS: usize = 5;
const LESSONS: usize = 25;
const STORM: usize = 23;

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
        while !["go on. ", "number: ", "or hint: "].iter().any(|prompt| said.ends_with(prompt.as_bytes())) {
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

fn seconds_to_run(arguments: &str) -> f64 {
    let start = Instant::now();
    let output = Command::new(PROGRAM).args(arguments.split(' ')).output().expect("the program starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    start.elapsed().as_secs_f64()
}

fn quickest(round: impl Fn() -> Option<f64>) -> Option<f64> {
    (0..ROUNDS).filter_map(|_| round()).reduce(f64::min)
}

fn main() -> ExitCode {
    let mut missed = false;
    println!("Seconds from `solution` to the next prompt: the grade, the saving of progress and the run told.");
    for lesson in 1..=LESSONS {
        let Some(seconds) = quickest(|| slowest_grade(lesson)) else { continue };
        let most = if lesson == STORM { 1.0 } else { 0.3 };
        println!(
            "  lesson {lesson:<44}{seconds:>9.4}   at most {most}{}",
            if seconds > most { ": MISSED" } else { "" }
        );
        missed |= seconds > most;
    }
    println!("Beside one run, as a whole process:");
    for arguments in ["run lost-reply", "run storm --set store.queue=100"] {
        println!("  {arguments:<51}{:>9.4}", quickest(|| Some(seconds_to_run(arguments))).unwrap_or_default());
    }
    ExitCode::from(u8::from(missed))
}
