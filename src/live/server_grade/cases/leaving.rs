//! A client that hangs up, and then tries again.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::{Judged, MOST_STEPS};
use crate::live::server_grade::case::CaseFinding;
use crate::live::server_grade::exchange::Exchange;
use crate::live::server_grade::flaw::{Flaw, Setback};
use crate::live::server_grade::gate::Checkpoint;
use crate::live::server_grade::grader::{ServerGrader, pace};
use crate::live::server_grade::history::Observation;
use crate::live::server_grade::template::KeyedRequest;

/// For the bytes to be written, and no more.
const WRITING: Duration = Duration::from_millis(1);
/// For the server to notice what the client has done.
const NOTICING: Duration = Duration::from_millis(50);
/// With no effect by then, the server is taken to have dropped the work.
const WORKING: Duration = Duration::from_millis(500);

impl ServerGrader {
    pub(super) async fn disconnect(&self) -> Judged {
        let mut times = 0;
        for stay in [WRITING, WRITING.max(self.habits.latency / 2)] {
            let request = self.new_request();
            let exchange = self.begin(&request, 0).await?;
            sleep(stay).await;
            leave(exchange, &request);
            self.retry_abandoned(&request).await?;
            times += 1;
        }
        for step in 1..=MOST_STEPS {
            let request = self.new_request();
            let (exchange, Some(hold)) = self.run_to(&request, step, &[Checkpoint::Pause]).await? else { break };
            leave(exchange, &request);
            sleep(NOTICING).await;
            request.history.note(Observation::Released);
            drop(hold);
            self.retry_abandoned(&request).await?;
            times += 1;
        }
        Ok(CaseFinding::Pass(format!("Left at {times} moments, it had one effect after each retry.")))
    }

    /// Lets the first request end before the retry, or this would be the race again.
    async fn retry_abandoned(&self, request: &KeyedRequest) -> Result<(), Setback> {
        let start = Instant::now();
        while self.count_now(request).await? == 0 && start.elapsed() < WORKING + 4 * self.habits.latency {
            sleep(pace(start)).await;
        }
        self.settle().await;
        self.expect_one(request, None, |_| Flaw::RepeatsAbandoned).await.map(drop)
    }

    pub(super) async fn cut_upload(&self) -> Judged {
        let request = self.new_request();
        let post = self.template.post(&request)?;
        let half = post.body().len() / 2;
        request.history.note(Observation::SentHalf(request.label));
        let exchange = Exchange::begin(&self.subject.route, post, half, request.history.clone()).await;
        self.settle().await;
        leave(exchange, &request);
        sleep(NOTICING).await;
        self.settle().await;
        let status = self.expect_one(&request, None, |_| Flaw::RepeatsAbandoned).await?;
        Ok(CaseFinding::Pass(format!("After half a body, the retry got {} and one effect.", status.as_u16())))
    }
}

fn leave(exchange: Exchange, request: &KeyedRequest) {
    drop(exchange);
    request.history.note(Observation::Left);
}
