//! A node that a script passes, which may have been freed.
//!
//! Typed GDScript hands a parameter of an object type over as a bare pointer, even a dangling one. A
//! `Variant` also holds the node's id, so every node parameter is one. The help still names its class.

use std::fmt;
use std::marker::PhantomData;

use flowfield_core::check::{self, Checked};
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::info::{ParamMetadata, PropertyHintInfo, PropertyUsageFlags};

pub struct NodeArgument<T>(Variant, PhantomData<T>);

impl<T: GodotClass> NodeArgument<T> {
    /// Refuses anything but a living `T`.
    pub fn present(&self, argument: &'static str) -> Checked<Gd<T>> {
        self.0.try_to().or_else(|_| {
            let found = match self.0.get_type() {
                VariantType::NIL | VariantType::OBJECT if !self.0.booleanize() => {
                    "null or freed".into()
                }
                _ => self.0.to_string(),
            };
            check::refuse(argument, format_args!("a {}", T::class_id()), found)
        })
    }

    /// As [`Self::present`], but null is allowed.
    pub fn optional(&self, argument: &'static str) -> Checked<Option<Gd<T>>> {
        (!self.0.is_nil())
            .then(|| self.present(argument))
            .transpose()
    }
}

impl<T: GodotClass> GodotConvert for NodeArgument<T> {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        GodotShape::Custom {
            variant_type: VariantType::NIL,
            var_hint: PropertyHintInfo::none(),
            export_hint: PropertyHintInfo::none(),
            class_name: Some(T::class_id().to_string().into()),
            usage_flags: PropertyUsageFlags::NIL_IS_VARIANT,
            metadata: ParamMetadata::NONE,
        }
    }
}

impl<T: GodotClass> FromGodot for NodeArgument<T> {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self(value, PhantomData))
    }
}

impl<T> fmt::Debug for NodeArgument<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
