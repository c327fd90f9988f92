//! Serving one request: validation, receipt, claim, work, write, emails and the reply.

use std::ops::ControlFlow;

use super::ledger::Accepted;
use super::receipts::{Receipt, ReceiptMatch, ReceiptState, Slot};
use super::request::{Account, Body, Host, KeyUse, Request, StoreAction, StoreTimer, Ticket, Write, Writer};
use super::{Store, refuse};
use crate::engine::event::{
    Breakdown, Finding, KeyCheck, Moment, Origin, Refusal, Reply, ReplySource, Server, Status, StoreEvent, TaskId,
};
use crate::engine::scenario::settings::{Email, Receipts, ReceiptsIn};
use crate::engine::scenario::{Fault, Limit, Span};

/// A request that a worker is busy with.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorkerJob {
    pub ticket: Ticket,
    origin: Origin,
    writer: Writer,
    pub account: Account,
    pub fault: Option<Fault>,
    pub write: Write,
    server: Server,
    /// Where its receipt goes, if it gets one.
    slot: Option<Slot>,
}

impl Store {
    pub(super) fn start(&mut self, request: &Request, host: &mut impl Host) {
        if self.settings.drop_expired && request.expires.has_passed(host.now() + self.settings.work + self.latency) {
            return host.report(request.ticket, StoreEvent::Dropped);
        }
        let server = self.next_server;
        self.next_server = self.receipts.server_after(server);
        let Body::Write(write) = request.body else {
            return self.look_up(request, host);
        };
        if let Some(flaw) = write.flaw {
            return refuse(request.ticket, flaw, host);
        }

        let (check, slot) = match write.key {
            KeyUse::Missing => (KeyCheck::NoKey, None),
            KeyUse::Unkeyed => (KeyCheck::Unkeyed, None),
            KeyUse::Keyed(_) if self.settings.receipts == Receipts::None => (KeyCheck::NoReceipts, None),
            KeyUse::Keyed(key) => {
                let account = self.settings.receipt_owner(request.account);
                (KeyCheck::New, Some(Slot { server, account, key }))
            }
        };
        let Request { ticket, origin, writer, account, fault, .. } = *request;
        let job = WorkerJob { ticket, origin, writer, account, fault, write, server, slot };
        if self.answer_from_receipt(&job, host).is_break() {
            return;
        }

        let slowness = if request.fault == Some(Fault::SlowWrite) { request.fault_length } else { Span::ZERO };
        let work = self.settings.work + slowness;
        host.report(request.ticket, StoreEvent::Began { key: check, server, work });
        match self.settings.receipts {
            Receipts::None | Receipts::AfterWrite => {}
            Receipts::BeforeWrite => self.save_receipt(&job, write.action.success(), None, host),
            Receipts::Claim | Receipts::Atomic => self.claim(&job, host),
        }
        if self.emails(&job) == Email::Inline {
            self.send_email(&job, host);
        }
        let job = self.jobs.insert(job) as u32;
        host.set_timer(host.now() + work, StoreTimer::WorkDone { job });
    }

    pub(super) fn finish(&mut self, job: &WorkerJob, host: &mut impl Host) {
        match job.fault {
            Some(Fault::CrashBeforeWrite) => return self.crash(job, Moment::BeforeWrite, None, host),
            Some(Fault::ErrorBeforeWrite) => return self.fail(job, Breakdown::Error(Moment::BeforeWrite), host),
            Some(Fault::LoseEmailReply) if self.emails(job) == Email::Inline => {
                return self.fail(job, Breakdown::EmailUnconfirmed, host);
            }
            _ => {}
        }
        let id = match self.write(job, host) {
            Ok(id) => id,
            Err(refusal) => {
                host.report(job.ticket, StoreEvent::Refused(refusal));
                self.release(job, host);
                return host.reply(job.ticket, Reply::fresh(refusal.status(), None));
            }
        };
        if self.emails(job) == Email::Outbox {
            self.drain_outbox(job, host);
        }
        if job.fault == Some(Fault::CrashAfterWrite) {
            return self.crash(job, Moment::AfterWrite, id, host);
        }

        let success = Reply::fresh(job.write.action.success(), id);
        let reply = if job.fault == Some(Fault::ErrorAfterWrite) {
            host.report(job.ticket, StoreEvent::Failed(Breakdown::Error(Moment::AfterWrite)));
            Reply::fresh(Status::SERVER_ERROR, None)
        } else {
            success
        };
        let saved = if self.settings.save_errors { reply } else { success };
        self.save_receipt(job, saved.status, saved.id, host);
        if self.emails(job) == Email::AfterWrite {
            self.send_email(job, host);
        }
        host.reply(job.ticket, reply);
    }

    fn look_up(&self, request: &Request, host: &mut impl Host) {
        let finding = self.ledger.find(request.writer, host.now(), self.settings.lookup_lag);
        host.report(request.ticket, StoreEvent::Looked(finding));
        let reply = match finding {
            Finding::Found(id) => Reply::fresh(Status::OK, id),
            Finding::Absent | Finding::Lagging => Reply::fresh(Status::NOT_FOUND, None),
        };
        host.reply(request.ticket, reply);
    }

