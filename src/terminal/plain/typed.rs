//! The commands that can be typed, and the moves that any other line makes.

use crate::base::error::{Error, Result};
use crate::base::input::{fold, unknown};
use crate::base::text::quote;
use crate::course::{Answer, Dial, Move, Prompt, WorkerMove};

pub(crate) const HELP: &str = "\
Press Enter to continue, or to check a challenge. To answer a question, type a number.
In a challenge, type a setting's number or name and then a value, as in: 1 per-call
With two workers, type moves, as in: a, b, crash a, wait, lose. Type undo to remove the last move.
hint: show the next hint.
solution: show the answer. The step then counts as shown, not as solved.
again: repeat this step. back: go to the previous step. skip: go to the next step.
lesson 7, or lesson saga: go to a lesson, by its number or by a term that it teaches.
intro: take the one-minute introduction.
glossary: list every term. glossary saga: explain a term.
review: answer new questions on what you missed a day or more ago.
sandbox: print a command that repeats this step's run, so that you can change it.
reload: read a folder of lessons again.
quit: stop. Progress is already saved.";

/// `line` has been folded, and is not a command.
pub(super) fn moves(line: &str, prompt: &Prompt) -> Result<Vec<Move>> {
    let only = match (line, prompt) {
        (_, Prompt::Continue | Prompt::Watching) => return Err(Error::new("Press Enter to go on, or type help.")),
        ("hint" | "h", _) => Move::Hint,
        ("solution" | "s", _) => Move::ShowSolution,
        ("" | "check", Prompt::Dials(_)) => Move::Submit,
        ("undo", Prompt::Schedule(_) | Prompt::Resume) => Move::Undo,
        ("", Prompt::Schedule(_)) => return Err(Error::new("Type a or b to run that worker's next line, or help.")),
        (_, Prompt::Schedule(_)) => return Ok(WorkerMove::parse_all(line)?.into_iter().map(Move::Schedule).collect()),
        (_, Prompt::Resume) => Move::Resume,
        (_, Prompt::Dials(dials)) => return line.split(';').map(|one| turn(one, dials)).collect(),
        (_, Prompt::Number) => {
            Move::Answer(Answer::parse_number(line).map_err(|_| Error::new("Type a whole number, or help."))?)
        }
        (_, Prompt::Choice(choices)) => match line.trim_end_matches('.').parse::<usize>() {
            Ok(number) if (1..=choices.len()).contains(&number) => Move::Answer(Answer(number as u64 - 1)),
            _ => return Err(Error::new(format!("Type a number from 1 to {}, or help.", choices.len()))),
        },
    };
    Ok(vec![only])
}

/// Reads `2 per-call` or `key = per-call`, or just `per-call` if only one dial has that value.
fn turn(text: &str, dials: &[Dial]) -> Result<Move> {
    let words: Vec<_> = text.split([' ', '=', ':']).filter(|word| !word.is_empty()).collect();
    let (value, name) = words.split_last().map_or(("", String::new()), |(value, name)| (*value, name.join(" ")));
    let is_named = |(index, dial): &(usize, &Dial)| {
        name.is_empty() || name.trim_end_matches('.') == (index + 1).to_string() || name == fold(&dial.label)
    };
    let named: Vec<_> = dials.iter().enumerate().filter(is_named).map(|(_, dial)| dial).collect();
    if named.is_empty() {
        return Err(Error::new(format!("No setting here is called {}: give its number.", quote(&name))));
    }
    let options = named.iter().flat_map(|dial| &dial.options);
    match options.clone().filter(|option| option.value() == value).collect::<Vec<_>>().as_slice() {
        [only] => Ok(Move::Change((*only).clone())),
        [] => {
            let mut values: Vec<_> = options.map(|option| option.value()).collect();
            values.sort();
            values.dedup();
            Err(unknown("value", value, &values.iter().map(String::as_str).collect::<Vec<_>>()))
        }
        _ => Err(Error::new(format!("Several settings can be {value}: put a number first, as in 1 {value}."))),
    }
}
