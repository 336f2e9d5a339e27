//! The shapes that a query covers.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::bounds::Bounds;
use crate::check::{self, Checked};

/// Made only by its constructors, which check their arguments.
#[derive(Clone, Copy, Debug)]
pub struct Area(pub(super) Shape);

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Circle(Circle),
    Rect(Bounds),
    Cone(Cone),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub centre: Vec2,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cone {
    circle: Circle,
    axis: Vec2,
    /// The direction of one side, with the axis as x. Its y is not negative.
    side: Vec2,
}

pub(super) trait Touching: Copy {
    fn bounds(self) -> Bounds;
    /// False for a centre that is NaN.
    fn touches(self, centre: Vec2, radius: f32) -> bool;
}

impl Area {
    #[inline]
    pub fn circle(centre: Vec2, radius: f32) -> Checked<Self> {
        Ok(Self(Shape::Circle(Circle::new("center", centre, radius)?)))
    }

    pub fn rect(rect: Bounds) -> Checked<Self> {
        check::point("rect's position", rect.min)?;
        check::point("rect's end", rect.max)?;
        check::within(
            "rect's size",
            (rect.max - rect.min).min_element(),
            0.0..=f32::INFINITY,
        )?;
        Ok(Self(Shape::Rect(rect)))
    }

    /// A slice of a circle that is `angle` radians from side to side.
    pub fn cone(origin: Vec2, direction: Vec2, radius: f32, angle: f32) -> Checked<Self> {
        let circle = Circle::new("origin", origin, radius)?;
        let Some(axis) = check::point("direction", direction)?.try_normalize() else {
            return check::refuse("direction", "other than zero", "zero");
        };
        let side = Vec2::from_angle(check::within("angle", angle, 0.0..=TAU)? / 2.0);
        let side = side.with_y(side.y.max(0.0));
        Ok(Self(Shape::Cone(Cone { circle, axis, side })))
    }
}

impl Circle {
    #[inline]
    pub fn new(argument: &'static str, centre: Vec2, radius: f32) -> Checked<Self> {
        Ok(Self {
            centre: check::point(argument, centre)?,
            radius: check::length("radius", radius)?,
        })
    }
}

impl Touching for Circle {
    #[inline]
    fn bounds(self) -> Bounds {
        Bounds::around(self.centre, self.radius)
    }

    #[inline]
    fn touches(self, centre: Vec2, radius: f32) -> bool {
        centre.distance_squared(self.centre) <= (self.radius + radius) * (self.radius + radius)
    }
}

impl Touching for Bounds {
    #[inline]
    fn bounds(self) -> Bounds {
        self
    }

    #[inline]
    fn touches(self, centre: Vec2, radius: f32) -> bool {
        centre.distance_squared(centre.max(self.min).min(self.max)) <= radius * radius
    }
}

impl Touching for Cone {
    fn bounds(self) -> Bounds {
        let Circle { centre, radius } = self.circle;
        let tips = [self.side, self.side * Vec2::new(1.0, -1.0)].map(|side| self.axis.rotate(side));
        let compass = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
        let bulges = compass.filter(|direction| direction.dot(self.axis) >= self.side.x);
        bulges
            .chain(tips)
            .fold(Bounds::around(centre, 0.0), |bounds, direction| {
                bounds.union(Bounds::around(centre + direction * radius, 0.0))
            })
    }

    #[inline]
    fn touches(self, centre: Vec2, radius: f32) -> bool {
        let offset = centre - self.circle.centre;
        let local = Vec2::new(self.axis.dot(offset), self.axis.perp_dot(offset).abs());
        let (within_side, ahead) = (self.side.perp_dot(local) <= 0.0, local.x >= 0.0);
        let is_narrow = self.side.x > 0.0;
        if if is_narrow {
            within_side && ahead
        } else {
            within_side || ahead
        } {
            return self.circle.touches(centre, radius);
        }
        let along = local.dot(self.side).clamp(0.0, self.circle.radius);
        local.distance_squared(self.side * along) <= radius * radius
    }
}
