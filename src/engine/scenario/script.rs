//! Faults placed by hand.

use std::fmt;

use super::fault::Fault;
use super::name::Name;
use super::operation::OperationId;
use super::syntax::whole_number;
use super::time::Span;
use super::{CrashPlace, Part, Scenario};
use crate::base::error::{Error, Result};
use crate::base::input::{Word, fold};
use crate::base::text::{listed, quote};

/// Which requests a script line is about. `None` is every one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub operation: Option<OperationId>,
    /// A step or an undo.
    pub step: Option<Name>,
    /// Counted from 1 within the operation, or within each of its steps and undos.
    pub request: Option<u32>,
}

/// One `[[script]]` entry, or one `--fault`. `Display` gives the flag's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ScriptLine {
    pub target: Target,
    /// `None` keeps the request clean.
    pub fault: Option<Fault>,
    pub by: Option<Span>,
}

impl Target {
    pub(crate) const ALL: Self = Self { operation: None, step: None, request: None };

    pub(crate) fn one(operation: OperationId, request: u32) -> Self {
        Self { operation: Some(operation), step: None, request: Some(request) }
    }

    /// Reads a name, or `all`.
    pub(super) fn parse_step(text: &str) -> Result<Option<Name>> {
        if fold(text) == "all" { Ok(None) } else { Name::of_step(text).map(Some) }
    }

    /// Reads a number from 1, or `all`.
    pub(crate) fn parse_number(text: &str) -> Result<Option<u32>> {
        if fold(text) == "all" {
            return Ok(None);
        }
        whole_number(text, 1, u32::MAX.into()).map(|number| Some(number as u32))
    }
}

impl ScriptLine {
    /// Reads `1.2=lose-reply`, `all.1=throttle`, `1.all=slow-write:45s`, `1.charge.2=reject` or `1.charge=reject`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let malformed = || {
            Error::new(format!(
                "{} is not OPERATION.REQUEST=FAULT, as in 1.2=lose-reply, or with a step 1.charge.2=lose-reply",
                quote(text)
            ))
        };
        let (target, effect) = text.split_once('=').ok_or_else(malformed)?;
        let is_word = |text: &str| text.trim_start().starts_with(char::is_alphabetic);
        let [operation, step, request] = match target.split('.').collect::<Vec<_>>()[..] {
            [all] if fold(all) == "all" => [all; 3],
            [operation, _] if is_word(operation) && fold(operation) != "all" => return Err(malformed()),
            [operation, step] if is_word(step) => [operation, step, "all"],
            [operation, request] => [operation, "all", request],
            [operation, step, request] if is_word(step) => [operation, step, request],
            _ => return Err(malformed()),
        };
        let target = Target {
            operation: Target::parse_number(operation)?.map(OperationId::numbered),
            step: Target::parse_step(step)?,
            request: Target::parse_number(request)?,
        };
        Self::parse_effect(target, effect)
    }

    /// Reads the part after `=`: `lose-reply`, `none` or `slow-write:45s`.
    pub(crate) fn parse_effect(target: Target, text: &str) -> Result<Self> {
        let (fault, by) = match text.split_once(':') {
            Some((fault, by)) => (fault, Some(Span::parse(by)?)),
            None => (text, None),
        };
        Ok(Self { target, fault: Self::parse_fault(fault)?, by })
    }

    pub(crate) fn parse_fault(text: &str) -> Result<Option<Fault>> {
        let way = match fold(text).as_str() {
            "none" => return Ok(None),
            "500" | "5xx" => "use error-before-write or error-after-write",
            "429" => "use throttle",
            "503" => "an [outage] or a full queue answers it",
            "502" | "504" | "gateway-timeout" => {
                "a [proxy] answers it, to refuse-connection or to a slow-write. With no proxy, error-after-write \
                 leaves the client in the same doubt"
            }
            "reset" | "connection-reset" | "econnreset" => "use reset-before-write or reset-after-write",
            "timeout" => "use lose-request, lose-reply or slow-write",
            _ => return Fault::parse(text).map(Some),
        };
        Err(Error::new(format!("{} is what a client sees, and a fault is its cause: {way}", quote(text.trim()))))
    }

    pub(crate) fn fault_name(&self) -> &'static str {
        self.fault.map_or("none", Word::name)
    }
}

