//! Showing that long work goes on.
//!
//! Ctrl-C needs no handler: nothing is being saved, and no mode of the terminal is changed.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::analysis::Meter;

const FIRST_WORD_SECONDS: u64 = 2;
const SECONDS_BETWEEN_WORDS: u64 = 15;
const TICKS_IN_A_SECOND: u64 = 5;
const TEMPLATE: &str = "{wide_bar} {human_pos} of {human_len} runs, {eta} left";

/// Does `work`. While that is slow, calls `tell` now and then with the seconds that have passed.
///
/// That is seldom enough for whole lines, which suit a log and a screen reader too.
pub(crate) fn during<T>(work: impl FnOnce() -> T, tell: impl Fn(u64) + Send) -> T {
    ticking(work, move |ticks| {
        if ticks % (SECONDS_BETWEEN_WORDS * TICKS_IN_A_SECOND) == FIRST_WORD_SECONDS * TICKS_IN_A_SECOND {
            tell(ticks / TICKS_IN_A_SECOND);
        }
    })
}

/// Does `work` under a progress bar, which indicatif draws on standard error if that is a terminal.
pub(crate) fn with_bar<T>(work: impl FnOnce(&Meter) -> T) -> T {
    let style = ProgressStyle::with_template(TEMPLATE).expect("the template is well formed");
    let (meter, bar) = (Meter::default(), ProgressBar::no_length().with_style(style));
    let draw = |_| {
        bar.update(|state| {
            state.set_len(meter.total());
            state.set_pos(meter.done());
        });
    };
    // Dropping the bar clears it.
    ticking(|| work(&meter), draw)
}

/// Calls `tick` on another thread, with the count of ticks so far, until `work` is done.
fn ticking<T>(work: impl FnOnce() -> T, tick: impl Fn(u64) + Send) -> T {
    let (working, finished) = mpsc::channel::<()>();
    let pause = Duration::from_millis(1_000 / TICKS_IN_A_SECOND);
    thread::scope(|scope| {
        scope.spawn(move || {
            (1..).take_while(|_| finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout)).for_each(tick);
        });
        let _working = working;
        work()
    })
}
