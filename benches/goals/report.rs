//! Figures, printed beside their goals.

use std::process::ExitCode;

#[derive(Clone, Copy)]
pub enum Goal {
    AtMost(f64),
    AtLeast(f64),
}

#[derive(Default)]
pub struct Report {
    missed: bool,
}

impl Report {
    pub fn note(&self, what: &str, value: f64) {
        println!("  {what:<52}{value:>9.3}");
    }

    pub fn hold(&mut self, what: &str, value: f64, goal: Goal) {
        let (met, goal) = match goal {
            Goal::AtMost(most) => (value <= most, format!("at most {most}")),
            Goal::AtLeast(least) => (value >= least, format!("at least {least}")),
        };
        println!("  {what:<52}{value:>9.3}   {goal}{}", if met { "" } else { ": MISSED" });
        self.missed |= !met;
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(u8::from(self.missed))
    }
}
