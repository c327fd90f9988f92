use super::lesson;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::course::Activity;

/// The goal and the finding for 100 reads of 50 ms each, of which the first `lost` lose their first request.
fn graded(lost: usize, attempts: u32, bound: &str) -> Result<(String, String)> {
    let script: Vec<_> =
        (1..=lost).map(|it| format!("{{ operation = {it}, request = 1, fault = 'lose-request' }}")).collect();
    let lesson = lesson(&format!(
        "## Step\n\nText.\n\n```toml scenario\noperations = [{{ kind = 'read', count = 100, every = '1s' }}]\n\
         client.attempts = {attempts}\nscript = [{}]\n```\n\n\
         ```toml fix\nopen.client.timeout = ['200ms', '60ms']\nsolution = 'client.timeout=60ms'\nbounds = [{{ {bound} }}]\n```\n",
        script.join(", ")
    ))?;
    let Activity::Solve(challenge) = &lesson.steps[0].activity else { panic!("not a challenge") };
    let grade = challenge.rules.grade(&Default::default(), &Cancel::default())?;
    Ok((challenge.rules.goal().iter().map(|line| line.sentence()).collect(), grade.finding.to_string()))
}

#[test]
fn a_percentile_is_of_every_operation_that_is_covered_and_giving_up_is_slowest() {
    for (lost, attempts, bound, expected) in [
        (1, 2, "within.p99 = '50ms'", "Your design meets the goal."),
        (2, 2, "within.p99 = '349ms'", "The p99 latency is 350 ms, and the limit is 349 ms."),
        (2, 2, "within.p99 = '350ms'", "Your design meets the goal."),
        (10, 2, "within.p90 = '50ms'", "Your design meets the goal."),
        (2, 1, "within.p99 = '1h'", "The success rate is below 99%."),
        (2, 1, "within.p99 = '50ms', after = '1s'", "Your design meets the goal."),
        (2, 1, "within.p50 = '1h', operation = 2", "The success rate is below 50% for operation 2."),
    ] {
        assert_eq!(graded(lost, attempts, bound).unwrap().1, expected, "{bound}");
    }
}

#[test]
fn a_percentile_is_stated_in_the_goal_and_an_unknown_one_is_refused() {
    let (goal, _) = graded(0, 1, "within.p99 = '1s', at-most.requests = 110").unwrap();
    assert_eq!(goal, "finish 99% of operations within 1 s and send at most 110 requests.");
    assert!(graded(0, 1, "within.p95 = '1s'").unwrap_err().to_string().contains("unknown percentile `p95`"));
}
