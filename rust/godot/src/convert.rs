//! Godot's values as the core's, and back. Arrays are viewed in place.

use flowfield_core::bounds::Bounds;
use flowfield_core::crowd::AgentId;
use glam::{Affine2, IVec2, Vec2};
use godot::classes::{Image, Texture2D};
use godot::prelude::*;

const _: () = assert!(
    size_of::<Vector2>() == size_of::<Vec2>() && align_of::<Vector2>() == align_of::<Vec2>()
);

pub trait ToCore {
    type Core<'a>
    where
        Self: 'a;
    fn core(&self) -> Self::Core<'_>;
}

pub trait ToEngine {
    type Engine;
    fn engine(&self) -> Self::Engine;
}

impl ToCore for Vector2 {
    type Core<'a> = Vec2;
    fn core(&self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}

impl ToCore for Vector2i {
    type Core<'a> = IVec2;
    fn core(&self) -> IVec2 {
        IVec2::new(self.x, self.y)
    }
}

impl ToCore for Transform2D {
    type Core<'a> = Affine2;
    fn core(&self) -> Affine2 {
        Affine2::from_cols(self.a.core(), self.b.core(), self.origin.core())
    }
}

impl ToCore for Rect2 {
    type Core<'a> = Bounds;
    fn core(&self) -> Bounds {
        Bounds {
            min: self.position.core(),
            max: self.end().core(),
        }
    }
}

impl ToCore for PackedVector2Array {
    type Core<'a> = &'a [Vec2];
    fn core(&self) -> &[Vec2] {
        let points = self.as_slice();
        // SAFETY: both types are two `f32` in C layout, as the assertion above confirms.
        unsafe { std::slice::from_raw_parts(points.as_ptr().cast(), points.len()) }
    }
}

impl ToCore for PackedInt64Array {
    type Core<'a> = &'a [AgentId];
    fn core(&self) -> &[AgentId] {
        bytemuck::cast_slice(self.as_slice())
    }
}

impl ToEngine for Vec2 {
    type Engine = Vector2;
    fn engine(&self) -> Vector2 {
        Vector2::new(self.x, self.y)
    }
}

impl ToEngine for IVec2 {
    type Engine = Vector2i;
    fn engine(&self) -> Vector2i {
        Vector2i::new(self.x, self.y)
    }
}

impl ToEngine for [Vec2] {
    type Engine = PackedVector2Array;
    fn engine(&self) -> PackedVector2Array {
        packed(self.iter().map(ToEngine::engine))
    }
}

impl ToEngine for [AgentId] {
    type Engine = PackedInt64Array;
    fn engine(&self) -> PackedInt64Array {
        PackedInt64Array::from(bytemuck::cast_slice::<_, i64>(self))
    }
}

/// An uncompressed copy of a texture's pixels: a texture may hand out the very image that it keeps.
pub fn pixels_of(texture: &Gd<Texture2D>) -> Option<Gd<Image>> {
    let mut image = texture
        .get_image()
        .filter(|image| !image.is_empty())?
        .duplicate_resource();
    (!image.is_compressed() || image.decompress() == godot::global::Error::OK).then_some(image)
}

/// Fills a packed array with one allocation and no call into the engine for each element.
pub fn packed<T: godot::meta::PackedElement>(
    values: impl ExactSizeIterator<Item = T>,
) -> PackedArray<T> {
    let mut array = PackedArray::new();
    array.resize(values.len());
    for (element, value) in array.as_mut_slice().iter_mut().zip(values) {
        *element = value;
    }
    array
}
