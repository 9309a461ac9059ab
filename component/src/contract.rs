//! The types of `wit/`, in one namespace.

pub(crate) mod generated {
    #![allow(clippy::all, clippy::undocumented_unsafe_blocks)]
    wit_bindgen::generate!({
        path: "../wit",
        world: "tenure",
        additional_derives: [PartialEq, serde::Serialize, serde::Deserialize],
        generate_unused_types: true,
        default_bindings_module: "crate::contract::generated",
    });
}

#[allow(ambiguous_glob_reexports, reason = "each interface has a `Guest` trait, which is not used from here")]
pub use generated::exports::tenure::core::{
    delegation::*, doctor::*, duties::*, inbox::*, ledger::*, ownership::*, permissions::*, runs::*, sessions::*,
    transfer::*,
};
pub use generated::tenure::core::{common::*, host::*, process::*, storage::*};
// An interface repeats the types that it uses as aliases, so these are named outright.
pub use generated::exports::tenure::core::{
    inbox::{CommandInfo, Receipt, Resolution},
    ledger::EventBody,
    sessions::{SessionInfo, SessionOptions},
};
pub use generated::tenure::core::common::{
    Agent, ChildResult, CommandState, Driver, Error, HandoffStage, Json, Outcome, Part, Party, Permission,
    PermissionPolicy, Release,
};
pub use generated::tenure::core::{host::Setting, process::ProcessId, storage::Entry};
