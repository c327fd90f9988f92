//! The help's key to a run: its words and its marks. The lessons' terms are in `course::glossary`.

use crate::base::input::Word;
use crate::engine::scenario::Problem;

const WORDS: [(&str, &str); 17] = [
    ("operation", "One action that should happen once."),
    ("call", "One run of the retry loop. A second click or a restart starts another call."),
    ("attempt", "One pass through the retry loop."),
    ("request", "One message to the store. A proxy can turn one attempt into several requests."),
    ("key", "The idempotency key: a unique id for the operation, sent with each request."),
    ("receipt", "The store's saved copy of a key and its reply. Also called an idempotency record."),
    ("claim", "The store's record that a worker has started work on a key."),
    ("client says", "The result that a call reports: done, failed or unknown."),
    ("unknown", "The write may have happened, as after a timeout, a 5xx or a 409. Also called in doubt."),
    ("journal", "The client's durable record of an operation: ABSENT, UNKNOWN or CONFIRMED."),
    ("outbox", "A table of emails that are saved with the write, and sent later."),
    ("workflow", "An operation with several steps. Each step has its own retry loop."),
    ("undo", "A compensation: the request that undoes a step, as a refund undoes a charge."),
    ("checkpoint", "A durable record that a step is done."),
    ("hedge", "A second request, sent while the first has no reply yet."),
    ("breaker", "A circuit breaker. After several failures in a row, the client stops sending for a time."),
    ("seed", "The number that decides every random event. Both sides get the same faults from it."),
];

const MARKS: [(&str, &str); 11] = [
    ("──✕", "A lost message."),
    ("◀──▶", "A request and its reply, on one row to save room."),
    ("┆", "A message that is still on its way while other things happen."),
    ("◆", "The point where the two sides start to differ, or a line of code that differs."),
    ("■ ▲", "An intended write, and a duplicate or stale write."),
    ("□", "A write that has been undone."),
    ("┃", "A busy worker, when several work at the same time."),
    ("⋮", "Rows are hidden here, so that the faults and the writes stay visible."),
    ("1st, 2nd", "Operations that have the same title."),
    ("▰▰▱", "The time that is left in a timeout, a wait or the store's work."),
    ("░█", "In a retry policy: when an attempt may start, and its latest run."),
];

/// Sections of terms with their meanings.
pub(crate) fn glossary() -> [(&'static str, Vec<(String, String)>); 3] {
    let owned =
        |terms: &[(&str, &str)]| terms.iter().map(|(term, meaning)| ((*term).into(), (*meaning).into())).collect();
    let problem = |problem: &Problem| (problem.name().to_owned(), format!("An operation {}.", problem.meaning()));
    [("Words", owned(&WORDS)), ("Marks", owned(&MARKS)), ("Problems", Problem::ALL.iter().map(problem).collect())]
}
