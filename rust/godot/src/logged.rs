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

/// Refuses a null resource.
pub fn present<T: GodotClass>(argument: &'static str, object: Option<Gd<T>>) -> Checked<Gd<T>> {
    match object {
        Some(object) => Ok(object),
        None => check::refuse(argument, format_args!("a {}", T::class_id()), "null"),
    }
}

/// Takes an untyped array too, as the engine's own properties do. Freed objects become null.
pub fn typed_list<T: GodotClass>(
    argument: &'static str,
    values: &AnyArray,
) -> Checked<Array<Option<Gd<T>>>> {
    let element = |value: Variant| match value.try_to() {
        Ok(object) => Ok(object),
        Err(_) if value.get_type() == VariantType::OBJECT && !value.booleanize() => Ok(None),
        Err(_) => check::refuse(
            argument,
            format_args!("an array of {}", T::class_id()),
            format_args!("holding {value}"),
        ),
    };
    values.iter_shared().map(element).collect()
}
