//! Faults placed by hand.

use std::fmt;

use super::Scenario;
use super::fault::Fault;
use super::operation::OperationId;
use super::syntax::whole_number;
use super::time::Span;
use crate::error::{Error, Result};
use crate::input::{Word, fold};
use crate::text::{listed, quote};

/// Which requests a script line is about. `None` is every one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub operation: Option<OperationId>,
    /// Counted from 1 within the operation.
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
    pub(crate) fn one(operation: OperationId, request: u32) -> Self {
        Self { operation: Some(operation), request: Some(request) }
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
    /// Reads `1.2=lose-reply`, `all.1=throttle` or `1.all=slow-write:45s`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let malformed = || Error::new(format!("{} is not OPERATION.REQUEST=FAULT, as in 1.2=lose-reply", quote(text)));
        let (target, effect) = text.split_once('=').ok_or_else(malformed)?;
        let (operation, request) = match target.split_once('.') {
            Some(numbers) => numbers,
            None if fold(target) == "all" => (target, target),
            None => return Err(malformed()),
        };
        let operation = Target::parse_number(operation)?.map(OperationId::numbered);
        Self::parse_effect(Target { operation, request: Target::parse_number(request)? }, effect)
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
        if fold(text) == "none" { Ok(None) } else { Fault::parse(text).map(Some) }
    }

    pub(crate) fn fault_name(&self) -> &'static str {
        self.fault.map_or("none", Word::name)
    }
}

impl Scenario {
    /// "lose-reply on request 1 and slow-write (45 s) on request 2".
    pub(crate) fn describe_faults(&self, lines: &[ScriptLine]) -> String {
        let describe = |line: &ScriptLine| {
            let length =
                line.fault.is_some_and(Fault::has_length).then(|| line.by.unwrap_or(self.settings.fault_length()));
            let length = length.map(|length| format!(" ({})", length.spoken())).unwrap_or_default();
            format!("{}{length} on {}", line.fault_name(), self.describe_request(line.target))
        };
        if lines.is_empty() { "no fault at all".to_owned() } else { listed(lines.iter().map(describe), "and") }
    }

    /// "request 2", or "request 2 of operation 1" if there are several operations.
    pub(crate) fn describe_request(&self, target: Target) -> String {
        let request = target.request.map_or_else(|| "every request".to_owned(), |number| format!("request {number}"));
        match target.operation {
            Some(operation) if self.operation_count() > 1 => format!("{request} of operation {operation}"),
            _ => request,
        }
    }
}

impl fmt::Display for ScriptLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |number: Option<u32>| number.map_or_else(|| "all".to_owned(), |number| number.to_string());
        let operation = number(self.target.operation.map(OperationId::number));
        write!(formatter, "{operation}.{}={}", number(self.target.request), self.fault_name())?;
        self.by.map_or(Ok(()), |by| write!(formatter, ":{by}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_prints_as_the_flag_that_gives_it() {
        for text in ["1.2=lose-reply", "all.1=none", "3.all=slow-write:45s"] {
            assert_eq!(ScriptLine::parse(text).unwrap().to_string(), text);
        }
        assert_eq!(ScriptLine::parse("ALL=Lose_Reply").unwrap().to_string(), "all.all=lose-reply");
    }
}
