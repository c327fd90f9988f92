//! How single values are stored, and the macro that stores an enum by a table.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::event::{self, KeyNames};
use crate::scenario::{Fault, OperationId, Span, Told};
use crate::text::quote;

/// The stored form of a value. These are promises, so that the inner types can change freely.
pub(crate) trait Wire: Sized {
    type Inner;

    fn pack(inner: Self::Inner, keys: &KeyNames) -> Self;
    fn unpack(self, keys: &KeysByName) -> Result<Self::Inner>;
}

pub(crate) type KeysByName<'a> = BTreeMap<&'a str, event::Key>;

/// Declares the stored form of an enum. Each row's right side is both a pattern and an expression,
/// so the two directions cannot disagree, and a variant without a row does not compile.
macro_rules! wire_enum {
    ($(
        $(#[$attribute:meta])*
        enum $name:ident for $inner:ty {
            $($variant:ident $({ $($field:ident: $type:ty),+ })? = [$($shape:tt)+],)+
        }
    )+) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        $(#[$attribute])*
        pub(crate) enum $name {
            $($variant $({ $($field: $type),+ })?,)+
        }

        #[allow(unused_variables, reason = "only rows with fields use the keys")]
        impl Wire for $name {
            type Inner = $inner;

            fn pack(inner: $inner, keys: &KeyNames) -> Self {
                match inner {
                    $($($shape)+ => Self::$variant $({ $($field: Wire::pack($field, keys)),+ })?,)+
                }
            }

            fn unpack(self, keys: &KeysByName) -> Result<$inner> {
                Ok(match self {
                    $(Self::$variant $({ $($field),+ })? => {
                        $($(let $field = $field.unpack(keys)?;)+)?
                        $($shape)+
                    })+
                })
            }
        }
    )+};
}
pub(super) use wire_enum;

/// Declares values that are stored as one number or word, by their two conversions.
macro_rules! wire_values {
    ($($name:ident($stored:ty) for $inner:ty: $pack:expr, $unpack:expr;)+) => {$(
        #[derive(Serialize, Deserialize)]
        pub(crate) struct $name($stored);

        impl Wire for $name {
            type Inner = $inner;

            fn pack(inner: $inner, _: &KeyNames) -> Self {
                let pack: fn($inner) -> $stored = $pack;
                Self(pack(inner))
            }

            fn unpack(self, _: &KeysByName) -> Result<$inner> {
                let unpack: fn($stored) -> Result<$inner> = $unpack;
                unpack(self.0)
            }
        }
    )+};
}

wire_values! {
    Flag(bool) for bool: |flag| flag, Ok;
    Number(u32) for u32: |number| number, Ok;
    FaultName(Fault) for Fault: |fault| fault, Ok;
    ToldName(Told) for Told: |told| told, Ok;
    Micros(u64) for Span: Span::micros, |micros| Ok(Span::from_micros(micros));
    Id(NonZeroU32) for event::TaskId: |id| id.0, |id| Ok(event::TaskId(id));
    Code(u16) for event::Status: event::Status::code, status;
    Operation(u32) for OperationId: OperationId::number, |number| ordinal("operation", number).map(OperationId::numbered);
    Origin(u32) for event::Origin: |origin| origin.0.number(), |number| Ok(OperationId::numbered(ordinal("operation", number)?).into());
    Call(u32) for event::CallId: |call| call.0, |number| ordinal("call", number).map(event::CallId);
    Request(u32) for event::RequestId: event::RequestId::number, |number| ordinal("request", number).map(event::RequestId::numbered);
    Server(u32) for event::Server: |server| u32::from(server.0) + 1, server;
}

/// No run has more of anything than it can have events.
fn ordinal(what: &str, number: u32) -> Result<u32> {
    match u64::from(number) {
        1..=crate::sim::MAX_EVENTS => Ok(number),
        _ => Err(Error::new(format!("there is no {what} {number}"))),
    }
}

fn server(number: u32) -> Result<event::Server> {
    let index = u16::try_from(number).ok().and_then(|number| number.checked_sub(1));
    index.map(event::Server).ok_or_else(|| Error::new(format!("there is no server {number}")))
}

fn status(code: u16) -> Result<event::Status> {
    event::Status::from_code(code).ok_or_else(|| Error::new(format!("there is no status {code}")))
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Key(String);

impl Wire for Key {
    type Inner = event::Key;

    fn pack(key: event::Key, keys: &KeyNames) -> Self {
        Self(keys.name(key).into_owned())
    }

    fn unpack(self, keys: &KeysByName) -> Result<event::Key> {
        let key = keys.get(self.0.as_str()).copied();
        key.ok_or_else(|| Error::new(format!("the key {} is not among the trace's keys", quote(&self.0))))
    }
}

impl<W: Wire> Wire for Option<W> {
    type Inner = Option<W::Inner>;

    fn pack(inner: Self::Inner, keys: &KeyNames) -> Self {
        inner.map(|inner| W::pack(inner, keys))
    }

    fn unpack(self, keys: &KeysByName) -> Result<Self::Inner> {
        self.map(|wire| wire.unpack(keys)).transpose()
    }
}
