//! Watching a live store, and arming a fault for its next request.

use std::sync::Arc;
use std::time::Duration;

use crossterm::event::KeyCode::{Char, Esc};
use tokio::sync::watch;

use super::bindings::{Bindings, Offer, bindings};
use super::help::Help;
use super::input::{Field, Flow, Input, Interactive};
use super::menu::{Menu, Reaction};
use super::sandbox::fault_menu;
use crate::live::{LiveStore, Log, Server};
use crate::scenario::Fault;
use crate::screen::{self, Canvas, Click};
use crate::trace::Trace;
use crate::view::TimelineView;

/// Enough to fill the tallest screen.
const EVENTS_SHOWN: usize = 600;
/// The least time between two drawings that a flood can cause.
const FRAME: Duration = Duration::from_millis(40);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Arm(Fault),
    Choose,
    Help,
    Quit,
}

const KEYS: Bindings<Action> = bindings! { "The live store":
    [Char('l')] => Action::Arm(Fault::LoseReply), "lose reply", "Lose the next request's reply. Again: do not.";
    [Char('e')] => Action::Arm(Fault::ErrorAfterWrite), "500 after write", "Store the next request, and answer 500.";
    [Char('f')] => Action::Choose, "any fault", "Choose what happens to the next request.";
    [Char('?')] => Action::Help, "help", "This page.";
    [Char('q'), Esc] => Action::Quit, "quit", "Stop the server.";
};

pub(crate) struct LiveMonitor {
    url: String,
    store: watch::Sender<LiveStore>,
    changes: watch::Receiver<LiveStore>,
    popup: Option<Popup>,
}

enum Popup {
    Faults(Menu<Option<Fault>>),
    Help(Help),
}

impl LiveMonitor {
    pub(crate) fn new(server: &Server) -> Self {
        Self { url: server.url(), store: server.store().clone(), changes: server.store().subscribe(), popup: None }
    }

    fn act(&mut self, action: Action) -> Flow {
        let armed = self.store.borrow().armed();
        match action {
            Action::Arm(fault) => self.arm(Some(fault).filter(|_| armed != Some(fault))),
            Action::Choose => self.popup = Some(Popup::Faults(faults(armed))),
            Action::Help => self.popup = Some(Popup::Help(Help::new([KEYS.help()]))),
            Action::Quit => return Flow::Quit,
        }
        Flow::Continue
    }

    fn arm(&self, fault: Option<Fault>) {
        self.store.send_modify(|store| store.arm(fault));
    }

    /// Returns the popup if it stays open.
    fn answer(&self, mut popup: Popup, input: Input) -> Option<Popup> {
        let reaction = match &mut popup {
            Popup::Faults(menu) => menu.handle(input),
            Popup::Help(help) => help.handle(input),
        };
        match (reaction, &popup) {
            (Reaction::Accept, Popup::Faults(menu)) if let Some(fault) = menu.current() => self.arm(*fault),
            (Reaction::Close, _) => {}
            _ => return Some(popup),
        }
        None
    }
}

impl Interactive for LiveMonitor {
    fn draw(&mut self, canvas: &mut Canvas) {
        // The server waits while the store is borrowed, so the drawing comes after.
        let store = self.changes.borrow_and_update();
        let (latest, counts, armed) = (latest(store.log()), *store.log().counts(), store.armed());
        let notice = store.rejections().since(0);
        drop(store);

        let hints: Vec<_> = offers().map(|offer| offer.hint).collect();
        let view = TimelineView::of(latest);
        screen::LiveScreen {
            url: &self.url,
            view: &view,
            counts: &counts,
            armed,
            notice: notice.as_deref(),
            hints: &hints,
        }
        .draw(canvas);
        match &mut self.popup {
            Some(Popup::Faults(menu)) => menu.draw(canvas, "↑↓ move · enter choose · esc close"),
            Some(Popup::Help(help)) => help.draw(canvas),
            None => {}
        }
    }

