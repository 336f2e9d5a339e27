//! Turns a refusal into the one error that the script's author sees.

use std::fmt::Display;

use flowfield_core::check::{self, Checked};
use godot::prelude::*;

pub trait Logged<T> {
    /// `call` is the name of the method or property that the script used.
    fn logged(self, call: &str) -> Option<T>;
}

impl<T, E: Display> Logged<T> for Result<T, E> {
    #[inline]
    fn logged(self, call: &str) -> Option<T> {
        self.inspect_err(|error| godot_error!("{call}: {error}."))
            .ok()
    }
}

/// Runs a call whose checks use `?`. If one fails, it is logged and the result is the default.
#[inline]
pub fn attempt<T: Default>(call: &str, body: impl FnOnce() -> Checked<T>) -> T {
    body().logged(call).unwrap_or_default()
}

/// Refuses null and freed objects.
pub fn present<T: GodotClass>(argument: &'static str, object: Option<Gd<T>>) -> Checked<Gd<T>> {
    match object {
        Some(object) if object.is_instance_valid() => Ok(object),
        _ => check::refuse(
            argument,
            format_args!("a {}", T::class_id()),
            "null or freed",
        ),
    }
}
