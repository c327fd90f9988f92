//! How single values are stored, and the macro that stores an enum by a table.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::text::quote;
use crate::engine::event::{self, KeyNames};
use crate::engine::scenario::{CrashPlace, Fault, Name, OperationId, Part, Scenario, Span, Told};
use crate::engine::sim::Interned;

/// The stored form of a value. These are promises, so that the inner types can change freely.
pub(crate) trait Wire: Sized {
    type Inner;

    fn pack(inner: Self::Inner, names: &Naming) -> Self;
    fn unpack(self, names: &Numbering) -> Result<Self::Inner>;
}

/// What a run's keys and steps are called, for writing it.
pub(crate) struct Naming<'a> {
    pub keys: &'a KeyNames,
    pub texts: &'a [String],
    pub scenario: &'a Scenario,
}

/// The same the other way round, for reading it.
pub(crate) struct Numbering<'a> {
    pub keys: BTreeMap<&'a str, event::Key>,
    /// Those that the events so far have had.
    pub texts: RefCell<Interned>,
    pub scenario: &'a Scenario,
}

/// Declares the stored form of an enum. Each row's right side is both a pattern and an expression,
/// so the two directions cannot disagree, and a variant without a row does not compile.
macro_rules! wire_enum {
    ($(
        $(#[$attribute:meta])*
        enum $name:ident for $inner:ty {
            $($variant:ident $({ $($(#[$field_attribute:meta])* $field:ident: $type:ty),+ })? = [$($shape:tt)+],)+
        }
    )+) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        $(#[$attribute])*
        pub(crate) enum $name {
            $($variant $({ $($(#[$field_attribute])* $field: $type),+ })?,)+
        }

        #[allow(unused_variables, reason = "only rows with fields use the names")]
        impl Wire for $name {
            type Inner = $inner;

            fn pack(inner: $inner, names: &Naming) -> Self {
                match inner {
                    $($($shape)+ => Self::$variant $({ $($field: Wire::pack($field, names)),+ })?,)+
                }
            }

            fn unpack(self, names: &Numbering) -> Result<$inner> {
                Ok(match self {
                    $(Self::$variant $({ $($field),+ })? => {
                        $($(let $field = $field.unpack(names)?;)+)?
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

            fn pack(inner: $inner, _: &Naming) -> Self {
                let pack: fn($inner) -> $stored = $pack;
                Self(pack(inner))
            }

            fn unpack(self, _: &Numbering) -> Result<$inner> {
                let unpack: fn($stored) -> Result<$inner> = $unpack;
                unpack(self.0)
            }
        }
    )+};
}

wire_values! {
    Flag(bool) for bool: |flag| flag, Ok;
    Number(u32) for u32: |number| number, Ok;
    Callers([u32; 2]) for [u32; 2]: |lines| lines, Ok;
    FaultName(Fault) for Fault: |fault| fault, Ok;
    PlaceName(CrashPlace) for CrashPlace: |place| place, Ok;
    ToldName(Told) for Told: |told| told, Ok;
    Micros(u64) for Span: Span::micros, |micros| Ok(Span::from_micros(micros));
    Id(NonZeroU32) for event::TaskId: |id| id.0, |id| Ok(event::TaskId(id));
    Code(u16) for event::Status: event::Status::code, status;
    Operation(u32) for OperationId: OperationId::number, |number| ordinal("operation", number).map(OperationId::numbered);
    Call(u32) for event::CallId: |call| call.0, |number| ordinal("call", number.max(1)).map(|_| event::CallId(number));
    Request(u32) for event::RequestId: event::RequestId::number, request;
    Server(u32) for event::Server: |server| u32::from(server.0) + 1, server;
}

/// No run has more of anything than it can have events.
fn ordinal(what: &str, number: u32) -> Result<u32> {
    match u64::from(number) {
        1..=crate::engine::sim::MAX_EVENTS => Ok(number),
        _ => Err(Error::new(format!("there is no {what} {number}"))),
    }
}

fn request(number: u32) -> Result<event::RequestId> {
    match number {
        1..=event::RequestId::MAX => Ok(event::RequestId::numbered(number)),
        _ => Err(Error::new(format!("there is no request {number}"))),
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

    fn pack(key: event::Key, names: &Naming) -> Self {
        Self(names.keys.name(key).into_owned())
    }

    fn unpack(self, names: &Numbering) -> Result<event::Key> {
        let key = names.keys.get(self.0.as_str()).copied();
        key.ok_or_else(|| Error::new(format!("the key {} is not among the trace's keys", quote(&self.0))))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Text(String);

impl Wire for Text {
    type Inner = event::TextId;

    fn pack(text: event::TextId, names: &Naming) -> Self {
        Self(names.texts[text.0 as usize].clone())
    }

    fn unpack(self, names: &Numbering) -> Result<event::TextId> {
        Ok(event::TextId(names.texts.borrow_mut().number(&self.0)))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StepName(String);

impl Wire for StepName {
    type Inner = Part;

    fn pack(part: Part, names: &Naming) -> Self {
        Self(names.scenario.part_name(part).to_string())
    }

    fn unpack(self, names: &Numbering) -> Result<Part> {
        names.scenario.part_named(Name::of_step(&self.0)?)
    }
}

impl<W: Wire> Wire for Option<W> {
    type Inner = Option<W::Inner>;

    fn pack(inner: Self::Inner, names: &Naming) -> Self {
        inner.map(|inner| W::pack(inner, names))
    }

    fn unpack(self, names: &Numbering) -> Result<Self::Inner> {
        self.map(|wire| wire.unpack(names)).transpose()
    }
}