    fn handle(&mut self, input: Input) -> Flow {
        match (self.popup.take(), input) {
            (Some(popup), _) => self.popup = self.answer(popup, input),
            (None, Input::Key(key)) if let Some(action) = KEYS.action(key) => return self.act(action),
            (None, Input::Click(Some(Click::Hint(index)))) if let Some(offer) = offers().nth(index) => {
                return self.handle(Input::Key(offer.key));
            }
            (None, _) => {}
        }
        Flow::Continue
    }

    fn field(&self) -> Option<Field> {
        matches!(self.popup, Some(Popup::Faults(_))).then_some(Field::Text)
    }

    fn tick(&mut self, _: Duration) {}

    fn next_tick(&self) -> Option<Duration> {
        None
    }

    async fn news(&mut self) {
        tokio::time::sleep(FRAME).await;
        // This cannot fail while `self.lab` is a sender.
        let _ = self.changes.changed().await;
    }
}

fn latest(log: &Log) -> Arc<Trace> {
    let end = log.events().len();
    Arc::new(log.excerpt(end.saturating_sub(EVENTS_SHOWN)..end))
}

fn offers() -> impl Iterator<Item = Offer> {
    KEYS.table.iter().map(|binding| KEYS.offer(&[binding.action]))
}

fn faults(armed: Option<Fault>) -> Menu<Option<Fault>> {
    let title = "What happens to the next request?".to_owned();
    fault_menu(title, Fault::basic().without(Fault::CrashClient), armed, |_| String::new())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;

    use super::*;
    use crate::live::{self, Lost};
    use crate::scenario::{Scenario, strategy};
    use crate::tui::driver::{Driver, gestures};

    /// Whether a POST with no key is answered.
    async fn post(server: &Server) -> bool {
        let mut stream = TcpStream::connect(server.url().trim_start_matches("http://")).await.unwrap();
        stream.write_all(b"POST /tasks HTTP/1.0\r\n\r\n").await.unwrap();
        stream.read(&mut [0]).await.unwrap() > 0
    }

    fn start() -> (Server, Driver<LiveMonitor>) {
        let server = Server::start(&Scenario::default(), live::PRIVATE, Lost::Close).unwrap();
        let driver = Driver::new(LiveMonitor::new(&server));
        (server, driver)
    }

    #[tokio::test]
    async fn a_key_arms_a_fault_for_the_next_request_only() {
        let (server, mut driver) = start();
        driver.sees("No request has arrived yet").type_in("fthrot\n").sees("next request: throttle");
        driver.type_in("ll").sees("listening").type_in("l").sees("next request: lose-reply");
        assert!(!post(&server).await);
        driver.app.news().await;
        driver.sees("listening").sees("The reply is lost").sees("STORED 1");
        assert!(post(&server).await);
        driver.sees("#2 + task 2").sees("STORED 2");
    }

    #[tokio::test]
    async fn a_paste_arms_nothing_but_can_narrow_the_menu() {
        let (_server, mut driver) = start();
        driver.paste("l").sees("listening").type_in("f").paste("throttle\n").sees("What happens to the next");
        driver.type_in("\n").sees("next request: throttle");
    }

    #[tokio::test]
    async fn the_count_is_of_every_request_though_only_the_latest_are_drawn() {
        let (server, mut driver) = start();
        let server = Arc::new(server);
        let posts = std::iter::repeat_n(server, 200).map(|server| async move { post(&server).await });
        assert!(posts.collect::<tokio::task::JoinSet<_>>().join_all().await.into_iter().all(|answered| answered));
        driver.sees("STORED 200").sees("requests 200");
    }

    proptest! {
        #![proptest_config(strategy::seeded(8))]

        #[test]
        fn no_gesture_or_size_makes_it_panic(gestures in gestures("lef?x", 60)) {
            live::run(async {
                let (server, mut driver) = start();
                post(&server).await;
                for gesture in gestures {
                    driver.make(gesture);
                    assert_eq!(driver.screen().lines().count(), usize::from(driver.size.1));
                }
                Ok(())
            })?;
        }
    }
}