impl Scenario {
    /// "lose-reply on request 1 and slow-write (45 s) on request 2".
    pub(crate) fn describe_faults(&self, lines: &[ScriptLine]) -> String {
        let describe = |line: &ScriptLine| {
            if let Some(place) = line.target.step.and_then(|step| self.crash_place(step)) {
                return format!("{} {}", line.fault_name(), self.describe_crash_point(place, line.target));
            }
            // A program's delays follow the timeout of each request.
            let usual = self.program.is_none().then(|| self.settings.fault_length());
            let length = line.by.or(usual).filter(|_| line.fault.is_some_and(Fault::has_length));
            let length = length.map(|length| format!(" ({})", length.spoken())).unwrap_or_default();
            format!("{}{length} on {}", line.fault_name(), self.describe_request(line.target))
        };
        if lines.is_empty() { "no fault at all".to_owned() } else { listed(lines.iter().map(describe), "and") }
    }

    /// What led to a program's error, as a sentence.
    pub(crate) fn describe_cause(&self, lines: &[ScriptLine]) -> String {
        let flags: String = lines.iter().map(|line| format!(" --fault {line}")).collect();
        match self.settings.has_chances() {
            true => format!("This happened with --seed {}{flags}.", self.seed),
            false if lines.is_empty() => "This happened with no fault.".to_owned(),
            false => format!("This happened after {} ({}).", self.describe_faults(lines), flags.trim()),
        }
    }

    fn describe_crash_point(&self, place: CrashPlace, target: Target) -> String {
        let nth = |noun: &str| target.request.map_or_else(|| format!("every {noun}"), |it| format!("{noun} {it}"));
        let operation = target.operation.filter(|_| self.operation_count() > 1);
        let of_operation = operation.map(|operation| format!(" of operation {operation}")).unwrap_or_default();
        match place {
            CrashPlace::Database => format!("before {}{of_operation}", nth("database action")),
            CrashPlace::End => format!("at the end of {}{of_operation}", nth("call")),
            CrashPlace::Relay => format!("before {} of the relay", nth("database action")),
        }
    }

    /// The one request that has this number within an operation, or within one of its parts.
    pub(crate) fn target(&self, operation: OperationId, part: Option<Part>, request: u32) -> Target {
        Target { step: part.map(|part| self.part_name(part)), ..Target::one(operation, request) }
    }

    /// "request 2", "request 2 of charge", or "request 2 of operation 1" if there are several operations.
    pub(crate) fn describe_request(&self, target: Target) -> String {
        let request = target.request.map_or_else(|| "every request".to_owned(), |number| format!("request {number}"));
        let operation = target.operation.filter(|_| self.operation_count() > 1);
        match (target.step, operation) {
            (Some(step), Some(operation)) => format!("{request} of {step} in operation {operation}"),
            (Some(step), None) => format!("{request} of {step}"),
            (None, _) if self.has_steps() && target.request.is_some() => match operation {
                Some(operation) => format!("{request} of each step in operation {operation}"),
                None => format!("{request} of each step"),
            },
            (None, Some(operation)) => format!("{request} of operation {operation}"),
            (None, None) => request,
        }
    }
}

impl fmt::Display for ScriptLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |number: Option<u32>| number.map_or_else(|| "all".to_owned(), |number| number.to_string());
        let operation = number(self.target.operation.map(OperationId::number));
        let step = self.target.step.map(|step| format!("{step}.")).unwrap_or_default();
        write!(formatter, "{operation}.{step}{}={}", number(self.target.request), self.fault_name())?;
        self.by.map_or(Ok(()), |by| write!(formatter, ":{by}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_prints_as_the_flag_that_gives_it() {
        for text in ["1.2=lose-reply", "all.1=none", "3.all=slow-write:45s", "1.charge.2=reject"] {
            assert_eq!(ScriptLine::parse(text).unwrap().to_string(), text);
        }
        assert_eq!(ScriptLine::parse("ALL=Lose_Reply").unwrap().to_string(), "all.all=lose-reply");
        assert_eq!(ScriptLine::parse("1.charge=reject").unwrap().to_string(), "1.charge.all=reject");
        assert_eq!(ScriptLine::parse("1.all.2=reject").unwrap().to_string(), "1.2=reject");
    }
}
