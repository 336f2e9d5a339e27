//! The read calls, which the manager has for its main field and each `FlowField` for its own.

use flowfield_core::check::{self, Checked};
use flowfield_core::field::{FieldId, Reading, Walker};
use glam::{IVec2, Vec2};
use godot::meta::PackedElement;
use godot::prelude::*;

use crate::agent_type::HordeAgentType;
use crate::convert::{ToCore, ToEngine};
use crate::flow_field::FlowField;
use crate::logged::{attempt, present};
use crate::manager::FlowFieldManager;

/// An array of every cell, and the revision of the field that it shows.
type Kept<T> = ([u64; 3], PackedArray<T>);

/// Kept until the next tick, so that a loop over `integration_field[index]` is not quadratic.
#[derive(Default)]
pub(super) struct LastArrays {
    distances: Option<Kept<f32>>,
    directions: Option<Kept<Vector2>>,
}

macro_rules! read_calls {
    ($class:ident) => {
        #[godot_api(secondary)]
        impl $class {
            /// The direction of the cell (`x`, `y`), as [method get_flow_vector] gives it.
            #[func]
            fn get_vector_at(&mut self, x: i64, y: i64) -> Vector2 {
                self.with_field("get_vector_at", |manager, field| {
                    let [x, y] =
                        [x, y].map(|coordinate| coordinate.clamp(-1 << 28, 1 << 28) as i32);
                    Ok(manager
                        .reading(field, Walker::POINT)
                        .cell_direction(IVec2::new(x, y))
                        .engine())
                })
            }

            /// The direction from the centre of the cell at `position`, of unit length. It is zero in a goal's own cell, and wherever [method get_distance] is `INF`.
            #[func]
            fn get_flow_vector(&mut self, position: Vector2) -> Vector2 {
                self.with_field("get_flow_vector", |manager, field| {
                    let position = point(position)?;
                    manager.follow_position();
                    let cell = manager.world.terrain.grid().cell_at(position);
                    Ok(manager
                        .reading(field, Walker::POINT)
                        .cell_direction(cell)
                        .engine())
                })
            }

            /// What an agent at most one cell wide steers by at `position`: unit length, or zero where it would stand still. It is blended between cells, and points straight at a goal in plain sight.
            #[func]
            fn sample_smooth_vector(&mut self, position: Vector2) -> Vector2 {
                self.with_field("sample_smooth_vector", |manager, field| {
                    Ok(manager
                        .reading(field, Walker::POINT)
                        .direction(point(position)?)
                        .engine())
                })
            }

            /// The cost of the best route from the cell at `position`, times [member FlowFieldManager.cell_size]. It is `INF` in a wall, out of range, with no goal, and where the goals are cut off.
            #[func]
            fn get_distance(&mut self, position: Vector2) -> f32 {
                self.with_field("get_distance", |manager, field| {
                    Ok(Some(
                        manager
                            .reading(field, Walker::POINT)
                            .distance(point(position)?),
                    ))
                })
                .unwrap_or(f32::INFINITY)
            }

            /// The line that an agent at most one cell wide would walk, beginning with `from`. It is empty where [method get_distance] is `INF`, unless `partial`: it then leads as near as the agent can get.
            #[func]
            fn get_route(
                &mut self,
                from: Vector2,
                #[opt(default = false)] partial: bool,
            ) -> PackedVector2Array {
                self.with_field("get_route", |manager, field| {
                    let from = check::point("from", from.core())?;
                    Ok(manager
                        .reading(field, Walker::POINT)
                        .route(from, partial)
                        .engine())
                })
            }

            /// [method get_distance] for an agent of this type, with its size and its own costs.
            #[func]
            fn get_distance_for(
                &mut self,
                agent_type: Option<Gd<HordeAgentType>>,
                position: Vector2,
            ) -> f32 {
                self.with_field("get_distance_for", |manager, field| {
                    let (position, walker) = (point(position)?, manager.walker(agent_type)?);
                    Ok(Some(manager.reading(field, walker).distance(position)))
                })
                .unwrap_or(f32::INFINITY)
            }

            /// [method get_route] for an agent of this type, with its size and its own costs.
            #[func]
            fn get_route_for(
                &mut self,
                agent_type: Option<Gd<HordeAgentType>>,
                from: Vector2,
                #[opt(default = false)] partial: bool,
            ) -> PackedVector2Array {
                self.with_field("get_route_for", |manager, field| {
                    let (from, walker) = (
                        check::point("from", from.core())?,
                        manager.walker(agent_type)?,
                    );
                    Ok(manager.reading(field, walker).route(from, partial).engine())
                })
            }

            #[func(rename = get_integration_field)]
            fn read_integration_field(&mut self) -> PackedFloat32Array {
                self.with_field("integration_field", |manager, field| {
                    Ok(manager.all_distances(field))
                })
            }

            #[func(rename = get_flow_field)]
            fn read_flow_field(&mut self) -> PackedVector2Array {
                self.with_field("flow_field", |manager, field| {
                    Ok(manager.all_directions(field))
                })
            }
        }

        // gdext wants a property's getter to take `&self`, but reading solves the field. It checks
        // the types of these two, and calls the two above by name.
        impl $class {
            pub(crate) fn get_integration_field(&self) -> PackedFloat32Array {
                unreachable!("the engine calls read_integration_field")
            }

            pub(crate) fn get_flow_field(&self) -> PackedVector2Array {
                unreachable!("the engine calls read_flow_field")
            }
        }
    };
}

read_calls!(FlowFieldManager);
read_calls!(FlowField);

fn point(position: Vector2) -> Checked<Vec2> {
    check::point("position", position.core())
}

impl FlowFieldManager {
    fn with_field<T: Default>(
        &mut self,
        call: &str,
        body: impl FnOnce(&mut Self, FieldId) -> Checked<T>,
    ) -> T {
        attempt(call, || body(self, FieldId::MAIN))
    }

    fn walker(&mut self, agent_type: Option<Gd<HordeAgentType>>) -> Checked<Walker> {
        let kind = present("agent_type", agent_type)?.bind().kind()?;
        Ok(Walker {
            ground: self.world.terrain.ground_for(&kind.costs),
            radius: kind.radius,
        })
    }

    fn all_distances(&mut self, field: FieldId) -> PackedFloat32Array {
        let last = self.fields.arrays.distances.take();
        let write = |reading: &mut Reading, out: &mut [f32]| reading.write_distances(out);
        let fresh = self.all_cells(field, last, write);
        self.fields.arrays.distances.insert(fresh).1.clone()
    }

    fn all_directions(&mut self, field: FieldId) -> PackedVector2Array {
        let last = self.fields.arrays.directions.take();
        let fresh = self.all_cells(field, last, |reading, out| {
            // SAFETY: both types are two `f32` in C layout, as `convert` asserts.
            let out = unsafe { std::slice::from_raw_parts_mut(out.as_mut_ptr().cast(), out.len()) };
            reading.write_directions(out);
        });
        self.fields.arrays.directions.insert(fresh).1.clone()
    }

    fn all_cells<T: PackedElement>(
        &mut self,
        field: FieldId,
        last: Option<Kept<T>>,
        write: impl FnOnce(&mut Reading, &mut [T]),
    ) -> Kept<T> {
        let count = self.world.terrain.grid().cell_count();
        let mut reading = self.reading(field, Walker::POINT);
        last.filter(|(revision, _)| *revision == reading.revision())
            .unwrap_or_else(|| {
                let mut cells = PackedArray::new();
                cells.resize(count);
                write(&mut reading, cells.as_mut_slice());
                (reading.revision(), cells)
            })
    }
}
