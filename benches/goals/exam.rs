//! Making an exam paper, beside only reading the course that it is about.

use crate::measure::{run, seconds};
use crate::report::{Goal, Report};

const SEEDS: u32 = 10;

pub fn measure(report: &mut Report) {
    for (scope, flags) in [("the whole course", ""), ("part two", " --track part-two")] {
        let paper = |seed| {
            seconds([&|| run(&format!("exam --seed {seed} --key --json{flags}")), &|| run("lessons list --json")])
        };
        let [slowest, reading] =
            (0..SEEDS).map(paper).max_by(|one, other| one[0].total_cmp(&other[0])).expect("there are seeds");
        println!("An exam paper on {scope}, the slowest of {SEEDS} seeds");
        report.hold("time, s", slowest, Goal::AtMost(0.3));
        report.note("only listing the lessons, s", reading);
    }
}