    /// Breaks if a live receipt or claim has settled the job.
    fn answer_from_receipt(&mut self, job: &WorkerJob, host: &mut impl Host) -> ControlFlow<()> {
        let receipt = match job.slot.map(|slot| self.receipts.search(slot, host.now())) {
            None | Some(ReceiptMatch::Unknown) => return ControlFlow::Continue(()),
            Some(ReceiptMatch::Expired(expiry)) => {
                host.report(job.ticket, StoreEvent::Expired(expiry, job.server));
                return ControlFlow::Continue(());
            }
            Some(ReceiptMatch::Live(receipt)) => receipt,
        };
        match receipt.state {
            _ if self.settings.compare && receipt.text != job.write.text => {
                refuse(job.ticket, Refusal::OtherText, host);
            }
            ReceiptState::Claimed { .. } => refuse(job.ticket, Refusal::Claimed, host),
            ReceiptState::Saved { status, id } => {
                let source = if receipt.account == job.account {
                    ReplySource::Receipt
                } else {
                    ReplySource::AnotherAccountsReceipt
                };
                let reply = Reply { status, id, source };
                host.report(job.ticket, StoreEvent::Replayed { reply, saved_for: receipt.origin });
                host.reply(job.ticket, reply);
            }
        }
        ControlFlow::Break(())
    }

    fn write(&mut self, job: &WorkerJob, host: &mut impl Host) -> Result<Option<TaskId>, Refusal> {
        let WorkerJob { ticket, writer, fault, .. } = *job;
        if job.write.action == StoreAction::Undo {
            host.report(ticket, StoreEvent::Undid { writes: self.ledger.undo(writer) });
            return Ok(None);
        }
        if fault == Some(Fault::Reject) {
            self.ledger.reject(writer);
        }
        if self.ledger.is_rejected(writer) {
            return Err(if self.settings.rejects_with_403 { Refusal::Forbidden } else { Refusal::Rejected });
        }
        if self.settings.fencing && self.ledger.is_undone(writer) {
            return Err(Refusal::AlreadyUndone);
        }
        host.precondition(ticket)?;
        let Some(Accepted { effect, stale }) = self.ledger.consider(&job.write)? else {
            host.report(ticket, StoreEvent::Read);
            return Ok(None);
        };
        if stale && self.settings.fencing {
            return Err(Refusal::Fenced);
        }
        self.ledger.commit(&job.write, effect, writer, host.now());
        host.report(ticket, StoreEvent::Wrote { effect, stale });
        Ok(effect.id())
    }

    /// Answers 500 with nothing written.
    fn fail(&mut self, job: &WorkerJob, breakdown: Breakdown, host: &mut impl Host) {
        host.report(job.ticket, StoreEvent::Failed(breakdown));
        if self.settings.save_errors {
            self.save_receipt(job, Status::SERVER_ERROR, None, host);
        } else {
            self.release(job, host);
        }
        host.reply(job.ticket, Reply::fresh(Status::SERVER_ERROR, None));
    }

    fn crash(&mut self, job: &WorkerJob, moment: Moment, id: Option<TaskId>, host: &mut impl Host) {
        // A transaction leaves all or nothing. Every other protocol leaves what it had reached.
        let atomic = self.settings.receipts == Receipts::Atomic;
        if atomic && moment == Moment::AfterWrite {
            self.save_receipt(job, job.write.action.success(), id, host);
        }
        host.report(job.ticket, StoreEvent::Crashed(moment));
        if atomic {
            self.release(job, host);
        }
        if self.settings.receipts_in == ReceiptsIn::Memory && self.settings.receipts != Receipts::None {
            self.receipts.wipe(job.server);
            host.report(job.ticket, StoreEvent::Wiped(job.server));
        }
    }

    fn claim(&mut self, job: &WorkerJob, host: &mut impl Host) {
        self.file(
            job,
            ReceiptState::Claimed { by: job.ticket },
            self.settings.claim_lasts(),
            StoreEvent::Claimed,
            host,
        );
    }

    fn save_receipt(&mut self, job: &WorkerJob, status: Status, id: Option<TaskId>, host: &mut impl Host) {
        self.file(
            job,
            ReceiptState::Saved { status, id },
            self.settings.ttl,
            StoreEvent::ReceiptSaved { status, id },
            host,
        );
    }

    #[inline(always)]
    fn file(
        &mut self,
        job: &WorkerJob,
        state: ReceiptState,
        life: Limit<Span>,
        event: StoreEvent,
        host: &mut impl Host,
    ) {
        let Some(slot) = job.slot else { return };
        let WorkerJob { origin, account, ticket, .. } = *job;
        self.receipts.file(slot, Receipt { text: job.write.text, origin, account, state, expires: host.now() + life });
        host.report(ticket, event);
    }

    fn release(&mut self, job: &WorkerJob, host: &mut impl Host) {
        if job.slot.is_some_and(|slot| self.receipts.release(slot, job.ticket)) {
            host.report(job.ticket, StoreEvent::Released);
        }
    }
}
