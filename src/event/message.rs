//! What travels between the client and the store.

use std::fmt;
use std::num::NonZeroU32;

use super::key::Key;

/// A request within its operation, or the network's copy of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RequestId(u32);

impl RequestId {
    /// Requests are counted from 1, as `--fault` names them.
    pub(crate) const fn numbered(number: u32) -> Self {
        Self(number << 1)
    }

    pub(crate) const fn number(self) -> u32 {
        self.0 >> 1
    }

    pub(crate) const fn copy(self) -> Self {
        Self(self.0 | 1)
    }

    pub(crate) const fn is_copy(self) -> bool {
        self.0 & 1 == 1
    }
}

/// The id that the store gave to something it created.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TaskId(pub NonZeroU32);

impl fmt::Display for TaskId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What a request asks of the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Message {
    /// The operation itself, even if it only reads.
    Write(Option<Key>),
    /// "Did this operation get written?"
    Lookup,
}

impl Message {
    pub(crate) fn key(self) -> Option<Key> {
        match self {
            Self::Write(key) => key,
            Self::Lookup => None,
        }
    }
}

/// The answer to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reply {
    pub status: Status,
    pub id: Option<TaskId>,
    pub source: ReplySource,
}

impl Reply {
    /// What a proxy answers when it has heard nothing. The store never says it.
    pub(crate) const PROXY_TIMEOUT: Self = Self::fresh(Status::GatewayTimeout, None);

    pub(crate) fn is_from_proxy(self) -> bool {
        self.status == Self::PROXY_TIMEOUT.status
    }

    pub(crate) const fn fresh(status: Status, id: Option<TaskId>) -> Self {
        Self { status, id, source: ReplySource::Fresh }
    }
}

/// Whether a reply is new or replayed from a receipt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReplySource {
    Fresh,
    Receipt,
    AnotherAccountsReceipt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Ok,
    Created,
    BadRequest,
    NotFound,
    Conflict,
    PreconditionFailed,
    Unprocessable,
    TooManyRequests,
    ServerError,
    Unavailable,
    GatewayTimeout,
}

impl Status {
    pub(crate) const ALL: [Self; 11] = [
        Self::Ok,
        Self::Created,
        Self::BadRequest,
        Self::NotFound,
        Self::Conflict,
        Self::PreconditionFailed,
        Self::Unprocessable,
        Self::TooManyRequests,
        Self::ServerError,
        Self::Unavailable,
        Self::GatewayTimeout,
    ];

    pub(crate) const fn code(self) -> u16 {
        match self {
            Self::Ok => 200,
            Self::Created => 201,
            Self::BadRequest => 400,
            Self::NotFound => 404,
            Self::Conflict => 409,
            Self::PreconditionFailed => 412,
            Self::Unprocessable => 422,
            Self::TooManyRequests => 429,
            Self::ServerError => 500,
            Self::Unavailable => 503,
            Self::GatewayTimeout => 504,
        }
    }

    pub(crate) const fn is_success(self) -> bool {
        matches!(self, Self::Ok | Self::Created)
    }

    pub(crate) const fn is_server_error(self) -> bool {
        self.code() >= 500
    }

    /// Whether the write may have happened, or may yet, in spite of this answer.
    pub(crate) const fn leaves_doubt(self) -> bool {
        self.is_server_error() || matches!(self, Self::Conflict)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.code().fmt(formatter)
    }
}

/// What a look at the ledger shows of one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    /// Its latest visible write.
    Found(Option<TaskId>),
    Absent,
    /// Written, but too lately to be seen. To the client this is `Absent`.
    Lagging,
}
