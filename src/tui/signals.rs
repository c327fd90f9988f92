//! The ways in which a Unix process is told to stop or to leave.

use std::io;
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::Signal as Number;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::Notify;

use super::event_loop::Wake;

pub(super) struct Signals {
    endings: [Signal; 4],
    stop: Signal,
    hang_up: Arc<Notify>,
}

impl Signals {
    pub(crate) fn listen() -> io::Result<Self> {
        let listen = |number: Number| signal(SignalKind::from_raw(number.as_raw()));
        let endings = [listen(Number::TERM)?, listen(Number::INT)?, listen(Number::HUP)?, listen(Number::QUIT)?];
        // crossterm's reader spins for ever on a closed terminal, and SIGHUP does not always come.
        // Asked for no events, `poll` returns only for a hang-up or an error.
        let hang_up = Arc::new(Notify::new());
        let closed = Arc::clone(&hang_up);
        // On macOS it refuses terminals at once with NVAL, which says nothing about them.
        std::thread::spawn(move || {
            let stdout = io::stdout();
            let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
            while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
            if watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
                closed.notify_one();
            }
        });
        Ok(Self { endings, stop: listen(Number::TSTP)?, hang_up })
    }

    pub(crate) async fn next(&mut self) -> Wake {
        let [terminate, interrupt, hang_up, quit] = &mut self.endings;
        tokio::select! {
            _ = self.stop.recv() => return Wake::Suspend,
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = hang_up.recv() => {}
            _ = quit.recv() => {}
            () = self.hang_up.notified() => {}
        }
        Wake::Leave
    }
}
