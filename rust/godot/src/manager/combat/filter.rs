//! The `teams` and `types` arguments of the queries.

use flowfield_core::check::{self, Checked};
use flowfield_core::combat::Filter;
use flowfield_core::crowd::KindId;
use flowfield_core::world::World;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{GodotConvert, GodotImmutable};
use godot::prelude::*;

use crate::agent_type::HordeAgentType;
use crate::logged::attempt;
use crate::manager::FlowFieldManager;

pub const ALL_TEAMS: i64 = u32::MAX as i64;

/// A `Variant` that can be an optional argument: null, a type, or an array of types.
#[derive(Clone, Debug, Default)]
pub struct TypeChoice(Variant);

impl GodotConvert for TypeChoice {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for TypeChoice {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for TypeChoice {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self(value))
    }
}

// SAFETY: the only default that can be written for it is null, which no script can alter.
unsafe impl GodotImmutable for TypeChoice {}

impl FlowFieldManager {
    /// Runs a query with the filter that its arguments describe, and logs a refusal.
    #[inline]
    pub(super) fn filtered<T: Default>(
        &mut self,
        call: &str,
        teams: i64,
        types: &TypeChoice,
        query: impl FnOnce(&mut World, Filter) -> Checked<T>,
    ) -> T {
        attempt(call, || {
            let kinds = self.chosen_kinds(types)?;
            // A negative mask is what `~(1 << team)` gives.
            let teams = check::within("teams", teams, -ALL_TEAMS - 1..=ALL_TEAMS)? as u32;
            let kinds = kinds.as_deref();
            query(&mut self.world, Filter { teams, kinds })
        })
    }

    /// A type that was never spawned here has no kind, and matches nobody.
    fn chosen_kinds(&self, TypeChoice(types): &TypeChoice) -> Checked<Option<Vec<KindId>>> {
        if types.is_nil() {
            return Ok(None);
        }
        let kinds_of = |value: &Variant| match value.try_to::<Gd<HordeAgentType>>() {
            Ok(resource) => Ok(self.types.kinds_of(&resource)),
            Err(_) => check::refuse(
                "types",
                "null, a HordeAgentType or an array of them",
                format_args!("{value:?}"),
            ),
        };
        let kinds: Checked<Vec<_>> = match types.try_to::<AnyArray>() {
            Ok(list) => list.iter_shared().map(|value| kinds_of(&value)).collect(),
            Err(_) => kinds_of(types).map(|kinds| vec![kinds]),
        };
        Ok(Some(kinds?.concat()))
    }
}
