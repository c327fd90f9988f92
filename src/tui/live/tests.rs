use std::sync::Arc;

use crossterm::event::KeyCode;
use proptest::prelude::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;
use crate::live::{self, LiveStore, Lost, Server};
use crate::scenario::{Scenario, strategy};
use crate::tui::driver::{Driver, gestures};

/// Whether a POST with no key is answered.
async fn post(server: &Server) -> bool {
    let mut stream = TcpStream::connect(server.url().trim_start_matches("http://")).await.unwrap();
    stream.write_all(b"POST /tasks HTTP/1.0\r\n\r\n").await.unwrap();
    stream.read(&mut [0]).await.unwrap() > 0
}

fn press<A: Interactive, const N: usize>(driver: &mut Driver<A>, keys: [KeyCode; N]) -> &mut Driver<A> {
    for key in keys {
        driver.press(key);
    }
    driver
}

fn start() -> (Server, Driver<LiveMonitor<LiveStore>>) {
    let server = Server::start(&Scenario::default(), live::PRIVATE, Lost::Close).unwrap();
    let driver =
        Driver::new(LiveMonitor::new(LiveSubject { url: server.url(), upstream: None }, server.store().clone()));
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

#[tokio::test]
async fn scrolling_back_holds_the_screen_still_while_requests_are_served() {
    let (server, mut driver) = start();
    let server = Arc::new(server);
    press(&mut driver, [Up, Home]).sees("listening");
    let posts = std::iter::repeat_n(Arc::clone(&server), 200).map(|server| async move { post(&server).await });
    posts.collect::<tokio::task::JoinSet<_>>().join_all().await;
    press(&mut driver, [Home, PageUp]).sees("scrolled back").sees("#1 A request for");
    assert!(post(&server).await);
    driver.sees("STORED 201").sees("#1 A request for");
    assert!(!driver.screen().contains("#201"));
    assert!(!press(&mut driver, [PageDown]).sees("scrolled back").screen().contains("#1 A request for"));
    press(&mut driver, [End]).sees("#201 + task 201");
    assert!(!press(&mut driver, [Up]).screen().contains("+ task 201"));
    press(&mut driver, [Down]).sees("listening");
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
