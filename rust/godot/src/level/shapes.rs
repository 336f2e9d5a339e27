//! Collision shapes as polygons.

use flowfield_core::level::{capsule, half_plane};
use flowfield_core::terrain::Shape;
use glam::Vec2;
use godot::classes::{
    CapsuleShape2D, CircleShape2D, ConcavePolygonShape2D, ConvexPolygonShape2D, RectangleShape2D,
    SegmentShape2D, SeparationRayShape2D, Shape2D, WorldBoundaryShape2D,
};
use godot::prelude::*;

use crate::convert::ToCore;

/// In the shape's own coordinates. Two points stand for a line.
pub fn outlines(shape: &Gd<Shape2D>) -> Vec<Vec<Vec2>> {
    match_class! { shape.clone(),
        rectangle @ RectangleShape2D => {
            let half = rectangle.get_size().core() / 2.0;
            vec![Shape::corners(-half, half).into()]
        },
        circle @ CircleShape2D => vec![capsule(circle.get_radius(), 0.0)],
        shape @ CapsuleShape2D => vec![capsule(shape.get_radius(), shape.get_height())],
        convex @ ConvexPolygonShape2D => vec![convex.get_points().core().to_vec()],
        concave @ ConcavePolygonShape2D => concave.get_segments().core().chunks_exact(2).map(Vec::from).collect(),
        segment @ SegmentShape2D => vec![vec![segment.get_a().core(), segment.get_b().core()]],
        ray @ SeparationRayShape2D => vec![vec![Vec2::ZERO, Vec2::Y * ray.get_length()]],
        boundary @ WorldBoundaryShape2D => {
            let normal = boundary.get_normal().core();
            vec![half_plane(normal * boundary.get_distance(), normal)]
        },
        _ => Vec::new(),
    }
}

/// Leaves out what has no outline, and what a broken transform has made into no numbers.
pub fn placed(mut outlines: Vec<Vec<Vec2>>, transform: Transform2D) -> Vec<Vec<Vec2>> {
    let transform = transform.core();
    for point in outlines.iter_mut().flatten() {
        *point = transform.transform_point2(*point);
    }
    outlines.retain(|outline| outline.len() >= 2 && outline.iter().all(|point| point.is_finite()));
    outlines
}
