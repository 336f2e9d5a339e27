//! `HordeSpawner2D`: a steady stream of agents, with no code.

use flowfield_core::bounds::Bounds;
use flowfield_core::check;
use flowfield_core::crowd::{AgentId, MAX_AGENTS};
use flowfield_core::level::capsule;
use flowfield_core::terrain::Shape;
use flowfield_core::world::{Belt, World};
use godot::classes::notify::CanvasItemNotification as Notice;
use godot::prelude::*;

use super::draw_outline;
use super::registry::{living, registry};
use crate::agent_type::HordeAgentType;
use crate::convert::ToCore;
use crate::level::placed;
use crate::logged::Logged;
use crate::manager::{FlowFieldManager, in_editor};
use crate::node_argument::NodeArgument;

/// Spawns agents at a steady rate, in a ring or a rectangle round itself.
///
/// Agents appear only on ground from which they can reach the main goal. Make the spawner a child of the player, with a ring wider than the screen, for a survivor game. It works in the manager's ticks, so it pauses and steps with the simulation. Its rotation and scale have no effect.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub struct HordeSpawner2D {
    /// What to spawn. With none, it spawns the first of the manager's [member FlowFieldManager.agent_types].
    #[export]
    #[var(set)]
    agent_type: Option<Gd<HordeAgentType>>,
    /// Whether it spawns.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// Agents a second, from 0 to 1,000,000.
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = 20.0)]
    rate: f64,
    /// It waits while this many of its agents are alive. At 0 there is no limit.
    #[export(range = (0.0, 100_000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 1000)]
    limit: i64,
    /// It stops once [member spawned_count] is this. At 0 it never stops.
    #[export(range = (0.0, 100_000.0, 1.0, or_greater))]
    #[var(set)]
    total: i64,
    /// How many agents it has spawned. Set it to 0 to start another wave. It is not part of the manager's saved state.
    #[var(set)]
    spawned_count: i64,
    /// The manager to spawn in. With none, it is the nearest ancestor that is one, or else the first in the same viewport.
    #[export]
    #[var(get, set)]
    manager: PhantomVar<Option<Gd<FlowFieldManager>>>,

    /// Where agents appear: [constant AREA_RING] or [constant AREA_RECTANGLE].
    #[export_group(name = "Area")]
    #[export(enum = (Ring, Rectangle))]
    #[var(set)]
    area: i64,
    /// The ring's inner radius. At 0 the ring is a disc.
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px"))]
    #[var(set)]
    min_radius: f32,
    /// The ring's outer radius. If it is less than [member min_radius], the two swap roles.
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 96.0)]
    max_radius: f32,
    /// The size of the rectangle, which is centred on the spawner.
    #[export]
    #[var(set)]
    #[init(val = Vector2::splat(192.0))]
    size: Vector2,

    manager_id: Option<InstanceId>,
    /// Its agents, and some that have died since they were last counted.
    agents: Vec<AgentId>,
    /// The crowd's size and newcomers when they were: if neither changes, nobody has died.
    counted_at: (usize, u64),
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for HordeSpawner2D {
    fn on_notification(&mut self, notice: Notice) {
        let id = self.base().instance_id();
        match notice {
            Notice::ENTER_TREE => {
                self.base_mut().set_notify_transform(in_editor());
                registry().spawners.insert(id);
            }
            Notice::EXIT_TREE => {
                registry().spawners.remove(&id);
            }
            Notice::TRANSFORM_CHANGED if in_editor() => self.base_mut().queue_redraw(),
            Notice::DRAW if in_editor() => self.draw_area(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = match self.find_manager() {
            None => {
                "There is no FlowFieldManager to spawn in. Add one to the scene, unless the game puts this scene beside one."
            }
            Some(_) if self.agent_type.is_some() => return PackedStringArray::new(),
            Some(manager) if manager.bind().first_type().is_some() => {
                return PackedStringArray::new();
            }
            Some(_) => {
                "There is nothing to spawn. Choose an `agent_type`, or add one to the manager's `agent_types`."
            }
        };
        PackedStringArray::from([warning.into()])
    }
}

/// Gives each property a setter that takes the value only if it passes the check.
macro_rules! spawner_api {
    ($($setter:ident($property:ident: $type:ty) if $check:expr;)*) => {
        #[godot_api(secondary)]
        impl HordeSpawner2D {
            $(#[func]
            fn $setter(&mut self, value: $type) {
                let name = stringify!($property);
                if $check(name, value).logged(name).is_some() {
                    self.$property = value;
                    self.changed();
                }
            })*
        }

        accessors!(__godot_HordeSpawner2D_Funcs: $($setter),*);
    };
}

spawner_api! {
    set_rate(rate: f64) if |name, value| check::within(name, value, 0.0..=1e6);
    set_limit(limit: i64) if check_count;
    set_total(total: i64) if check_count;
    set_spawned_count(spawned_count: i64) if check_count;
    set_area(area: i64) if |name, value| check::within(name, value, Self::AREA_RING..=Self::AREA_RECTANGLE);
    set_min_radius(min_radius: f32) if check::length;
    set_max_radius(max_radius: f32) if check::length;
    set_size(size: Vector2) if |name, value: Vector2| check::length(name, value.x).and(check::length(name, value.y));
}

fn check_count(name: &'static str, value: i64) -> check::Checked<i64> {
    check::within(name, value, 0..=1 << 53)
}

accessors!(__godot_HordeSpawner2D_Funcs: set_manager);

#[godot_api(no_typed_signals)]
impl HordeSpawner2D {
    /// Agents appear between [member min_radius] and [member max_radius].
    #[constant]
    const AREA_RING: i64 = 0;
    /// Agents appear in a rectangle of this [member size].
    #[constant]
    const AREA_RECTANGLE: i64 = 1;

    /// It spawned these agents. Emitted after the tick.
    #[signal]
    fn spawned(ids: PackedInt64Array);

    /// It has spawned its [member total]. Emitted after the tick.
    #[signal]
    fn finished();

    /// How many of its agents are alive.
    #[func]
    fn get_alive_count(&mut self) -> i64 {
        self.find_manager()
            .map_or(0, |manager| self.count_alive(&manager.bind().world))
    }

    #[func]
    fn set_agent_type(&mut self, value: Option<Gd<HordeAgentType>>) {
        self.agent_type = value;
        self.changed();
    }

    #[func]
    fn get_manager(&self) -> Option<Gd<FlowFieldManager>> {
        Gd::try_from_instance_id(self.manager_id?).ok()
    }

    #[func(rename = set_manager)]
    fn assign_manager(&mut self, value: NodeArgument<FlowFieldManager>) {
        if let Some(value) = value.optional("manager").logged("manager") {
            self.set_manager(value);
        }
    }

    fn set_manager(&mut self, value: Option<Gd<FlowFieldManager>>) {
        self.manager_id = value.map(|manager| manager.instance_id_unchecked());
        self.changed();
    }
}

impl HordeSpawner2D {
    pub fn find_manager(&self) -> Option<Gd<FlowFieldManager>> {
        if self.manager_id.is_some() {
            return self.get_manager();
        }
        let mut ancestors =
            std::iter::successors(self.base().get_parent(), |node| node.get_parent());
        ancestors.find_map(|node| node.try_cast().ok()).or_else(|| {
            let (managers, viewport) = (registry().managers(), self.base().get_viewport());
            living::<FlowFieldManager>(managers).find(|manager| manager.get_viewport() == viewport)
        })
    }

    pub fn agent_type(&self) -> Option<Gd<HordeAgentType>> {
        self.agent_type.clone()
    }

    /// Holds the whole area.
    pub fn bounds(&self) -> Bounds {
        match self.belt() {
            Belt::Ring { centre, outer, .. } => Bounds::around(centre, outer),
            Belt::Box(area) | Belt::Frame { inside: area, .. } => area,
        }
    }

    pub fn belt(&self) -> Belt {
        let centre = self.base().get_global_position().core();
        let half = self.size.core() / 2.0;
        match self.area {
            Self::AREA_RING => Belt::Ring {
                centre,
                inner: self.min_radius.min(self.max_radius),
                outer: self.min_radius.max(self.max_radius),
            },
            _ => Belt::Box(Bounds {
                min: centre - half,
                max: centre + half,
            }),
        }
    }

    /// How many to spawn in the coming tick. It goes by the tick's number, so it needs no memory.
    pub fn due(&mut self, world: &World) -> i64 {
        let by = |tick: u64| (tick as f64 * self.rate / f64::from(world.tick_rate())).ceil();
        let mut due = ((by(world.tick() + 1) - by(world.tick())) as i64)
            .min((MAX_AGENTS - world.crowd.count()) as i64);
        if !self.enabled || due == 0 || !self.base().can_process() {
            return 0;
        }
        if self.total > 0 {
            due = due.min(self.total - self.spawned_count);
        }
        if self.limit > 0 && self.agents.len() as i64 + due > self.limit {
            due = due.min(self.limit - self.count_alive(world));
        }
        due.max(0)
    }

    /// Returns whether that completes its total.
    pub fn record(&mut self, world: &World, ids: &[AgentId]) -> bool {
        if self.agents.len() + ids.len() > self.agents.capacity() {
            self.count_alive(world);
            self.agents.reserve(self.agents.len() + ids.len());
        }
        self.agents.extend(ids);
        self.spawned_count += ids.len() as i64;
        self.spawned_count == self.total
    }

    fn count_alive(&mut self, world: &World) -> i64 {
        let now = (world.crowd.count(), world.crowd.slots().changes());
        if std::mem::replace(&mut self.counted_at, now) != now {
            self.agents.retain(|&id| world.crowd.slots().is_alive(id));
        }
        self.agents.len() as i64
    }

    fn changed(&mut self) {
        if in_editor() {
            self.base_mut().queue_redraw();
            self.base_mut().update_configuration_warnings();
        }
    }

    fn draw_area(&self) {
        let half = self.size.core() / 2.0;
        let outlines = match self.area {
            Self::AREA_RING => [self.min_radius, self.max_radius]
                .map(|radius| capsule(radius, 0.0))
                .into(),
            _ => vec![Shape::corners(-half, half).into()],
        };
        let mut turn = self.base().get_global_transform();
        turn.origin = Vector2::ZERO;
        if turn.determinant() != 0.0 {
            for outline in placed(outlines, turn.affine_inverse()) {
                draw_outline(&self.base(), &outline, Color::MEDIUM_SPRING_GREEN);
            }
        }
    }
}
